// Environment.Exit runs the ProcessExit handlers, but no finally block.
using System;

static class Program
{
    static void Main(string[] arguments)
    {
        AppDomain.CurrentDomain.ProcessExit += delegate { Console.WriteLine("leaving"); };
        try {
            Environment.Exit(int.Parse(arguments[1]));
        } finally {
            Console.WriteLine("finally");
        }
    }
}

// arguments: --tier 42
// expect: leaving
// expect-status: 42

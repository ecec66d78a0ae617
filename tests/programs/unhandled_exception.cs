// An exception that nothing catches ends the program with its type, message and stack trace.
using System;
using System.Runtime.CompilerServices;

class JammedException : Exception
{
    public JammedException() : base("the paper is stuck") { }
}

static class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Print() => throw new JammedException();

    static void Main()
    {
        Console.WriteLine("printing");
        Print();
    }
}

// expect-error: JammedException: the paper is stuck
// expect-error: Program.Print
// expect-error: Program.Main
// expect: printing

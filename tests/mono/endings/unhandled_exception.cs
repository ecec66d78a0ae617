// An exception that nothing catches is announced, then reported with its type, message and frames.
using System;

static class Program
{
    static void Fail() => throw new InvalidOperationException("out of order");

    static void Main()
    {
        AppDomain.CurrentDomain.UnhandledException += (sender, e) => Console.WriteLine("announced " + e.IsTerminating);
        Fail();
    }
}

// expect: announced True
// expect-error: unhandled exception: System.InvalidOperationException: out of order
// expect-error: at Program.Fail ()
// expect-error: at Program.Main ()

// An exception that leaves any thread ends the program.
using System;
using System.Threading;

static class Program
{
    static void Main()
    {
        new Thread(() => throw new FormatException("on a thread")).Start();
        Thread.Sleep(Timeout.Infinite);
    }
}

// expect-error: System.FormatException: on a thread

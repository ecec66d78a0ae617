// A loop that has a call in it, even one that it never makes, sees another thread set a plain bool.
// expect: stopped
using System;
using System.Threading;

class Program
{
    static bool isStopped, isVerbose;
    static long rounds;

    static void Work()
    {
        while (!isStopped) {
            if (isVerbose)
                Console.WriteLine(rounds);
            rounds++;
        }
    }

    static void Main()
    {
        var worker = new Thread(Work);
        worker.Start();
        while (Volatile.Read(ref rounds) < 3000000)
            Thread.Yield();
        isStopped = true;
        worker.Join();
        Console.WriteLine("stopped");
    }
}

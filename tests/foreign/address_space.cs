// An old array keeps young objects, which takes the write barrier, and there is room for many threads.
using System;
using System.Linq;
using System.Threading;

static class Program
{
    static readonly int[][] old = new int[50000][];
    static object garbage;

    static void Main(string[] arguments)
    {
        GC.Collect();
        for (int i = 0; i < old.Length; i++)
            old[i] = new[] { 2 };
        for (int i = 0; i < 1000000; i++)
            garbage = new[] { i };
        // expect: 100000
        Console.WriteLine(old.Sum(item => (long)item[0]));

        int threadCount = int.Parse(arguments[0]);
        var started = new CountdownEvent(threadCount);
        for (int i = 0; i < threadCount; i++)
            new Thread(() => { started.Signal(); Thread.Sleep(Timeout.Infinite); }) { IsBackground = true }.Start();
        started.Wait();
        // expect: 0
        Console.WriteLine(started.CurrentCount);
    }
}

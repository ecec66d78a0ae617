// An old array keeps young objects, which takes the write barrier, and there is room for many threads.
// On IA-32 it starts them until that fails, which must be an exception.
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
        int startedCount = 0;
        try {
            for (; startedCount < threadCount || IntPtr.Size == 4; startedCount++)
                new Thread(() => Thread.Sleep(Timeout.Infinite)) { IsBackground = true }.Start();
        } catch (SystemException) {
        }
        // expect: True
        Console.WriteLine(startedCount >= threadCount);
    }
}

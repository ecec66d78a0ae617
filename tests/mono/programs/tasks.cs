// The thread pool, timers, tasks and async methods.
using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

static class Program
{
    static async Task<int> Twice(int value)
    {
        await Task.Delay(1);
        await Task.Yield();
        return value >= 0 ? 2 * value : throw new ArgumentException("negative");
    }

    static int Halve(int value, out int rest)
    {
        rest = value % 2;
        return value / 2;
    }

    delegate int Splitter(int value, out int rest);

    static void Main()
    {
        Console.WriteLine(Task.WhenAll(Enumerable.Range(1, 4).Select(Twice)).Result.Sum());
        try {
            Twice(-1).GetAwaiter().GetResult();
        } catch (ArgumentException e) {
            Console.WriteLine(e.Message);
        }

        int sum = 0;
        Parallel.For(0, 100, i => Interlocked.Add(ref sum, i));
        Console.WriteLine(sum + " " + Task.Run(() => Thread.CurrentThread.IsThreadPoolThread).ContinueWith(t => t.Status).Result);

        // More blocked workers than the pool starts with.
        int count = Environment.ProcessorCount + 2;
        var arrived = new CountdownEvent(count);
        for (int i = 0; i < count; i++)
            ThreadPool.QueueUserWorkItem(_ => { arrived.Signal(); arrived.Wait(); });
        arrived.Wait();

        var ticked = new SemaphoreSlim(0);
        using (new Timer(_ => ticked.Release(), null, 1, 1))
            Console.WriteLine(ticked.Wait(60000) && ticked.Wait(60000));

        Splitter split = Halve;
        int rest;
        var called = new ManualResetEvent(false);
        IAsyncResult call = split.BeginInvoke(7, out rest, _ => called.Set(), "state");
        Console.WriteLine(split.EndInvoke(out rest, call) + " " + rest + " " + call.AsyncState + " " + called.WaitOne());
    }
}

// expect: 20
// expect: negative
// expect: 4950 RanToCompletion
// expect: True
// expect: 3 1 state True

// Threads and tasks: producers and consumers, async workers behind a semaphore, and parallel loops over shared tables.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

static class Program
{
    static int CollatzSteps(long n)
    {
        int steps = 0;
        for (; n != 1; steps++)
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        return steps;
    }

    static long PassAlong(int count)
    {
        var batches = new BlockingCollection<List<string>>(64);
        long total = 0;
        Thread[] consumers = Enumerable.Range(0, 2).Select(i => new Thread(() =>
        {
            foreach (List<string> batch in batches.GetConsumingEnumerable())
                Interlocked.Add(ref total, batch.Sum(order => long.Parse(order.Substring(order.IndexOf('-') + 1))));
        })).ToArray();
        foreach (Thread consumer in consumers)
            consumer.Start();
        for (int i = 0; i < count; i += 50)
            batches.Add(Enumerable.Range(i, 50).Select(n => "order-" + n).ToList());
        batches.CompleteAdding();
        foreach (Thread consumer in consumers)
            consumer.Join();
        return total;
    }

    static async Task<int> LookUp(ConcurrentDictionary<int, int> cache, int key)
    {
        int steps;
        if (cache.TryGetValue(key, out steps))
            return steps;
        await Task.Yield();
        return cache.GetOrAdd(key, n => CollatzSteps(n + 1));
    }

    static async Task<long> Serve(ConcurrentDictionary<int, int> cache, SemaphoreSlim gate, int client, int requests)
    {
        long total = 0;
        for (int i = 0; i < requests; i++)
        {
            await gate.WaitAsync();
            try
            {
                total += await LookUp(cache, (client * 7919 + i * 31) % (requests * 16));
            }
            finally
            {
                gate.Release();
            }
        }
        return total;
    }

    static int CommonestStepCount(int count)
    {
        var counts = new Dictionary<int, int>();
        Parallel.For(1, count, n =>
        {
            int steps = CollatzSteps(n), seen;
            lock (counts)
                counts[steps] = counts.TryGetValue(steps, out seen) ? seen + 1 : 1;
        });
        return counts.OrderByDescending(pair => pair.Value).ThenBy(pair => pair.Key).First().Key;
    }

    static void Main(string[] args)
    {
        int size = args.Length > 0 ? int.Parse(args[0]) : 400000;
        Console.WriteLine($"passed along: {PassAlong(size * 4)}");

        var cache = new ConcurrentDictionary<int, int>();
        var gate = new SemaphoreSlim(8);
        long[] served = Task.WhenAll(Enumerable.Range(0, 64).Select(client => Serve(cache, gate, client, size / 64))).Result;
        Console.WriteLine($"served: {served.Sum()}");

        Console.WriteLine($"commonest: {CommonestStepCount(size)}");
        Console.WriteLine($"long ones: {ParallelEnumerable.Range(1, size).Where(n => CollatzSteps(n) > 100).Count()}");
    }
}

// arguments: 2000
// expect: passed along: 31996000
// expect: served: 103100
// expect: commonest: 29
// expect: long ones: 556

// Threads that allocate, lock and signal while collections stop them.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;

class Link
{
    public Link Next;
    public int[] Payload;
}

static class Program
{
    const int Threads = 4, Steps = 500;
    static readonly Queue<int> Mailbox = new Queue<int>();
    [ThreadStatic] static int ownCount;
    static Link shared;
    static long atomicTotal;
    static volatile bool mustStop;

    static void Work()
    {
        for (int i = 0; i < Steps; i++, ownCount++)
        {
            var link = new Link { Payload = new int[2000] };
            link.Payload[1999] = i;
            do
                link.Next = shared;
            while (Interlocked.CompareExchange(ref shared, link, link.Next) != link.Next);
            Interlocked.Add(ref atomicTotal, i);
        }
        lock (Mailbox)
        {
            Mailbox.Enqueue(ownCount);
            Monitor.Pulse(Mailbox);
        }
    }

    static void Main()
    {
        // This one never calls or allocates, and must be stopped all the same.
        var spinner = new Thread(() => { while (!mustStop) { } });
        spinner.Start();
        GC.Collect();
        mustStop = true;
        spinner.Join();

        List<Thread> workers = Enumerable.Range(0, Threads).Select(_ => new Thread(Work)).ToList();
        workers.ForEach(worker => worker.Start());
        lock (Mailbox)
            while (Mailbox.Count < Threads)
                Monitor.Wait(Mailbox);
        workers.ForEach(worker => worker.Join());

        long total = 0;
        for (Link link = shared; link != null; link = link.Next)
            total += link.Payload[1999];
        Console.WriteLine($"{string.Join(",", Mailbox)} {ownCount} {total} {atomicTotal}");
    }
}

// expect: 500,500,500,500 0 499000 499000

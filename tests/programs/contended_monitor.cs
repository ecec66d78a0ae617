// Producers, consumers and impatient threads all use one monitor. A lost wake-up hangs, and a lost turn miscounts.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;

static class Program
{
    const int Rounds = 2000;
    static readonly Queue<int> queue = new Queue<int>();
    static long taken, turns;

    static void Produce(int number)
    {
        lock (queue) {
            while (queue.Count > 4)
                Monitor.Wait(queue);
            queue.Enqueue(number);
            Monitor.PulseAll(queue);
        }
    }

    static void Consume(int number)
    {
        lock (queue) {
            lock (queue)
                while (queue.Count == 0)
                    Monitor.Wait(queue);
            taken += queue.Dequeue();
            Monitor.PulseAll(queue);
        }
    }

    static void Barge(int number)
    {
        while (!Monitor.TryEnter(queue, number % 2))
            Thread.Yield();
        long before = turns;
        if (number % 500 == 0)
            Thread.Sleep(2);
        turns = before + 1;
        Monitor.Exit(queue);
    }

    static void Main()
    {
        Action<int>[] roles = { Produce, Consume, Barge };
        List<Thread> threads = roles.Concat(roles).Select(role => new Thread(() => {
            for (int i = 0; i < Rounds; i++)
                role(i);
        })).ToList();
        threads.ForEach(thread => thread.Start());
        threads.ForEach(thread => thread.Join());
        Console.WriteLine(taken + " " + turns);
    }
}

// expect: 3998000 4000

// Locks, waits and identity hashes, which share one word of an object.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;

static class Program
{
    static int total;

    static void OnThreads(int count, ThreadStart work)
    {
        var threads = new List<Thread>();
        for (int i = 0; i < count; i++)
            threads.Add(new Thread(work));
        threads.ForEach(thread => thread.Start());
        threads.ForEach(thread => thread.Join());
    }

    static bool IsFree(object gate)
    {
        bool isFree = false;
        OnThreads(1, () => { if (isFree = Monitor.TryEnter(gate, 1)) Monitor.Exit(gate); });
        return isFree;
    }

    [MethodImpl(MethodImplOptions.Synchronized)]
    static int Add(int amount) => amount > 0 ? total += amount : throw new ArgumentException();

    static void Nest()
    {
        object gate = new object();
        for (int i = 0; i < 200; i++)
            Monitor.Enter(gate);
        int hash = gate.GetHashCode();
        for (int i = 0; i < 199; i++)
            Monitor.Exit(gate);
        GC.Collect();
        Console.WriteLine(IsFree(gate) + " " + Monitor.IsEntered(gate)); // expect: False True
        Monitor.Exit(gate);
        Console.WriteLine(IsFree(gate) + " " + (hash == gate.GetHashCode())); // expect: True True
        try {
            Monitor.Exit(gate);
        } catch (SynchronizationLockException) {
            Console.WriteLine("not held"); // expect: not held
        }
    }

    static void Contend()
    {
        object gate = new object();
        OnThreads(4, () => { for (int i = 0; i < 50000; i++) lock (gate) total++; });
        OnThreads(4, () => { for (int i = 0; i < 50000; i++) Add(1); });
        try {
            Add(0);
        } catch (ArgumentException) {
            Console.WriteLine(total + " " + IsFree(typeof(Program))); // expect: 400000 True
        }
    }

    static void TakeTurns()
    {
        object gate = new object();
        int turn = 0, players = 0;
        OnThreads(3, () => {
            lock (gate) {
                for (int own = players++; own < 300; own += 3, turn++, Monitor.PulseAll(gate))
                    while (turn != own)
                        Monitor.Wait(gate);
            }
        });
        lock (gate)
            Console.WriteLine(turn + " " + Monitor.Wait(gate, 1)); // expect: 300 False

        var sleeper = new Thread(() => {
            lock (gate) {
                try {
                    Monitor.Wait(gate);
                } catch (ThreadInterruptedException) {
                    Console.WriteLine("interrupted " + Monitor.IsEntered(gate)); // expect: interrupted True
                }
            }
        });
        sleeper.Start();
        sleeper.Interrupt();
        sleeper.Join();
    }

    // The records of dead objects pass to new ones, and those of live objects do not.
    static void Recycle()
    {
        object kept = new object();
        lock (kept) {
            int hash = kept.GetHashCode();
            for (int i = 0; i < 3000; i++) {
                object passing = new object();
                lock (passing)
                    passing.GetHashCode();
                if (i % 1000 == 0)
                    GC.Collect();
            }
            Console.WriteLine(hash == kept.GetHashCode() && Monitor.IsEntered(kept)); // expect: True
        }
    }

    static void Main()
    {
        Nest();
        Contend();
        TakeTurns();
        Recycle();
        new Thread(() => { Thread.Sleep(20); Console.WriteLine("outlived Main"); }).Start(); // expect: outlived Main
        new Thread(() => Thread.Sleep(Timeout.Infinite)) { IsBackground = true }.Start();
    }
}

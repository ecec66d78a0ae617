// Abort and Suspend reach a thread that waits or computes, but never cut short a handler or a type initializer.
using System;
using System.Net;
using System.Net.Sockets;
using System.Threading;

static class Program
{
    static readonly SemaphoreSlim ready = new SemaphoreSlim(0);
    static volatile bool isAborted;
    static volatile int rounds;

    // The work releases `ready` when it wants to be aborted.
    static void Abort(string name, Action work)
    {
        isAborted = false;
        var thread = new Thread(() => {
            try {
                work();
                Console.WriteLine(name + " went on");
            } catch (ThreadAbortException e) {
                Console.WriteLine(name + " aborted for " + e.ExceptionState);
            }
            Console.WriteLine(name + " outlived its handler");
        });
        thread.Start();
        ready.Wait();
        thread.Abort("cause");
        isAborted = true;
        thread.Join();
    }

    static void OutlastAbort()
    {
        ready.Release();
        while (!isAborted)
            Thread.Sleep(1);
        Thread.Sleep(1);
    }

    static class Slow
    {
        public static readonly string Done;
        static Slow() { OutlastAbort(); Done = "initialized"; }
    }

    static long Fibonacci(int n) => n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2);

    static void Main()
    {
        var gate = new object();
        Abort("loop", () => { ready.Release(); for (;;) { } });          // expect: loop aborted for cause
        Abort("recursion", () => { ready.Release(); Fibonacci(200); });  // expect: recursion aborted for cause
        Abort("sleep", () => { ready.Release(); Thread.Sleep(-1); });    // expect: sleep aborted for cause
        Abort("event", () => { ready.Release(); new ManualResetEvent(false).WaitOne(); });
        // expect: event aborted for cause
        Abort("wait", () => { lock (gate) { ready.Release(); Monitor.Wait(gate); } });
        // expect: wait aborted for cause
        var listener = new TcpListener(IPAddress.Loopback, 0);
        listener.Start();
        Abort("socket", () => { ready.Release(); listener.AcceptSocket(); }); // expect: socket aborted for cause
        lock (gate)
            Abort("lock", () => { ready.Release(); lock (gate) { } }); // expect: lock aborted for cause

        Abort("finally", () => {
            try { } finally { OutlastAbort(); Console.WriteLine("cleaned up"); } // expect: cleaned up
        }); // expect: finally aborted for cause
        Abort("initializer", () => { Console.WriteLine(Slow.Done); }); // expect: initializer aborted for cause
        Console.WriteLine(Slow.Done); // expect: initialized

        Abort("reset", () => {
            try { ready.Release(); Thread.Sleep(-1); } catch (ThreadAbortException) { Thread.ResetAbort(); }
            Thread.Sleep(1);
        });
        // expect: reset went on
        // expect: reset outlived its handler

        try {
            try { Thread.CurrentThread.Abort(); } catch (Exception) { Console.WriteLine(Thread.CurrentThread.ThreadState); }
            // expect: AbortRequested
        } catch (ThreadAbortException) {
            Thread.ResetAbort();
            Console.WriteLine(Thread.CurrentThread.ThreadState); // expect: Running
        }

        var counter = new Thread(() => { for (;;) rounds++; });
        counter.Start();
        while (rounds == 0)
            Thread.Yield();
        counter.Suspend();
        while ((counter.ThreadState & ThreadState.Suspended) == 0)
            Thread.Yield();
        int seen = rounds;
        GC.Collect();
        Thread.Sleep(5);
        Console.WriteLine(rounds == seen); // expect: True
        counter.Resume();
        while (rounds == seen)
            Thread.Yield();
        try { counter.Resume(); } catch (ThreadStateException) { Console.WriteLine("not suspended"); } // expect: not suspended
        counter.Abort();
        counter.Join();
        Console.WriteLine(counter.ThreadState); // expect: Stopped, AbortRequested

        var unstarted = new Thread(() => Console.WriteLine("ran"));
        unstarted.Abort();
        unstarted.Start();
        unstarted.Join();
    }
}

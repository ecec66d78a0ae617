// Threads, locks and wait handles.
using System;
using System.Threading;

static class Program
{
    static readonly object gate = new object();
    static int locked, atomic;
    [ThreadStatic] static int mine;

    static void Count(object rounds)
    {
        for (int i = 0; i < (int)rounds; i++) {
            lock (gate)
                locked++;
            Interlocked.Increment(ref atomic);
            mine++;
        }
    }

    static void Main()
    {
        var threads = new Thread[3];
        for (int i = 0; i < threads.Length; i++)
            (threads[i] = new Thread(Count) { Name = "counter" }).Start(2000);
        foreach (Thread thread in threads)
            thread.Join();
        Console.WriteLine(locked + " " + atomic + " " + mine + " " + threads[0].Name + " " + threads[0].ThreadState);

        var ping = new AutoResetEvent(false);
        var done = new ManualResetEvent(false);
        var slots = new Semaphore(0, 2);
        new Thread(() => { ping.WaitOne(); slots.Release(2); done.Set(); }).Start();
        Console.WriteLine(done.WaitOne(1));
        ping.Set();
        Console.WriteLine(WaitHandle.WaitAll(new WaitHandle[] { done, slots }) + " " + WaitHandle.WaitAny(new WaitHandle[] { ping, slots }) + " " + slots.WaitOne(0));

        var mutex = new Mutex(true);
        var rival = new Thread(() => Console.WriteLine(mutex.WaitOne(1)));
        rival.Start();
        rival.Join();
        mutex.ReleaseMutex();
        var deserter = new Thread(() => mutex.WaitOne());
        deserter.Start();
        deserter.Join();
        try {
            mutex.WaitOne();
        } catch (AbandonedMutexException) {
            Console.WriteLine("abandoned");
        }

        var sleeper = new Thread(() => {
            try {
                ping.WaitOne();
            } catch (ThreadInterruptedException) {
                Console.WriteLine("interrupted");
            }
        });
        sleeper.Start();
        sleeper.Interrupt();
        sleeper.Join();

        new Thread(() => Thread.Sleep(Timeout.Infinite)) { IsBackground = true }.Start();
        AppDomain.CurrentDomain.ProcessExit += delegate { Console.WriteLine("exit"); };
        Thread main = Thread.CurrentThread;
        new Thread(() => { Thread.Sleep(5); Console.WriteLine("outlives Main " + (Thread.CurrentThread != main)); }).Start();
    }
}

// expect: 6000 6000 0 counter Stopped
// expect: False
// expect: True 1 False
// expect: False
// expect: abandoned
// expect: interrupted
// expect: outlives Main True
// expect: exit

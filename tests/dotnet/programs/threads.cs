// Threads, locks, wait handles, the thread pool, signals and child processes.
using System;
using System.Diagnostics;
using System.Runtime;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;

static class Program
{
    [DllImport("libc")] static extern int kill(int process, int signal);

    static void Try(Action action)
    {
        try { action(); }
        catch (Exception e) { Console.WriteLine(e.GetType().Name); }
    }

    static void Threads()
    {
        var thread = new Thread(() => Try(() => Thread.Sleep(Timeout.Infinite))) { Name = "sleeper" };
        Try(thread.Join); // expect: ThreadStateException
        thread.Start();
        while (thread.ThreadState != System.Threading.ThreadState.WaitSleepJoin)
            Thread.Yield();
        thread.Interrupt(); // expect: ThreadInterruptedException
        thread.Join();
        Console.WriteLine($"{thread.ThreadState} {Thread.CurrentThread.IsBackground}"); // expect: Stopped False
        Try(thread.Start); // expect: ThreadStateException
        Try(() => _ = thread.Priority); // expect: ThreadStateException
    }

    static void Locks()
    {
        var gate = new object();
        long contentions = Monitor.LockContentionCount;
        var thread = new Thread(() => { lock (gate) Monitor.Pulse(gate); });
        lock (gate)
        {
            thread.Start();
            while (Monitor.LockContentionCount == contentions)
                Thread.Yield();
            Console.WriteLine(Monitor.Wait(gate)); // expect: True
        }
        Try(() => Monitor.Exit(gate)); // expect: SynchronizationLockException
    }

    static void Waits()
    {
        var set = new ManualResetEvent(true);
        var semaphore = new Semaphore(0, 1);
        Console.WriteLine(WaitHandle.WaitAny([semaphore, set])); // expect: 1
        Console.WriteLine(WaitHandle.SignalAndWait(semaphore, set)); // expect: True
        Try(() => semaphore.Release()); // expect: SemaphoreFullException
        Try(() => WaitHandle.WaitAll([set, set])); // expect: DuplicateWaitObjectException
        Thread.CurrentThread.Interrupt();
        Try(() => set.WaitOne()); // expect: ThreadInterruptedException
        set.SafeWaitHandle = new(1, ownsHandle: false);
        Try(() => set.Set()); // expect: IOException

        string name = "test" + Environment.ProcessId;
        using var mutex = new Mutex(false, name);
        var owner = new Thread(() => Mutex.OpenExisting(@"Local\" + name).WaitOne());
        owner.Start();
        owner.Join();
        Try(() => mutex.WaitOne()); // expect: AbandonedMutexException
        Console.WriteLine(Mutex.TryOpenExisting(@"Global\" + name, out _)); // expect: False
    }

    static volatile bool spins;

    static void Cancellation()
    {
        var source = new CancellationTokenSource();
        new Thread(() => { while (!spins) Thread.Yield(); source.Cancel(); }).Start();
#pragma warning disable SYSLIB0046
        Try(() => ControlledExecution.Run(() => { for (;;) spins = true; }, source.Token)); // expect: OperationCanceledException
    }

    static void Processes()
    {
        using var signalled = new SemaphoreSlim(0);
        using var registration = PosixSignalRegistration.Create(PosixSignal.SIGTERM, context =>
        {
            context.Cancel = true;
            GC.Collect();
            signalled.Release();
        });
        kill(Environment.ProcessId, 15);
        Console.WriteLine(signalled.Wait(60_000)); // expect: True

        using var pipe = new System.IO.Pipes.AnonymousPipeServerStream();
        pipe.ClientSafePipeHandle.Dispose();
        Try(() => pipe.WriteByte(1)); // expect: IOException

        Environment.SetEnvironmentVariable("STATUS", "5");
        using var child = Process.Start("/bin/sh", ["-c", "exit $STATUS"]);
        child.WaitForExit();
        Console.WriteLine(child.ExitCode); // expect: 5
    }

    class Pump : SynchronizationContext
    {
        public Action OnWait;
        public Pump() => SetWaitNotificationRequired();

        public override int Wait(IntPtr[] handles, bool waitAll, int timeout)
        {
            Interlocked.Exchange(ref OnWait, null)?.Invoke();
            return base.Wait(handles, waitAll, timeout);
        }
    }

    // Each wait would last for ever, but for what the context does when it hears of it.
    static void NotifiedWaits()
    {
        var pump = new Pump();
        SynchronizationContext.SetSynchronizationContext(pump);
        var slim = new ManualResetEventSlim();
        pump.OnWait = slim.Set;
        slim.Wait();

        object gate = new();
        using Barrier barrier = new(2);
        var release = new ManualResetEvent(false);
        var holder = new Thread(() => { lock (gate) { barrier.SignalAndWait(); release.WaitOne(); } });
        holder.Start();
        barrier.SignalAndWait();
        pump.OnWait = () => throw new FormatException();
        Try(holder.Join); // expect: FormatException
        Console.WriteLine(holder.Join(1)); // expect: False
        pump.OnWait = () => release.Set();
        lock (gate)
            Console.WriteLine(Monitor.Wait(gate, 1)); // expect: False
        SynchronizationContext.SetSynchronizationContext(null);
    }

    static int Main()
    {
        Threads();
        Locks();
        Waits();
        Cancellation();
        Processes();
        NotifiedWaits();
        Console.WriteLine(Task.Run(async () => { await Task.Delay(1); return Thread.CurrentThread.IsThreadPoolThread; }).Result); // expect: True

        AppDomain.CurrentDomain.ProcessExit += (_, _) => Console.WriteLine("exit " + Environment.ExitCode);
        new Thread(() =>
        {
            while (Environment.ExitCode != 3)
                Thread.Sleep(1);
            Environment.ExitCode = 4;
        }).Start();
        return 3; // expect: exit 4
    } // expect-status: 4
}

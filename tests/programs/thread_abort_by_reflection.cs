// This program does not name Thread.Abort, so its loops have no stopping places. Aborting one is refused.
// skip-mode: first gc-stress (each run waits a second)
using System;
using System.Reflection;
using System.Threading;

static class Program
{
    static volatile bool hasStarted, mayStop;

    static void Abort(ThreadStart work)
    {
        hasStarted = false;
        var thread = new Thread(work);
        thread.Start();
        while (!hasStarted)
            Thread.Sleep(1);
        try {
            typeof(Thread).GetMethod("Abort", Type.EmptyTypes).Invoke(thread, null);
        } catch (TargetInvocationException e) {
            Console.WriteLine(e.InnerException.GetType().Name);
            mayStop = true;
        }
        thread.Join();
        Console.WriteLine("ended");
    }

    static void Main()
    {
        // expect: ended
        Abort(() => { hasStarted = true; Thread.Sleep(Timeout.Infinite); });
        // expect: NotSupportedException
        // expect: ended
        Abort(() => { for (hasStarted = true; !mayStop;) { } });
    }
}

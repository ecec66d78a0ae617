// Hooks come and go at seeded random while other threads call, return and throw. Each enter still has one leave.
// skip-mode: gc-stress (it throws in hot loops)
using System;
using System.Threading;

static class Program
{
    static volatile bool isOver;
    static int calls, mistakes;

    static int WorkLeaf(int n) => n % 61 == 0 ? throw new InvalidOperationException() : n;
    static int WorkDown(int n, int depth) => depth == 0 ? WorkLeaf(n) : WorkDown(n, depth - 1) + 1;

    static void WorkOnce(int n)
    {
        try {
            if (WorkDown(n, n % 5) != n + n % 5)
                mistakes++;
        } catch (InvalidOperationException) {
        }
        Interlocked.Increment(ref calls);
    }

    static void Main()
    {
        Control.Attach("reserve", "Program::WorkOnce");
        var threads = new Thread[2];
        for (int i = 0; i < threads.Length; i++)
            (threads[i] = new Thread(() => { for (int n = 0; !isOver; n++) WorkOnce(n); })).Start();

        var random = new Random(1);
        string[] patterns = { "Program::WorkLeaf", "Program::WorkDown", "Program::Work*" };
        var hooks = new[] { -1, -1, -1 };
        for (int round = 0; round < 60; round++) {
            int which = random.Next(hooks.Length);
            if (hooks[which] >= 0)
                Control.Detach(hooks[which]);
            hooks[which] = hooks[which] < 0 ? Control.Attach("count", patterns[which]) : -1;
            for (int goal = calls + 200; Volatile.Read(ref calls) < goal;)
                Thread.Yield();
        }
        isOver = true;
        Array.ForEach(threads, thread => thread.Join());
        int enters = Control.Enters();
        Console.WriteLine($"{enters > 0} {enters - Control.Leaves()} {mistakes}");
        // expect: True 0 0
    }
}

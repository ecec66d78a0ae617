// C code does as it likes, while another thread collects again and again.
using System;
using System.Runtime.InteropServices;
using System.Threading;

static class Program
{
    delegate int Callback(int value);

    [DllImport("neighbour")] static extern int count_interruptions();
    [DllImport("neighbour")] static extern void block_signals();
    [DllImport("neighbour")] static extern void take_signals();
    [DllImport("neighbour")] static extern int signals_taken();
    [DllImport("neighbour")] static extern int fill_slowly(byte[] bytes, int count);
    [DllImport("neighbour")] static extern double mix(int a, double b, long c, float d);
    [DllImport("neighbour")] static extern int on_heap_stack(Callback function, int value);
    [DllImport("neighbour")] static extern int on_local_stack(Callback function, int value);
    [DllImport("neighbour")] static extern int on_new_thread(Callback function, int value);
    [DllImport("neighbour")] static extern void suspend();
    [DllImport("neighbour")] static extern int read_null();
    [DllImport("libc")] static extern int getuid();
    [DllImport("libc")] static extern int setuid(int id);
    [DllImport("libc")] static extern void pthread_exit(IntPtr result);
    [DllImport("libc")] static extern int fork();
    [DllImport("libc")] static extern int execv(string path, string[] arguments);
    [DllImport("libc")] static extern int waitpid(int id, out int status, int options);

    class Node
    {
        public int Value;
        public Node Next;
    }

    static readonly bool isUnderAsan = Environment.GetEnvironmentVariable("UNDER_ASAN") != null;
    static volatile int rounds;
    static volatile bool hasBlocked, mayStop;
    static object garbage;

    static void Collect()
    {
        for (;; rounds++) {
            garbage = new byte[4000];
            GC.Collect(rounds % 8 == 0 ? 1 : 0);
            Thread.Sleep(rounds % 16 == 0 ? 1 : 0);
        }
    }

    static void AwaitCollections()
    {
        for (int start = rounds; rounds < start + 10;) {
        }
    }

    static Node Pair(int value) => new Node { Value = value, Next = new Node { Value = value } };

    // Each level holds objects on a stack of its own, and catches an exception there.
    static readonly Callback nest = depth => {
        Node held = Pair(depth);
        int inner = depth > 1 ? on_heap_stack(nest, depth - 1) : count_interruptions();
        AwaitCollections();
        try {
            if (!isUnderAsan)
                throw new InvalidOperationException();
        } catch (InvalidOperationException) {
        }
        return inner + held.Value + held.Next.Value;
    };

    static void CrossOften()
    {
        Node held = Pair(3);
        int wrong = 0;
        for (int i = 0, start = rounds; rounds < start + 100; i = (i + 1) % 1000)
            wrong += mix(i, 0.5, 1L << 40, 0.25f) == i + 0.75 + (1L << 40) ? 0 : 1;
        Console.WriteLine("crossings: {0} wrong, {1}", wrong, held.Value + held.Next.Value);
    }

    static void SpinWithSignalsBlocked()
    {
        var spinner = new Thread(() => {
            block_signals();
            for (hasBlocked = true; !mayStop;) {
            }
        });
        spinner.Start();
        while (!hasBlocked)
            Thread.Yield();
        AwaitCollections();
        mayStop = true;
        spinner.Join();
    }

    // The child compiles, collects and runs a thread before it becomes a shell.
    static int StatusOfChild()
    {
        int id = fork(), status;
        if (id == 0) {
            Node held = Pair(3);
            var collector = new Thread(GC.Collect);
            collector.Start();
            collector.Join();
            execv("/bin/sh", new[] { "sh", "-c", "exit " + (held.Next.Value + 4), null });
        }
        waitpid(id, out status, 0);
        return status >> 8;
    }

    static void Main(string[] arguments)
    {
        if (arguments.Length > 0) {
            if (arguments[0] == "suspend")
                on_heap_stack(value => { suspend(); return 0; }, 0);
            if (arguments[0] == "throw")
                on_heap_stack(value => { throw new InvalidOperationException("on a coroutine"); }, 0);
            read_null();
        }
        new Thread(Collect) { IsBackground = true }.Start();

        // expect: interruptions: 0
        Console.WriteLine("interruptions: " + count_interruptions());
        // expect: crossings: 0 wrong, 6
        CrossOften();
        // expect: filled: 20 -1
        var bytes = new byte[20];
        Console.WriteLine("filled: {0} {1}", fill_slowly(bytes, bytes.Length), Array.IndexOf(bytes, (byte)0));

        // expect: stacks: 0 12 6 12 10
        Node held = Pair(5);
        Console.WriteLine("stacks: {0} {1} {2} {3} {4}", on_heap_stack(null, 0), on_heap_stack(nest, 3),
                          on_local_stack(nest, 2), on_new_thread(nest, 3), held.Value + held.Next.Value);

        // expect: children: 21
        Console.WriteLine("children: " + (StatusOfChild() + StatusOfChild() + StatusOfChild()));

        // glibc has every thread change its user with the signal that the collector shares.
        // expect: setuid: 0
        Console.WriteLine("setuid: " + setuid(getuid()));
        if (!isUnderAsan) {
            var quitter = new Thread(() => pthread_exit(IntPtr.Zero));
            quitter.Start();
            quitter.Join();
        }

        // expect: signals: 1
        take_signals();
        SpinWithSignalsBlocked();
        Console.WriteLine("signals: " + signals_taken());
    }
}

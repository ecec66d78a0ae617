// Main only waits, while another thread computes and allocates.
using System;
using System.Runtime.CompilerServices;
using System.Threading;

class Node {
    public Node Next;
    public long Value;
}

static class Program {
    static volatile object kept;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Node Chain(int length) => new Node { Next = length > 1 ? Chain(length - 1) : null };

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Spin(long state) {
        for (int i = 0; i < 1000000; i++)
            state = state * 6364136223846793005 + (state >> 7);
        return state;
    }

    static void Work() {
        for (int i = 0; i < 20000; i++)
            kept = Chain(5);
        kept = new long[1000];
        GC.Collect();
        for (int i = 0; i < 200; i++)
            Spin(i);
    }

    static void Main() {
        var thread = new Thread(Work);
        thread.Start();
        thread.Join();
    }
}

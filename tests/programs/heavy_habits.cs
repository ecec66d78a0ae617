// Habits that are hard on a collector cost neither a collection for each allocation nor memory that is never used.
// skip-mode: gc-stress first optimised (it needs millions of allocations, and tests nothing of the compiler)
using System;
using System.IO;
using System.Runtime.InteropServices;
using System.Threading;

class Slow
{
    public static int Finalized;
    public long A, B, C;

    ~Slow()
    {
        Thread.SpinWait(10);
        Finalized++;
    }
}

static class Program
{
    static object kept;

    static long ResidentMegabytes() =>
        long.Parse(File.ReadAllText("/proc/self/statm").Split(' ')[1]) * Environment.SystemPageSize >> 20;

    static void UntouchedArrays()
    {
        long before = ResidentMegabytes();
        var arrays = new byte[300][];
        for (int i = 0; i < arrays.Length; i++)
        {
            arrays[i] = new byte[i == 200 ? 200 << 20 : 2000000];
            for (int offset = 0; offset < arrays[i].Length; offset += 1 << 20)
                arrays[i][offset] = 1;
        }
        Console.WriteLine(ResidentMegabytes() - before < 200); // expect: True
        Array.Clear(arrays, 0, arrays.Length);
    }

    static void PinnedBuffers()
    {
        int before = GC.CollectionCount(0);
        var handles = new GCHandle[20000];
        for (int i = 0; i < handles.Length; i++)
        {
            handles[i] = GCHandle.Alloc(new byte[4096], GCHandleType.Pinned);
            kept = new byte[500];
        }
        Console.WriteLine(GC.CollectionCount(0) - before < 200); // expect: True
        foreach (GCHandle handle in handles)
            handle.Free();
    }

    // The backlog is bounded by what one nursery holds.
    static void FinalizerBacklog()
    {
        int longest = 0;
        for (int made = 0; made < 2500000; made++)
        {
            kept = new Slow();
            longest = Math.Max(longest, made - Volatile.Read(ref Slow.Finalized));
        }
        Console.WriteLine(longest < 1500000); // expect: True
    }

    static string Late() => "a literal that is first seen when the interned strings have filled low memory";

    static void InternedStrings()
    {
        string padding = new string('x', 1000), last = null;
        for (int i = 0; i < 80000; i++)
            last = string.Intern(padding + i);
        Console.WriteLine((object)last == string.IsInterned(padding + 79999)); // expect: True
        kept = new Func<string>(Late).DynamicInvoke();
        GC.Collect();
        Console.WriteLine(kept == (object)string.Intern(new string(Late().ToCharArray()))); // expect: True
    }

    static void Main()
    {
        UntouchedArrays();
        PinnedBuffers();
        FinalizerBacklog();
        InternedStrings();
    }
}

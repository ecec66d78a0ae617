// Handles, weak tables, pinned arrays, finalizers and the figures of the GC class.
using System;
using System.Collections.Generic;
using System.Runtime;
using System.Runtime.CompilerServices;
using System.Runtime.ConstrainedExecution;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

class Ordinary { ~Ordinary() => Program.Finalized.Add("ordinary"); }
class Critical : CriticalFinalizerObject { ~Critical() => Program.Finalized.Add("critical"); }
class Throwing { ~Throwing() => throw new Exception("from a finalizer"); }
class AtExit { ~AtExit() => Console.WriteLine("no finalizer runs at exit"); }

static unsafe class Program
{
    public static readonly List<string> Finalized = new();
    static object kept;

    // A thread that has ended leaves no stale reference on a stack.
    static void Apart(Action action)
    {
        var thread = new Thread(() => action());
        thread.Start();
        thread.Join();
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    static void Handles()
    {
        GCHandle strong = default, weak = default;
        Apart(() => { strong = GCHandle.Alloc(new int[] { 7 }); weak = GCHandle.Alloc(strong.Target, GCHandleType.Weak); });
        Apart(() => Console.WriteLine(((int[])GCHandle.FromIntPtr(GCHandle.ToIntPtr(weak)).Target)[0])); // expect: 7
        Apart(() => strong.Free());
        Console.WriteLine(weak.Target == null); // expect: True
    }

    // The chain is made from its end, so that a pass over the handles in order settles only one of them.
    static void Chains()
    {
        var links = new DependentHandle[300];
        WeakReference last = null;
        Apart(() =>
        {
            object next = "end".ToCharArray();
            last = new WeakReference(next);
            for (int i = 0; i < links.Length; i++)
            {
                var key = new object();
                links[i] = new DependentHandle(key, new[] { next });
                next = key;
            }
            kept = next;
        });
        Apart(() => Console.WriteLine(new string((char[])last.Target))); // expect: end
        Apart(() => kept = null);
        Console.WriteLine($"{last.IsAlive} {links[0].Dependent == null}"); // expect: False True

        var table = new ConditionalWeakTable<object, object[]>();
        Apart(() => { var key = new object(); table.Add(key, new[] { key }); last = new WeakReference(key); });
        Console.WriteLine(last.IsAlive); // expect: False
    }

    static long AddressOfKept() => (long)Unsafe.AsPointer(ref ((byte[])kept)[0]);

    static void PinnedArrays()
    {
        long before = 0;
        Apart(() => { kept = GC.AllocateArray<byte>(10, pinned: true); before = ~AddressOfKept(); });
        GC.Collect();
        GC.Collect();
        Console.WriteLine(~before == AddressOfKept()); // expect: True
    }

    static void Finalizers()
    {
        Apart(() => { kept = new object[] { new Critical(), new Ordinary() }; GC.SuppressFinalize(new Ordinary()); });
        Apart(() => kept = null);
        Console.WriteLine(string.Join(" ", Finalized)); // expect: ordinary critical
        ExceptionHandling.SetUnhandledExceptionHandler(e => { Console.WriteLine(e.Message); return true; });
        Apart(() => new Throwing()); // expect: from a finalizer
    }

    static void Figures()
    {
        GC.KeepAlive(new byte[1]);
        long before = GC.GetAllocatedBytesForCurrentThread();
        kept = new byte[5000];
        Console.WriteLine((GC.GetAllocatedBytesForCurrentThread() - before) / 100); // expect: 50
        int count = GC.CollectionCount(2);
        GC.Collect();
        GCMemoryInfo info = GC.GetGCMemoryInfo(GCKind.FullBlocking);
        Console.WriteLine($"{GC.MaxGeneration} {GC.CollectionCount(2) > count} {info.Generation}"); // expect: 2 True 2
        Console.WriteLine(info.HeapSizeBytes > 5000 && info.MemoryLoadBytes < info.TotalAvailableMemoryBytes); // expect: True
        Console.WriteLine(JitInfo.GetCompiledMethodCount() > 0 && JitInfo.GetCompiledILBytes() > 0); // expect: True

        bool started = GC.TryStartNoGCRegion(1 << 20);
        GCLatencyMode mode = GCSettings.LatencyMode;
        GC.Collect();
        Console.WriteLine($"{started} {mode} {GCSettings.LatencyMode}"); // expect: True NoGCRegion Interactive
    }

    static void Main()
    {
        Handles();
        Chains();
        PinnedArrays();
        Finalizers();
        Figures();
        kept = new AtExit();
    }
}

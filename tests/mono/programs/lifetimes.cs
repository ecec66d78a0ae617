// Weak references, handles, ephemerons and native memory.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

class Mortal
{
    public static int Finalized;
    ~Mortal() => Finalized++;
}

static class Program
{
    static readonly ConditionalWeakTable<object, object> table = new ConditionalWeakTable<object, object>();
    static readonly object keptKey = new object();
    static WeakReference dropped, kept;

    static void Populate()
    {
        new Mortal();
        GC.SuppressFinalize(new Mortal());
        object key = new object(), value = new[] { key }, other = new object();
        table.Add(key, value);
        table.Add(keptKey, other);
        dropped = new WeakReference(value);
        kept = new WeakReference(other);
    }

    static void Main()
    {
        // On a thread of its own, so that no stack keeps the objects.
        var thread = new Thread(Populate);
        thread.Start();
        thread.Join();
        for (int i = 0; i < 100 && (dropped.IsAlive || Mortal.Finalized == 0); i++) {
            Thread.Sleep(1);
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        Console.WriteLine(Mortal.Finalized + " " + dropped.IsAlive + " " + kept.IsAlive);

        int[] numbers = { 1, 2, 3 };
        GCHandle pin = GCHandle.Alloc(numbers, GCHandleType.Pinned);
        IntPtr address = pin.AddrOfPinnedObject();
        GC.Collect();
        Marshal.WriteInt32(address, 4, 20);
        Console.WriteLine(numbers[1] + " " + (GCHandle.FromIntPtr(GCHandle.ToIntPtr(pin)).Target == numbers));
        pin.Free();
    }
}

// expect: 1 False True
// expect: 20 True

// A function pointer for a delegate holds nothing alive, and is used again once the delegate has gone.
// skip-mode: gc-stress (it collects by itself, and makes many delegates)
using System;
using System.Collections.Generic;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Runtime.InteropServices;

static unsafe class Program
{
    delegate int Order(int* left, int* right);

    [DllImport("libc")] static extern void qsort(int[] items, IntPtr count, IntPtr size, Order order);
    [DllImport("libc", EntryPoint = "qsort")] static extern void SortBy(int[] items, IntPtr count, IntPtr size, IntPtr order);

    static Order Times(int sign) => (left, right) => sign * (*left - *right);
    static int Falling(int* left, int* right) => *right - *left;

    static string Sorted(IntPtr order)
    {
        int[] items = { 2, 3, 1 };
        SortBy(items, (IntPtr)3, (IntPtr)4, order);
        return string.Concat(items);
    }

    static WeakReference Compress()
    {
        var sink = new MemoryStream();
        using (var packer = new GZipStream(sink, CompressionMode.Compress))
            packer.WriteByte(1);
        return new WeakReference(sink);
    }

    static void Main()
    {
        WeakReference[] sinks = Enumerable.Range(0, 100).Select(_ => Compress()).ToArray();
        IntPtr[] dropped = Enumerable.Range(0, 100).Select(_ => Marshal.GetFunctionPointerForDelegate(Times(1))).ToArray();
        IntPtr lasting = Marshal.GetFunctionPointerForDelegate(new Order(Falling));
        Order kept = Times(1);
        IntPtr ofKept = Marshal.GetFunctionPointerForDelegate(kept);
        GC.Collect();
        GC.WaitForPendingFinalizers();
        GC.Collect();
        Console.WriteLine(sinks.Count(sink => sink.IsAlive) < 10);
        // expect: True
        try {
            Sorted(dropped[50]);
        } catch (InvalidOperationException e) {
            Console.WriteLine(e.Message);
        }
        // expect: C has called a delegate that has been collected. Keep it reachable for as long as C may call it.

        var pointers = new HashSet<IntPtr>();
        int wrongCount = 0;
        for (int i = 0; i < 30000; i++) {
            Order order = Times(i % 2 == 0 ? 1 : -1);
            IntPtr pointer = Marshal.GetFunctionPointerForDelegate(order);
            pointers.Add(pointer);
            wrongCount += Sorted(pointer) == (i % 2 == 0 ? "123" : "321") ? 0 : 1;
            wrongCount += ReferenceEquals(Marshal.GetDelegateForFunctionPointer<Order>(pointer), order) ? 0 : 1;
            if (i % 500 == 0)
                GC.Collect();
        }
        Console.WriteLine($"{wrongCount} wrong; used again: {pointers.Count < 5000}");
        // expect: 0 wrong; used again: True

        Console.WriteLine($"{Sorted(lasting)} {Sorted(ofKept)} {ofKept == Marshal.GetFunctionPointerForDelegate(kept)}");
        // expect: 321 123 True

        // Nothing but the call holds this one.
        int[] numbers = { 5, 4, 3, 2, 1 };
        int calls = 0;
        qsort(numbers, (IntPtr)5, (IntPtr)4, (left, right) => { calls++; GC.Collect(); return *left - *right; });
        Console.WriteLine(string.Concat(numbers));
        // expect: 12345
    }
}

// Each way of storing a young reference in an old object, and each way of holding one, survives collections.
using System;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

struct Mixed
{
    public long Number;
    public string First, Second;

    public Mixed(string text)
    {
        Number = 1;
        First = text;
        Second = text + "'";
    }

    public override string ToString() => First + Second;
}

interface ISettable
{
    void Set(string text);
}

struct Settable : ISettable
{
    string text;

    public void Set(string value) => text = value;
    public override string ToString() => text;
}

class Holder
{
    public string Field, ByReference, Exchanged, Compared;
    public volatile string Volatile;
    public Mixed Copied, Returned;
    public Mixed? Optional;
    public ISettable Boxed = new Settable();
    public string[] Elements = new string[100000], Copies = new string[2];
    public Mixed[] Structs = new Mixed[2];
    public string[,] Grid = new string[2, 2];
}

static class Program
{
    static Holder holder = new Holder();
    static Mixed staticStruct;
    [ThreadStatic] static string perThread;
    static int serial;

    static string Fresh() => "s" + ++serial;
    static void Assign<T>(out T location, T value) => location = value;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Mixed Make() => new Mixed(Fresh());

    static void Churn()
    {
        GC.Collect(0);
        for (int i = 0; i < 100; i++)
            GC.KeepAlive(new string('#', 1000));
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Check(Action<Holder> store, Func<Holder, object> load)
    {
        GC.Collect();
        store(holder);
        Churn();
        Console.WriteLine(load(holder));
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long ThroughInteriorPointer(ref long element)
    {
        GC.Collect();
        Churn();
        return ++element;
    }

    static void Main()
    {
        Check(h => h.Field = Fresh(), h => h.Field);
        Check(h => h.Volatile = Fresh(), h => h.Volatile);
        Check(h => Assign(out h.ByReference, Fresh()), h => h.ByReference);
        Check(h => Interlocked.Exchange(ref h.Exchanged, Fresh()), h => h.Exchanged);
        Check(h => Interlocked.CompareExchange(ref h.Compared, Fresh(), null), h => h.Compared);
        Check(h => Assign(out h.Copied, Make()), h => h.Copied);
        Check(h => h.Returned = Make(), h => h.Returned);
        Check(h => h.Optional = Make(), h => h.Optional);
        Check(h => h.Boxed.Set(Fresh()), h => h.Boxed);
        Check(h => h.Elements[77777] = Fresh(), h => h.Elements[77777]);
        Check(h => h.Structs[1] = new Mixed(Fresh()), h => h.Structs[1]);
        Check(h => h.Grid[1, 1] = Fresh(), h => h.Grid[1, 1]);
        Check(h => new[] { Fresh() }.CopyTo(h.Copies, 1), h => h.Copies[1]);
        Check(h => new[] { Make() }.CopyTo(h.Structs, 0), h => h.Structs[0]);
        Check(h => h.Copies.SetValue(Fresh(), 0), h => h.Copies[0]);
        Check(h => { h.Elements[5] = Fresh(); h.Elements = (string[])h.Elements.Clone(); }, h => h.Elements[5]);
        Check(h => staticStruct = Make(), h => staticStruct);
        Check(h => perThread = Fresh(), h => perThread);

        Console.WriteLine(ThroughInteriorPointer(ref new long[] { 1, 2, 41 }[2]));

        object[] objects = Enumerable.Range(0, 50).Select(_ => new object()).ToArray();
        int[] hashes = Array.ConvertAll(objects, o => o.GetHashCode());
        Array.ForEach(objects, Monitor.Enter);
        GCHandle pinned = GCHandle.Alloc(new[] { 1, 2, 3 }, GCHandleType.Pinned);
        long address = ~(long)pinned.AddrOfPinnedObject();
        GC.Collect();
        Churn();
        Array.ForEach(objects, Monitor.Exit);
        Console.WriteLine($"{objects.Select(o => o.GetHashCode()).SequenceEqual(hashes)} {Marshal.ReadInt32((IntPtr)~address, 8)}");
        pinned.Free();
    }
}

// expect: s1
// expect: s2
// expect: s3
// expect: s4
// expect: s5
// expect: s6s6'
// expect: s7s7'
// expect: s8s8'
// expect: s9
// expect: s10
// expect: s11s11'
// expect: s12
// expect: s13
// expect: s14s14'
// expect: s15
// expect: s16
// expect: s17s17'
// expect: s18
// expect: 42
// expect: True 3

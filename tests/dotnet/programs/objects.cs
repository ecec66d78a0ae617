// Objects, arrays, value types, Unsafe and delegates.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

struct Plain { public int X, Y; }
struct Padded { public byte Small; public long Large; }
struct Mixed { public string Name; public double Weight; }
struct Counter { public int Count; public Counter() => Count = 7; public int Next() => ++Count; }
enum Small : byte { One = 1, Two = 2 }

class Cell
{
    public int Value = 5;
    public object Link = "link";
    public Cell Copy() => (Cell)MemberwiseClone();
    public virtual string Name() => "cell";
}

class Leaf : Cell { public override string Name() => "leaf"; }

static class Program
{
    static void Show(params object[] values) => Console.WriteLine(string.Join(' ', values.Select(Text)));
    static string Text(object value) => value is Array array ? $"[{string.Join(',', array.Cast<object>())}]" : $"{value}";

    static string Failure(Action action)
    {
        try { action(); }
        catch (Exception e) { return e.GetType().Name; }
        return "none";
    }

    static void Objects()
    {
        Cell cell = new Leaf { Value = 6 }, copy = cell.Copy();
        int hash = cell.GetHashCode();
        lock (cell)
            GC.Collect();
        Show(copy.Name(), copy.Value, copy.Link, copy == cell, hash == RuntimeHelpers.GetHashCode(cell)); // expect: leaf 6 link False True
        Show(((Cell)RuntimeHelpers.GetUninitializedObject(typeof(Leaf))).Value, Activator.CreateInstance<Counter>().Count); // expect: 0 7
        Show(Failure(() => RuntimeHelpers.GetUninitializedObject(typeof(string))), Failure(() => _ = (Leaf)new Cell()));
        // expect: ArgumentException InvalidCastException
        string made = new(['l', 'i', 'n', 'k']);
        Show((object)made == cell.Link, (object)string.Intern(made) == cell.Link, string.IsInterned(made + made) == null); // expect: False True True
    }

    static void Arrays()
    {
        Array grid = Array.CreateInstance(typeof(int), [2, 3], [10, -1]);
        grid.SetValue((byte)4, 11, 1);
        Show(grid.Rank, grid.GetLowerBound(1), grid.GetUpperBound(0), grid.Clone(), Failure(() => grid.GetValue(0, 0)));
        // expect: 2 -1 11 [0,0,0,0,0,4] IndexOutOfRangeException

        int[] numbers = [1, 2, 3, 4];
        var (wide, boxed, words) = (new double[2], new object[2], new[] { "a", "b" });
        Array.Copy(numbers, 0, numbers, 1, 3);
        Array.Copy(numbers, 2, wide, 0, 2);
        Array.Copy(numbers, boxed, 2);
        Show(numbers, wide, boxed, Buffer.ByteLength(grid)); // expect: [1,1,2,3] [2,3] [1,1] 24
        Show(Failure(() => Array.Copy(wide, numbers, 1)), Failure(() => Array.Copy(boxed, words, 1)), Failure(() => ((object[])words)[0] = 1));
        // expect: ArrayTypeMismatchException InvalidCastException ArrayTypeMismatchException
        Show(Failure(() => new Span<object>(words)), (object)numbers is uint[], (object)words is IReadOnlyList<object>, ((IList<int>)numbers).IndexOf(3));
        // expect: ArrayTypeMismatchException True True 3

        var counters = new Counter[2];
        counters.Initialize();
        Array.Clear(words, 1, 1);
        Show(counters[1].Count, words); // expect: 7 [a,]
    }

    static void Values()
    {
        Padded clean = new() { Small = 1 }, dirty = clean;
        Unsafe.Add(ref dirty.Small, 1) = 0xFF;
        Show(new Plain { X = 1 }.Equals(new Plain { X = 1 }), new Plain { Y = 1 }.Equals(new Plain()), clean.Equals(dirty)); // expect: True False True
        Mixed zero = new() { Name = "ab" }, negative = new() { Name = new(['a', 'b']), Weight = -0.0 };
        Show(zero.Equals(negative), zero.GetHashCode() == negative.GetHashCode(), zero); // expect: True True Mixed
        Show((Small)(object)(byte)2, (Small.One | Small.Two).HasFlag(Small.Two), ((object)(int?)3).GetType(), Failure(() => _ = (long?)(object)3));
        // expect: Two True System.Int32 InvalidCastException
        Show(RuntimeHelpers.IsReferenceOrContainsReferences<Mixed>(), RuntimeHelpers.IsReferenceOrContainsReferences<Plain?>()); // expect: True False
    }

    static void Reinterpreting()
    {
        Span<byte> bytes = stackalloc byte[16];
        Unsafe.InitBlock(ref bytes[0], 0x11, 16);
        Unsafe.WriteUnaligned(ref bytes[1], new Plain { X = 2, Y = 3 });
        Show(Convert.ToHexString(bytes[..10]), Unsafe.ReadUnaligned<short>(ref bytes[5]), Unsafe.BitCast<float, int>(1f) >> 23);
        // expect: 11020000000300000011 3 127
        long[] longs = [1, 2, 3];
        ref long first = ref MemoryMarshal.GetArrayDataReference(longs);
        Unsafe.As<long, Plain>(ref Unsafe.Add(ref first, 1)).Y = 1;
        Show(longs, Unsafe.ByteOffset(ref first, ref longs[2]), Unsafe.IsAddressLessThan(ref first, ref longs[1]), Unsafe.SizeOf<Padded>());
        // expect: [1,4294967298,3] 16 True 16
        object box = new Plain();
        Unsafe.Unbox<Plain>(box).X = 9;
        Show(((Plain)box).X, Unsafe.IsNullRef(ref Unsafe.NullRef<int>()), Failure(() => Unsafe.BitCast<int, long>(1))); // expect: 9 True NotSupportedException
    }

    static string Twice(this string text) => text + text;

    static void Delegates()
    {
        Cell leaf = new Leaf();
        Func<string> name = leaf.Name, twice = "ab".Twice;
        var open = typeof(Cell).GetMethod("Name").CreateDelegate<Func<Cell, string>>();
        Func<int> next = new Counter().Next;
        Show(name.Method.DeclaringType, name == leaf.Name, twice(), twice.Target, open(leaf), open.Target == null, next(), next());
        // expect: Leaf True abab ab leaf True 8 9

        string log = "";
        Action a = () => log += "a", b = () => log += "b", all = a + b + a + b + a;
        all();
        (all - (b + a))();
        Show(log, all.GetInvocationList().Length, all.HasSingleTarget, a + b == a + b, a - a == null); // expect: ababaaba 5 False True True
        Show(name.DynamicInvoke(), Failure(() => Delegate.Combine(a, name)), Failure(() => a.BeginInvoke(null, null)));
        // expect: leaf ArgumentException PlatformNotSupportedException
    }

    static void Main()
    {
        Objects();
        Arrays();
        Values();
        Reinterpreting();
        Delegates();
    }
}

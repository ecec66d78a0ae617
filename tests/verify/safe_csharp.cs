// Safe C# of many kinds, for which csc emits IL that the standard's own rules would refuse.
using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Linq;
using System.Linq.Expressions;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

public readonly struct Metres(int n) { public readonly int N = n; public int Twice => N * 2; }
public struct Counter { public int Count; public Metres Length; public void Add() => Count++; public readonly int Peek() => Count; [UnscopedRef] public ref int Place => ref Count; public override readonly string ToString() => ""; }
public enum Shade : byte { Light, Dark }
[InlineArray(4)] public struct Four<T> { T first; }
public record Person(string Name, int Age) { public required Shade Shade { get; init; } }
public record Pupil(string Name, int Age, Metres Height) : Person(Name, Age);
public readonly record struct Point(double X, double Y);
public interface IShape<T> where T : IShape<T> { static abstract T Unit { get; } static virtual int Sides() => 0; int Area() => 1; }
public ref struct Cursor<T> : IDisposable
{
    readonly ref T start;
    ref readonly T current;
    readonly ref readonly T last;
    public Cursor(ref T at) { start = ref at; current = ref at; last = ref at; }
    public ref T Start => ref start;
    public readonly ref readonly T Last => ref last;
    public void Set(T value) { start = value; current = ref start; }
    public void Dispose() { }
}
public class ReadOnlyFields<T> where T : IComparable<T>
{
    static readonly Metres lap;
    static readonly Guid id;
    readonly Counter counter;
    readonly int number;
    readonly Shade shade;
    readonly int? maybe;
    readonly T item;
    readonly string text;
    readonly decimal price;
    readonly Four<int> four;
    readonly (int, Metres) pair;
    readonly KeyValuePair<T, T> entry;
    public ReadOnlyFields() { counter.Add(); Set(out number); four[0] = 1; }
    static void Set(out int n) => n = 1;
    static int Take(in Counter c) => c.Count + c.Length.Twice;
    static int TakeRef(ref readonly int n) => n;
    public int Read() => lap.Twice + counter.Peek() + counter.Length.Twice + counter.Count + Take(counter) + TakeRef(in number) + pair.Item2.N;
    public string Print() => number.ToString() + shade.ToString() + maybe.GetValueOrDefault() + maybe?.ToString() + item.ToString() + item?.GetHashCode() + id.ToString() + price.ToString() + counter.ToString() + entry.Key + shade.HasFlag(Shade.Dark) + lap.GetHashCode() + lap.GetType();
    public ref readonly Counter Borrow() => ref counter;
    public ref readonly T Either(bool first, in T other) => ref first ? ref item : ref other;
    public int Alias() { ref readonly var c = ref counter; ref readonly string s = ref text; return c.Count + c.Peek() + s.Length; }
    public int Sum() { int sum = four[1] + four[number]; foreach (int n in four) sum += n; ReadOnlySpan<int> all = four; return sum + all.Length; }
    public string Volatile() => System.Threading.Volatile.Read(in text);
    public ReadOnlySpan<int> One() => new(in number);
    public int Elements(T[] all, string[] names) { ref readonly T first = ref all[0]; ref readonly string name = ref names[0]; return all[0].CompareTo(first) + Either(true, in all[1]).GetHashCode() + name.Length; }
    public ref readonly T Element(T[] all) => ref all[0];
    public int Grid(T[,] all) => all[0, 0].CompareTo(all[1, 1]);
}
public static class Spans
{
    static ReadOnlySpan<byte> Bytes => [1, 2, 3];
    static ReadOnlySpan<int> Numbers => [1, 2, 3];
    static ReadOnlySpan<byte> Utf8 => "text"u8;
    static ReadOnlySpan<bool> Flags => [true, false];
    static ReadOnlySpan<Shade> Shades => [Shade.Dark, Shade.Light];
    static ReadOnlySpan<sbyte> Signed => [1, -1];
    static int Count(params ReadOnlySpan<object> all) => all.Length;
    public static int Stack(int n) { Span<int> a = stackalloc int[n]; Span<byte> b = stackalloc byte[16]; ReadOnlySpan<char> c = stackalloc char[8]; Span<Point> d = stackalloc Point[n]; Span<Point> e = stackalloc Point[3]; return a[0] + b[0] + c[0] + d.Length + e.Length; }
    public static int Filled(int n) { Span<int> a = stackalloc[] { n, 2, n + 1 }; Span<byte> b = stackalloc byte[] { 1, 2, 3 }; Span<long> c = stackalloc long[] { 1, 2, 3, 4 }; Span<byte> d = stackalloc byte[] { 7, 7, 7 }; Span<Point> e = stackalloc Point[] { new(1, 2), default, new(n, n) }; Span<int> f = stackalloc int[] { 1, 2, 3, n, n > 0 ? 1 : Stack(n) }; return a[0] + b[0] + (int)c[0] + d[0] + e.Length + f[0]; }
    public static int Either(int n) { Span<char> a = n < 64 ? stackalloc char[n] : new char[n]; return a.Length + Bytes.IndexOf(stackalloc byte[2]); }
    public static int Generic<T>(int n, T x) where T : unmanaged { Span<T> a = stackalloc T[n]; Span<T> b = stackalloc T[2] { x, x }; Span<nint> c = stackalloc nint[4]; Span<int> none = stackalloc int[0]; return a.Length + b.Length + c.Length; }
    public static int Collections(int n, string s, IEnumerable<int> more) { Span<int> a = [n, n, 3]; ReadOnlySpan<string> b = [s]; List<int> c = [1, .. a, .. more]; int[] d = [.. c, 4]; IEnumerable<int> e = [n, 2]; IReadOnlyList<string> f = [s]; System.Collections.Immutable.ImmutableArray<int> g = [n, n]; List<int> h = [n, n]; return Count(n, s, 1.0) + string.Join(",", s, s, s).Length; }
    public static int Inline(int i) { var four = new Four<string>(); four[0] = ""; four[i] = ""; Span<string> all = four; foreach (ref var s in four) s = ""; return four[^1].Length + four[1..].Length; }
    public static int Patterns(ReadOnlySpan<char> s, int[] a) => s switch { "one" => 1, "two" => 2, ['a', .., var z] => z, _ => a is [1, .. var rest] ? rest.Length : 0 };
    public static string Format(int n, Point p, char c) => $"{n:x} {p} {c}" + c + "s" + c;
    public static ref int Largest(Span<int> all) { ref int best = ref all[0]; foreach (ref int n in all) if (n > best) best = ref n; return ref best; }
    public static ref readonly T First<T>(ReadOnlySpan<T> all) => ref all[0];
    public static ref int Lookup(Dictionary<int, int[]> d, int k) { d.TryGetValue(k, out var a); return ref Pick(ref a[0], k.ToString(), out int unused); }
    static ref int Pick(ref int a, string s, out int b) { b = 0; return ref a; }
    static ref int Scoped(ref int a, scoped ref int b) => ref a;
    public static ref int PassScoped(ref int a) { int local = 0; return ref Scoped(ref a, ref local); }
    public static ref int Unrelated(int[] a) { int local = 0; ref int r = ref local; r++; Span<int> s = a; s[0] = local; return ref a[0]; }
    public static ref int ThroughCursor(ref int a) { using var c = new Cursor<int>(ref a); return ref c.Start; }
    public static Span<int> Tail(Span<int> all) { var rest = all[1..]; return rest; }
    public static ReadOnlySpan<object> Widen(string[] all) => all;
}
public static class Generics
{
    public static T Sum<T>(IEnumerable<T> all) where T : INumber<T> { T sum = T.Zero; foreach (var n in all) checked { sum += n; } return sum; }
    public static Func<int> Sides<T>() where T : IShape<T> => T.Sides;
    public static int Area<T>(in T shape) where T : IShape<T> => shape.Area() + T.Unit.Area();
    public static void Use<T>(T item) where T : IDisposable, allows ref struct { using (item) { } if (item is null) return; }
    public static void UseCursor(int n) { Use(new Cursor<int>(ref n)); Func<ReadOnlySpan<char>, int> f = s => s.Length; f("a"); }
    public static int Test<T>(T x) => x switch { int n => n, string s => s.Length, null => 0, Point { X: > 0 } => 1, _ => typeof(T) == typeof(long) ? (int)(long)(object)x : 2 };
    public static T Make<T>(T a, object o) where T : class, new() => a ?? o as T ?? new T();
    public static U Up<T, U>(T a, U b, bool c) where T : class, U where U : class => c ? a : b;
    public static string Name<T>(T e) where T : struct, Enum => e.ToString() + e.HasFlag(e);
    public static T Join<T>(T a) where T : Delegate => (T)Delegate.Combine(a, a);
    public static bool Same<T>(T a, T b) where T : class => a == b;
    public static int Field<T>(T a) where T : Node { a.Value++; lock (a) return a?.Next?.Value ?? 0; }
    public static IEnumerable<object> Variant<T>(IEnumerable<T> a) where T : class => a;
    public static Func<string> Bind<T>(T a) => a.ToString;
    public static Func<int> BindValue(Counter c) => c.Peek;
    public static Func<string> BindNullable(int? n) => n.ToString;
    public static Func<int> BindExtension(int[] a) => a.Count;
    public static T Throws<T>(T e) where T : Exception { try { throw e; } catch (T caught) when (caught.Message != "") { return caught; } }
    public static void Assign<T>(T[] a, ref T b) where T : IList<int> { a[0][0] += 1; b[0]++; }
    extension(string s) { public int Twice => s.Length * 2; public static string Nothing => ""; }
    extension(ref Counter c) { public void AddTwo() { c.Add(); c.Add(); } }
}
public class Node(int value)
{
    public int Value = value;
    public Node Next;
    volatile int turns;
    readonly Lock gate = new();
    public event Action Changed;
    public string Name { get => field ??= ""; set => field = value; }
    public virtual Node Copy() => (Node)MemberwiseClone();
    ~Node() { turns++; }
    public void Change() { lock (gate) Changed?.Invoke(); Next?.Value = 3; (Value, turns) = (turns, Value); }
    public async Task<int> Wait(IAsyncEnumerable<int> all, IAsyncDisposable d) { await using (d) try { await foreach (int n in all) Value += n + await new ValueTask<int>(n); } catch (Exception e) when (e.Data != null) { await Task.Yield(); throw; } finally { await Task.Delay(1); } return Value; }
    public async IAsyncEnumerable<Point> Stream([EnumeratorCancellation] CancellationToken t = default) { await Task.Yield(); yield return new Point(1, 2) with { X = 3 }; }
    public IEnumerable<int> Walk() { try { for (var n = this; n != null; n = n.Next) yield return n.Value; } finally { turns = 0; } }
    public object Query(List<Person> all, dynamic d) { Expression<Func<Person, bool>> e = p => p.Age > Value; d.Go(1); return from p in all let n = p.Name orderby n select new { n, Older = p with { Age = 1 } }; }
    public nint Native(nint a, nuint b, long[] c, ulong i) => a + (nint)b * 2 + (nint)c[i] + (nint)c[b] + (a > 3 ? 1 : a) << 2;
    public IComparable Mixed(bool b, string s, Version v) => b ? s : v;
    public IEnumerable<int> MixedLists(bool b, int[] a, List<int> l) => b ? a : (IEnumerable<int>)l ?? a;
    public int Words(string s) => s switch { "a" => 1, "bb" => 2, "cc" => 3, "ddd" => 4, "e" => 5, "f" => 6, "gg" => 7, "h" => 8, _ => 0 };
    public static int Typed(int n) { TypedReference r = __makeref(n); return __refvalue(r, int) + __reftype(r).Name.Length; }
    public int Unboxed(object o) => ((Counter)o).Count + ((Counter)o).Peek() + ((Counter)o).Length.Twice;
}
public class Leaf : Node
{
    public Leaf(string s) : base(int.TryParse(s, out int n) ? n : s switch { "" => throw new(), _ => new Func<int>(() => s.Length)() }) { Changed += () => Value = n; }
    public override Leaf Copy() { Func<Node> f = base.Copy; return (Leaf)f(); }
}

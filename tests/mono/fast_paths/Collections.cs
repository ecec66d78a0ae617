using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

enum Level : sbyte { Low = -2, None, One = 1 }

struct Pair { public int first; public short second, third; }

// It lists other items than it holds.
class DoubledList : List<int>, IEnumerable<int>
{
    IEnumerator<int> IEnumerable<int>.GetEnumerator() => ToArray().Select(n => 2 * n).GetEnumerator();
}

static partial class Program
{
    static void AskOfItems<T>(Func<T> make)
    {
        T[] items = Several(Below(OneOf(4, 12, 70)), make), others = Below(2) == 0 ? (T[])items.Clone() : Several(items.Length, make);
        T wanted = items.Length > 0 && !Rarely() ? OneOf(items) : make();
        int start = Within(items.Length), count = Within(Math.Max(0, Math.Min(items.Length, items.Length - start)));
        Func<Action<T[]>, object> after = change => { var copy = (T[])items.Clone(); change(copy); return copy; };
        Given(items, wanted, start, count);
        Ask(() => Array.IndexOf(items, wanted, start, count));
        Ask(() => All(((ICollection<T>)items).Contains(wanted), items.ToList().IndexOf(wanted), items.SequenceEqual(others.ToList())));
        Ask(() => after(copy => Array.Reverse(copy, start, count)));
        Ask(() => after(copy => Array.Sort(copy, start, count)));
        Ask(() => after(copy => Array.Clear(copy, start, count)));
        var places = Enumerable.Range(0, items.Length);
        Ask(() => places.OrderBy(i => items[i]));
        Ask(() => places.OrderByDescending(i => i % 3).ThenByDescending(i => items[i]).ThenBy(i => others[i]).ToList());
        Ask(() => places.OrderBy(i => items[i]).Skip(start).Take(count));
        Ask(() => All(EqualityComparer<T>.Default.GetType(), Comparer<T>.Default.GetType()));
    }

    static IEnumerable<T> AnySource<T>(Func<T> make)
    {
        T[] items = Several(AnyLength(), make);
        return Rarely() ? null : OneOf(items, items.ToList(), items.Select(item => item));
    }

    static Array AnyArray() => OneOf<Array>(
        null, new[] { 1, -2, 3, 4 }, new uint[4], new long[4], new byte[] { 1, 2, 3, 4, 5 }, new[] { Level.Low, Level.One }, new sbyte[3], new bool[4],
        new[] { "a", "b", null }, new object[] { "c", 1, null }, new IComparable[3], new int?[] { 1, null }, new Pair[2], new[,] { { 1, 2 }, { 3, 4 } },
        Array.CreateInstance(typeof(int), new[] { 4 }, new[] { 1 }), Array.CreateInstance(typeof(int), new[] { 2, 2 }, new[] { 0, 1 }));

    static void Sequences()
    {
        OneOf<Action>(
            () => AskOfItems(() => (byte)AnyWord()), () => AskOfItems(() => (sbyte)AnyWord()), () => AskOfItems(() => (char)AnyWord()),
            () => AskOfItems(() => (short)AnyWord()), () => AskOfItems(AnyWord), () => AskOfItems(() => (uint)AnyWord()), () => AskOfItems(AnyBits),
            () => AskOfItems(() => (ulong)AnyBits()), () => AskOfItems(AnyDouble), () => AskOfItems(() => (float)AnyDouble()),
            () => AskOfItems(() => Below(2) == 0), () => AskOfItems(() => (Level)(Below(5) - 2)), () => AskOfItems(() => (IntPtr)AnyWord()),
            () => AskOfItems(() => Rarely() ? null : (int?)Below(4)), () => AskOfItems(() => new Pair { first = Below(2), third = (short)Below(2) }))();

        int shift = Below(32);
        IEnumerable<int> ints = Rarely() ? OneOf<IEnumerable<int>>(new DoubledList { 1, 2 }, (int[])(object)new uint[] { 1, uint.MaxValue }) : AnySource(() => AnyWord() >> shift);
        IEnumerable<long> longs = AnySource(() => AnyBits() >> shift % 4);
        IEnumerable<double> doubles = AnySource(() => shift < 8 ? AnyDouble() : shift < 12 ? -0.0 : Below(100) / 10.0);
        Given(ints, longs, doubles);
        Ask(() => ints.Sum());
        Ask(() => longs.Sum());
        Ask(() => All(ints.Min(), ints.Max(), ints.Average(), ints.SequenceEqual(new[] { 1, 2 })));
        Ask(() => All(longs.Min(), longs.Max()));
        Ask(() => doubles.Sum());
        Ask(() => doubles.Average());

        Array from = AnyArray(), to = Rarely() ? from : AnyArray();
        int source = Within(2), target = Within(2), count = Within(3);
        Given(from?.GetType(), to?.GetType(), source, target, count);
        Ask(() => { Array.Copy(from, source, to, target, count); return to; });
        Ask(() => { Array.Copy(from, to, count); return to; });
        Ask(() => { Buffer.BlockCopy(from, source, to, target, count); return to; });
        Ask(() => { Array.Clear(from, source, count); return from; });
    }

    static void Tables()
    {
        string alphabet = OneOf(Alphabets);
        string[] keys = Several(AnyLength(), () => Rarely() ? null : TextOf(alphabet, Below(OneOf(3, 12))));
        var comparer = OneOf<IEqualityComparer<string>>(null, null, EqualityComparer<string>.Default, StringComparer.Ordinal, StringComparer.OrdinalIgnoreCase);
        var table = new Dictionary<string, int>(comparer);
        var set = new HashSet<string>(comparer);
        Given(keys);
        foreach (string key in keys)
            Ask(() => {
                bool removes = Below(4) == 0, changed = removes ? set.Remove(key) : set.Add(key);
                if (!removes)
                    table.Add(key, table.Count);
                return All(changed, removes && table.Remove(key), table.ContainsKey(key));
            });
        Ask(() => All(table, set, table.Comparer.GetType(), table.Comparer.GetHashCode("key"), set.Comparer.GetHashCode("key")));
        Ask(() => All(keys.Select(new HashSet<string>(set, comparer).Contains), table.Keys.All(new Dictionary<string, int>(table).ContainsKey)));
        Ask(() => All(keys.Distinct(comparer), keys.GroupBy(key => key, comparer), keys.Except(set), new Hashtable(table).Keys));
    }
}

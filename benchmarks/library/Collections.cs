using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

static partial class Operations
{
    struct Cell
    {
        public int X, Y;
    }

    struct Label
    {
        public string Name;
        public double Weight;
    }

    class Item
    {
        public int Id, Group;
        public string Name;
        public double Price;
    }

    static readonly int[] Shuffled = Enumerable.Range(0, 1024).Select(i => i * 7919 % 1031).ToArray();
    static readonly string[] Names = Shuffled.Select(n => "name_" + n * 37).ToArray();
    static readonly List<Item> Items =
        Shuffled.Select((n, i) => new Item { Id = n, Group = n % 16, Name = Names[i], Price = n * 0.25 }).ToList();

    static void AddCollections()
    {
        AddTables();
        AddArrays();
        AddQueries();
    }

    static void AddLookUp<T>(string name, Func<int, T> key, IEqualityComparer<T> comparer = null)
    {
        T[] keys = Shuffled.Select(key).ToArray(), twins = Shuffled.Select(key).ToArray();
        var table = new Dictionary<T, int>(comparer);
        foreach (T each in keys)
            table[each] = 1;
        Add("dictionary." + name, i => table[twins[i & 1023]]);
    }

    static void AddTables()
    {
        AddLookUp("int", n => n);
        AddLookUp("long", n => (long)n << 20);
        AddLookUp("string", n => "name_" + n);
        AddLookUp("no_case", n => "Name_" + n, StringComparer.OrdinalIgnoreCase);
        AddLookUp("enum", n => (Colour)(n & 7));
        AddLookUp("struct", n => new Cell { X = n, Y = n * 3 });
        AddLookUp("struct_with_string", n => new Label { Name = "n" + n, Weight = n });
        AddLookUp("tuple", n => Tuple.Create(n, n * 3));
        AddLookUp("value_tuple", n => ValueTuple.Create(n, n * 3));
        AddLookUp("pair", n => new KeyValuePair<int, int>(n, n * 3));
        AddLookUp("anonymous", n => new { n, Name = Word(n) });
        AddLookUp("object", n => Items[n & 1023]);
        var sorted = new SortedDictionary<int, int>(Shuffled.ToDictionary(n => n));
        var byName = new SortedDictionary<string, int>(Names.ToDictionary(n => n, n => 1));
        var table = new Hashtable(byName);
        var set = new HashSet<int>(Shuffled);
        Add("dictionary.fill", i => { var d = new Dictionary<int, int>(); foreach (int n in Shuffled) d[n] = n; return d.Count; });
        Add("hashtable.string", i => (int)table[Names[i & 1023]]);
        Add("set.contains", i => set.Contains(i & 2047) ? 1 : 0);
        Add("set.fill", i => { var s = new HashSet<int>(); foreach (int n in Shuffled) s.Add(n); return s.Count; });
        Add("set.intersect", i => { var s = new HashSet<int>(set); s.IntersectWith(Shuffled); return s.Count; });
        Add("sorted.int", i => sorted[Shuffled[i & 1023]]);
        Add("sorted.string", i => byName[Names[i & 1023]]);
        Add("sorted.walk", i => { long sum = 0; foreach (var pair in sorted) sum += pair.Value; return sum; });
        Add("sorted.set", i => { var s = new SortedSet<int>(); foreach (int n in Shuffled) s.Add(n); while (s.Count > 0) s.Remove(s.Min); return 1; });
        var ordered = new SortedSet<int>(Shuffled);
        Add("sorted.view", i => ordered.GetViewBetween(i & 1023, 2000).Min);
        Add("queue.cycle", i => { var q = new Queue<int>(); foreach (int n in Shuffled) q.Enqueue(n); while (q.Count > 0) q.Dequeue(); return 1; });
        Add("stack.cycle", i => { var s = new Stack<Item>(); foreach (Item n in Items) s.Push(n); while (s.Count > 0) s.Pop(); return 1; });
        Add("linked.cycle", i => { var l = new LinkedList<int>(Shuffled); while (l.Count > 0) l.RemoveFirst(); return 1; });
    }

    static void AddArrays()
    {
        int[] work = new int[1024], ordered = Shuffled.OrderBy(n => n).ToArray(), twin = Shuffled.ToArray();
        long[] longs = Shuffled.Select(n => (long)n).ToArray();
        byte[] bytes = new byte[1024], otherBytes = new byte[1024];
        char[] chars = Page.ToCharArray();
        var list = Shuffled.ToList();
        var bits = new BitArray(8192);
        Add("array.sort_small", i => { Array.Copy(Shuffled, i & 511, work, 0, 12); Array.Sort(work, 0, 12); return 1; });
        Add("array.sort_keys", i => { Array.Sort(Shuffled.ToArray(), work); return 1; });
        Add("array.sort_strings", i => { Array.Sort(Names.ToArray(), StringComparer.Ordinal); return 1; });
        Add("array.sort_culture", i => { Array.Sort(Names.ToArray()); return 1; });
        Add("array.search", i => Array.BinarySearch(ordered, i & 1023));
        Add("array.reverse", i => { Array.Reverse(work); return 1; });
        Add("array.reverse_chars", i => { Array.Reverse(chars); return 1; });
        Add("array.fill", i => { Array.Fill(work, i); return 1; });
        Add("array.index_long", i => Array.IndexOf(longs, -1L));
        Add("array.index_byte", i => Array.IndexOf(bytes, (byte)1));
        Add("array.index_char", i => Array.IndexOf(chars, '#'));
        Add("array.index_string", i => Array.IndexOf(Words, "Monday"));
        Add("array.clone", i => Keep(Words.Clone()));
        Add("array.resize", i => { var a = Words; Array.Resize(ref a, 32); return Keep(a); });
        Add("array.equal_bytes", i => bytes.SequenceEqual(otherBytes) ? 1 : 0);
        Add("array.equal_ints", i => Shuffled.SequenceEqual(twin) ? 1 : 0);
        Add("list.sort_by", i => { Items.ToList().Sort((a, b) => a.Price.CompareTo(b.Price)); return 1; });
        Add("list.add", i => { var l = new List<int>(); for (int k = 0; k < 100; k++) l.Add(k); return Keep(l); });
        Add("list.insert_remove", i => { list.Insert(0, i); list.RemoveAt(0); return 1; });
        Add("list.contains", i => list.Contains(-1) ? 1 : 0);
        Add("list.contains_object", i => Items.Contains(Items[1000]) ? 1 : 0);
        Add("list.find_all", i => Items.FindAll(item => item.Group == 3).Count);
        Add("list.as_interface", i => { long sum = 0; foreach (int n in (IEnumerable<int>)list) sum += n; return sum; });
        Add("array.as_interface", i => { long sum = 0; foreach (int n in (IEnumerable<int>)Keeping(work)) sum += n; return sum; });
        Add("list.untyped", i => { var l = new ArrayList(); for (int k = 0; k < 100; k++) l.Add(k); long sum = 0; foreach (int n in l) sum += n; return sum; });
        Add("bits.combine", i => bits.Xor(bits).Not()[i & 8191] ? 1 : 0);
        Add("struct.equals", i => new Cell { X = i }.Equals(new Cell { Y = i }) ? 1 : 0);
    }

    static object Keeping(object value) => kept = value;

    static void AddQueries()
    {
        double[] doubles = Shuffled.Select(n => n * 0.5).ToArray();
        long[] longs = Shuffled.Select(n => (long)n).ToArray();
        Add("linq.where_select", i => Items.Where(item => item.Group < 8).Select(item => item.Id).ToList().Count);
        Add("linq.sum_by", i => (long)Items.Sum(item => item.Price));
        Add("linq.sum_longs", i => longs.Sum() + longs.Max());
        Add("linq.average", i => (long)(doubles.Average() + doubles.Max() + Shuffled.Average()));
        Add("linq.count", i => Shuffled.Count(n => n > 500));
        Add("linq.any_all", i => Items.Any(item => item.Id < 0) || Shuffled.All(n => n >= 0) ? 1 : 0);
        Add("linq.first", i => Items.First(item => item.Id == 1000).Group);
        Add("linq.order", i => Items.OrderBy(item => item.Price).ToList().Count);
        Add("linq.order_then", i => Items.OrderByDescending(item => item.Group).ThenBy(item => item.Name).Take(10).Count(item => item.Id > 0));
        Add("linq.group", i => Items.GroupBy(item => item.Group).Sum(g => g.Count()));
        Add("linq.join", i => Items.Join(Shuffled, item => item.Id, n => n, (item, n) => n).Count());
        Add("linq.distinct", i => Shuffled.Distinct().Count());
        Add("linq.to_dictionary", i => Items.ToDictionary(item => item.Name).Count);
        Add("linq.range", i => Enumerable.Range(0, 1024).Select(n => n * 2).ToArray().Length);
        Add("linq.range_list", i => Enumerable.Range(0, 1024).ToList().Count + Enumerable.Repeat(i, 1024).ToArray().Length);
        Add("linq.select_many", i => Words.SelectMany(word => word).Count(char.IsLetter));
        Add("linq.zip", i => Shuffled.Zip(Shuffled.Skip(1), (a, b) => a - b).Max());
        Add("linq.skip_take", i => Shuffled.Skip(100).Take(500).ToArray().Length);
        Add("linq.concat_reverse", i => Shuffled.Concat(Shuffled).Reverse().ToArray().Length);
        Add("linq.aggregate", i => Shuffled.Aggregate(0L, (sum, n) => sum * 3 + n));
        Add("linq.contains", i => Shuffled.Contains(-1) ? 1 : 0);
        Add("linq.of_type", i => Items.OfType<object>().Cast<Item>().Count());
    }
}

// Searching, ordering, encoding and hashing, on random input of every short length. The digests are what Mono prints;
// an argument multiplies the rounds, for a longer comparison with it.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Text;

static class Program
{
    enum Level : sbyte { Low = -1, High = 1 }

    struct Dense { public short A, B, C; }

    struct Loose { public byte A; public float B; }

    struct Lenient
    {
        public int A;
        public override bool Equals(object other) => true;
        public override int GetHashCode() => 0;
    }

    static readonly Random random = new Random(3);
    static int digest, factor;

    static void Note(params object[] values) => digest = digest * 31 + string.Join("|", values).GetHashCode();

    static object Outcome<T>(Func<T> compute)
    {
        try {
            return compute();
        } catch (Exception e) when (e is OverflowException || e is InvalidOperationException || e is ArgumentException) {
            return e.GetType().Name;
        }
    }

    static void Repeat(string name, int rounds, Action round)
    {
        digest = 0;
        for (int i = 0; i < rounds * factor; i++)
            round();
        Console.WriteLine(name + " " + digest);
    }

    static T[] Some<T>(int limit, Func<T> make) => Enumerable.Range(0, random.Next(limit)).Select(i => make()).ToArray();

    static string Text(int limit)
    {
        const string alphabet = "abAB@`z{ \n\r-é\0";
        int letters = 2 + random.Next(alphabet.Length - 1);
        return new string(Some(limit, () => alphabet[random.Next(letters)]));
    }

    static void TryStrings()
    {
        string text = Text(70), part = Text(5), twin = text.ToUpperInvariant().Insert(random.Next(text.Length + 1), Text(2));
        int start = random.Next(text.Length + 1), count = random.Next(text.Length - start + 2);
        Note(text.Contains(part), text.IndexOf('z', start), text.LastIndexOf('B'), text.IndexOf(part, start, StringComparison.Ordinal),
             Outcome(() => text.IndexOfAny(part.ToCharArray(), start, count)), text.IndexOf(part), text.LastIndexOf(part),
             Outcome(() => text.LastIndexOf(part, start, count)), text.StartsWith(part), text.EndsWith(part), text.ToLower(), twin,
             string.Compare(text, twin, StringComparison.OrdinalIgnoreCase), text.Equals(twin, StringComparison.OrdinalIgnoreCase));
        Note(string.Join("|", text.Split(new[] { 'a', ' ' }, random.Next(6), (StringSplitOptions)random.Next(2))),
             new StringBuilder(part).Append('x', count), ((ICollection<char>)text.ToCharArray()).Contains('z'));
        var reader = new StringReader(text);
        for (string line; (line = reader.ReadLine()) != null;)
            Note(line);
        byte[] bytes = Encoding.UTF8.GetBytes(text);
        Note(BitConverter.ToString(Encoding.ASCII.GetBytes(text)), Encoding.ASCII.GetString(bytes), Encoding.UTF8.GetString(bytes));
    }

    static void TryCollation()
    {
        Func<string> word = () => new string(Some(6, () => "aaAb--' "[random.Next(8)]));
        string stem = word(), a = stem + word(), b = (random.Next(3) == 0 ? stem.ToUpper() : stem) + word();
        Note(string.Compare(a, b), string.Compare(a, b, true));

        int first = new[] { 'A', 'a', 0xC0, 0xE0, 0x400, 0x420, 0x440 }[random.Next(7)], second = random.Next(2) == 0 ? first : 'a';
        string text = new string(Some(30, () => (char)(first + random.Next(32))));
        string part = new string(Some(3, () => (char)(second + random.Next(32))));
        Note(text.IndexOf(part), text.LastIndexOf(part), text.StartsWith(part), text.EndsWith(part));
    }

    static void TryItems<T>(Func<long, T> make)
    {
        T[] items = Some(random.Next(2) == 0 ? 12 : 90, () => make(random.Next(-5, 6) * (1L << random.Next(3) * 30)));
        T[] copy = (T[])items.Clone();
        int start = random.Next(items.Length + 1), count = random.Next(items.Length - start + 2);
        Note(Outcome(() => { Array.Reverse<T>(copy, start, count); return string.Join(",", copy); }),
             Array.IndexOf(items, make(3), start), items.SequenceEqual(copy.ToList()), items.SequenceEqual(copy.Skip(1)));
        var indices = Enumerable.Range(0, items.Length);
        Note(string.Join(",", indices.OrderBy(i => items[i])),
             string.Join(",", indices.OrderByDescending(i => items[i]).ThenBy(i => copy[i]).ThenByDescending(i => "" + i % 3)));
    }

    static void TryNumbers()
    {
        TryItems(n => (byte)n);
        TryItems(n => (Level)n);
        TryItems(n => (short)n);
        TryItems(n => (uint)n);
        TryItems(n => n);
        TryItems(n => n == 1 ? float.NaN : n == 2 ? -0f : n);
        TryItems(n => n == 1 ? double.NaN : n == 2 ? double.NegativeInfinity : n / 3.0);
        Func<short> bit = () => (short)random.Next(2);
        Note(Array.IndexOf(Some(9, () => new Dense { A = bit(), C = bit() }), new Dense { C = 1 }),
             Array.IndexOf(Some(9, () => new Loose { A = (byte)bit(), B = -0f }), new Loose()),
             Array.IndexOf(Some(9, () => new Lenient { A = bit() }), new Lenient()), Array.IndexOf(Some(9, () => bit() == 1), true));
        long[] longs = Some(12, () => (long)random.Next(-99, 99) << random.Next(2) * 56);
        int[] ints = Some(40, () => random.Next(-99, 99) << random.Next(6) / 5 * 24);
        Note(Outcome(ints.Sum), Outcome(ints.Min), Outcome(ints.Max), ints.Contains(7));
        List<double> doubles = Some(6, () => random.Next(-2, 3) / -3.0).ToList();
        Note(Outcome(longs.Sum), Outcome(longs.Min), Outcome(longs.ToList().Max), Outcome(Some(9, random.Next).Average),
             1 / doubles.Sum(), Outcome(() => 1 / doubles.Average()));
    }

    static void TryBytes()
    {
        byte[] bytes = Some(300, () => (byte)random.Next());
        int start = random.Next(bytes.Length);
        Note(Convert.ToBase64String(bytes, start, bytes.Length - start, (Base64FormattingOptions)(random.Next(4) / 3)));
        foreach (var hash in new HashAlgorithm[] { new MD5CryptoServiceProvider(), new SHA1CryptoServiceProvider(), new SHA1Managed(), new SHA256Managed() }) {
            hash.TransformBlock(bytes, 0, start, null, 0);
            hash.TransformFinalBlock(bytes, start, bytes.Length - start);
            Note(BitConverter.ToString(hash.Hash));
        }
    }

    static void TryTables()
    {
        string[] keys = Some(60, () => Text(7));
        IEqualityComparer<string> comparer = random.Next(3) == 0 ? StringComparer.OrdinalIgnoreCase : null;
        var table = new Dictionary<string, int>(comparer);
        var sorted = new SortedSet<int>(Some(20, () => random.Next(40)));
        Func<SortedSet<int>> view = () => sorted.GetViewBetween(random.Next(20), 20 + random.Next(2));
        Note(view().Min, view().Max, view().Count, string.Join(",", view().Reverse()), new SortedSet<int>(view()).Count,
             view().IsSubsetOf(sorted), view().SetEquals(view()));
        view().ExceptWith(new[] { 18, 19 });
        view().IntersectWith(new SortedSet<int> { 12, 15, 16 });
        view().Clear();
        Note(string.Join(",", sorted));
        var set = new HashSet<string>(comparer) { null };
        foreach (string key in keys) {
            if (!table.Remove(new string(key.ToCharArray())))
                table[key] = key.Length;
            Note(set.Add(key) || set.Remove(key), table.ContainsKey(Text(3)));
        }
        Note(string.Join(",", new Dictionary<string, int>(table, comparer)), keys.Count(new HashSet<string>(set, comparer).Contains),
             string.Join(",", keys.Distinct(comparer)), keys.ToLookup(key => key, comparer)[Text(2)].Count());
    }

    static void Main(string[] args)
    {
        factor = args.Length > 0 ? int.Parse(args[0]) : 1;
        Repeat("strings", 500, TryStrings);
        Repeat("collation", 1500, TryCollation);
        Repeat("numbers", 60, TryNumbers);
        Repeat("bytes", 60, TryBytes);
        Repeat("tables", 40, TryTables);
    }
}

// skip-mode: gc-stress x86-gc-stress (it allocates too often)
// expect: strings 1861351761
// expect: collation 617437738
// expect: numbers -894655680
// expect: bytes 1385675768
// expect: tables 1872072302

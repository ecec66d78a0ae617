// Methods and types that .NET has, and .NET Framework lacks.
using System;
using System.Buffers;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Threading;
using System.Threading.Tasks;

string[] words = ["pear", "fig", "apple", "kiwi", "plum"];
Show(words.MaxBy(w => w.Length), words.MinBy(w => w.Length), words.Order(), words.OrderDescending().First());
Show(words.Chunk(2).Select(c => c.Length), words.DistinctBy(w => w.Length), words.CountBy(w => w.Length), words.Index().Last());
Show(words.Zip([1, 2]), words.Take(1..^2), words.ElementAt(^2), words.FirstOrDefault(w => w == "", "none"));
Show(words.ExceptBy([4], w => w.Length), words.IntersectBy([4], w => w.Length), words.AggregateBy(w => w[0], "", (a, w) => a + w));

Show(" a, b ,, ,c ".Split(',', StringSplitOptions.TrimEntries));
Show(" a, ,b , ,c, d".Split(',', 3, StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries));
Show("a\r\nb\rc".ReplaceLineEndings("/"), char.IsAsciiDigit('7'), Convert.ToHexString(Convert.FromHexString("c0fe")));
Show(string.Create(CultureInfo.InvariantCulture, $"{1.5,5}"), Path.Join("a", "/b", "c"), Convert.ToHexStringLower(SHA1.HashData("abc"u8)));
Show("a-b-c".AsSpan().Count('-'), "xyz".AsSpan().IndexOfAny(SearchValues.Create("zy")), "abd".AsSpan().CommonPrefixLength("abc"));
Show(Enum.GetValues<DayOfWeek>()[3], Enum.IsDefined((DayOfWeek)9), TimeSpan.FromSeconds(90), TimeSpan.FromMilliseconds(5).TotalMicroseconds);

var random = new Random(5);
var queue = new PriorityQueue<int, int>(Enumerable.Range(0, 20).Select(i => (i, random.Next(4))));
long order = 0;
for (int i = 0; i < 300; i++) {
    queue.Enqueue(i, random.Next(9));
    if (i % 3 == 0)
        order = order * 31 + queue.Dequeue() + queue.EnqueueDequeue(i, 4);
}
while (queue.TryDequeue(out int item, out _))
    order = order * 31 + item;
int[] deck = [1, 2, 3, 4, 5];
Func<float> draw = Random.Shared.NextSingle;
random.Shuffle(deck);
Show(order, deck, random.NextInt64(-5, 1L << 40), draw() < 1);
deck.AsSpan(1).Sort((a, b) => b - a);
Show(deck, MemoryMarshal.GetArrayDataReference(deck), Unsafe.BitCast<float, int>(1));

var counts = new Dictionary<int, int>();
foreach (string word in words)
    CollectionsMarshal.GetValueRefOrAddDefault(counts, word.Length, out _)++;
Show(counts, Unsafe.IsNullRef(ref CollectionsMarshal.GetValueRefOrNullRef(counts, 9)));
foreach (int length in counts.Keys)
    if (!counts.TryAdd(length, 0) && counts[length]++ > 1)
        counts.Remove(length);
var set = words.ToHashSet();
foreach (string word in set)
    set.Remove(word);
Show(counts, set.Count, Failure(() => { foreach (int length in counts.Keys) counts[length + 9] = 0; }));

var pieces = new List<string>();
foreach (Range piece in "a, ,b, ".AsSpan().Split(", "))
    pieces.Add("a, ,b, "[piece]);
var leap = new DateOnly(2024, 2, 29);
Show(pieces, $"{leap.AddYears(1):O} {leap:R}", leap.DayNumber, leap < DateOnly.Parse("2024-03-01"), Math.Round(-2.78, 1, MidpointRounding.ToZero));
uint sum = 0;
await Parallel.ForEachAsync(Enumerable.Range(0, 50), async (n, token) => { await Task.Yield(); Interlocked.Add(ref sum, (uint)n); });
Func<ReadOnlySpan<char>, int> measure = text => text.Length;
Show(sum, measure("four"), TimeSpan.FromHours(1, 30), new TimeOnly(23, 30).AddHours(1.5), new TimeOnly(1, 0) - new TimeOnly(22, 0));

ulong bits = 0;
for (int i = 0; i < 200; i++) {
    ulong x = (ulong)random.NextInt64() >> i % 65;
    bits = BitOperations.RotateLeft(bits, 7) + Math.BigMul(x, ~bits, out ulong low) + low + BitOperations.RoundUpToPowerOf2((uint)x)
        + (ulong)(BitOperations.PopCount(x) + BitOperations.Log2(x) * 3 + BitOperations.TrailingZeroCount((uint)x) * 5 + BitOperations.LeadingZeroCount((uint)x));
}
Show(bits, Math.Log2(1024), Math.DivRem(17, 5), int.Clamp(9, 0, 4), Math.CopySign(2, -1));

Show(Failure(() => ArgumentNullException.ThrowIfNull(null as object)), Failure(() => ArgumentOutOfRangeException.ThrowIfNegative(-order * order)),
     Failure(() => ArgumentOutOfRangeException.ThrowIfGreaterThan(2, 1)), Failure(() => new MemoryStream(new byte[2]).ReadExactly(new byte[3])),
     Failure(() => ((Random)null!).NextSingle()), Failure(() => throw new UnreachableException()));
var never = new TaskCompletionSource();
Show(await Task.FromResult(3).WaitAsync(TimeSpan.FromMinutes(1)), Failure(() => never.Task.WaitAsync(TimeSpan.Zero).GetAwaiter().GetResult()),
     never.Task.WaitAsync(new CancellationToken(true)).IsCanceled, OperatingSystem.IsLinux(), OperatingSystem.IsWindows());

static void Show(params object?[] values) => Console.WriteLine(string.Join(" | ", values.Select(value =>
    value is System.Collections.IEnumerable items and not string ? string.Join(",", items.Cast<object>()) : value)));

static string Failure(Action action)
{
    try {
        action();
        return "nothing";
    } catch (Exception e) {
        return e.GetType().Name;
    }
}

// expect: apple | fig | apple,fig,kiwi,pear,plum | plum
// expect: 2,2,1 | pear,fig,apple | [4, 3],[3, 1],[5, 1] | (4, plum)
// expect: (pear, 1),(fig, 2) | fig,apple | kiwi | none
// expect: fig,apple | pear | [p, pearplum],[f, fig],[a, apple],[k, kiwi]
// expect: a | b |  |  | c
// expect: a | b | c, d
// expect: a/b/c | True | C0FE
// expect:   1.5 | a/b/c | a9993e364706816aba3e25717850c26c9cd0d89d
// expect: 2 | 1 | 2
// expect: Wednesday | False | 00:01:30 | 5000
// expect: 324111920548300278 | 4,1,2,3,5 | 362720520628 | True
// expect: 4,5,3,2,1 | 4 | 1065353216
// expect: [4, 3],[3, 1],[5, 1] | True
// expect: [12, 0],[3, 2],[5, 2] | 0 | InvalidOperationException
// expect: a,,b, | 2025-02-28 Thu, 29 Feb 2024 | 738944 | True | -2.7
// expect: 1225 | 4 | 01:30:00 | 01:00 | 03:00:00
// expect: 17287833410475614636 | 10 | (3, 2) | 4 | -2
// expect: ArgumentNullException | ArgumentOutOfRangeException | ArgumentOutOfRangeException | EndOfStreamException | NullReferenceException | UnreachableException
// expect: 3 | TimeoutException | True | True | False

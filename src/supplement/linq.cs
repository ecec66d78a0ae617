// LINQ's newer operators.
using System.Collections.Generic;

namespace System.Linq
{
    public static class EnumerableAdditions
    {
        public static IEnumerable<T> Reverse<T>(T[] source) => Enumerable.Reverse(source);
        public static IEnumerable<(int, T)> Index<T>(IEnumerable<T> source) => source.Select((item, index) => (index, item));
        public static IEnumerable<(TA, TB)> Zip<TA, TB>(IEnumerable<TA> a, IEnumerable<TB> b) => a.Zip(b, (x, y) => (x, y));
        public static IEnumerable<(TA, TB, TC)> Zip<TA, TB, TC>(IEnumerable<TA> a, IEnumerable<TB> b, IEnumerable<TC> c) =>
            Zip(a, b).Zip(c, (pair, z) => (pair.Item1, pair.Item2, z));

        public static IOrderedEnumerable<T> Order<T>(IEnumerable<T> source) => source.OrderBy(item => item);
        public static IOrderedEnumerable<T> Order<T>(IEnumerable<T> source, IComparer<T> comparer) => source.OrderBy(item => item, comparer);
        public static IOrderedEnumerable<T> OrderDescending<T>(IEnumerable<T> source) => source.OrderByDescending(item => item);
        public static IOrderedEnumerable<T> OrderDescending<T>(IEnumerable<T> source, IComparer<T> comparer) => source.OrderByDescending(item => item, comparer);

        public static T FirstOrDefault<T>(IEnumerable<T> source, T otherwise) => source.DefaultIfEmpty(otherwise).First();
        public static T FirstOrDefault<T>(IEnumerable<T> source, Func<T, bool> test, T otherwise) => FirstOrDefault(source.Where(test), otherwise);
        public static T LastOrDefault<T>(IEnumerable<T> source, T otherwise) => source.DefaultIfEmpty(otherwise).Last();
        public static T LastOrDefault<T>(IEnumerable<T> source, Func<T, bool> test, T otherwise) => LastOrDefault(source.Where(test), otherwise);
        public static T SingleOrDefault<T>(IEnumerable<T> source, T otherwise) => source.DefaultIfEmpty(otherwise).Single();
        public static T SingleOrDefault<T>(IEnumerable<T> source, Func<T, bool> test, T otherwise) => SingleOrDefault(source.Where(test), otherwise);
        public static T ElementAt<T>(IEnumerable<T> source, Index index) =>
            index.IsFromEnd ? source.Reverse().ElementAt(index.Value - 1) : source.ElementAt(index.Value);

        public static IEnumerable<T> Take<T>(IEnumerable<T> source, Range range)
        {
            int count = 0;
            if (range.Start.IsFromEnd || range.End.IsFromEnd)
                count = (source = source.ToList()).Count();
            foreach (T item in source.Take(range.End.GetOffset(count)).Skip(range.Start.GetOffset(count)))
                yield return item;
        }

        public static bool TryGetNonEnumeratedCount<T>(IEnumerable<T> source, out int count)
        {
            int? known = (source as ICollection<T>)?.Count ?? (source as Collections.ICollection)?.Count;
            count = known ?? 0;
            return known.HasValue;
        }

        public static Dictionary<TKey, TValue> ToDictionary<TKey, TValue>(IEnumerable<KeyValuePair<TKey, TValue>> pairs) =>
            pairs.ToDictionary(pair => pair.Key, pair => pair.Value);
        public static Dictionary<TKey, TValue> ToDictionary<TKey, TValue>(IEnumerable<(TKey, TValue)> pairs) =>
            pairs.ToDictionary(pair => pair.Item1, pair => pair.Item2);

        public static IEnumerable<T[]> Chunk<T>(IEnumerable<T> source, int size)
        {
            ArgumentNullExceptionAdditions.ThrowIfNull(source, nameof(source));
            ArgumentOutOfRangeExceptionAdditions.ThrowIfLessThan(size, 1, nameof(size));
            return Chunks(source, size);
        }

        static IEnumerable<T[]> Chunks<T>(IEnumerable<T> source, int size)
        {
            var chunk = new List<T>();
            foreach (T item in source) {
                chunk.Add(item);
                if (chunk.Count < size)
                    continue;
                yield return chunk.ToArray();
                chunk.Clear();
            }
            if (chunk.Count > 0)
                yield return chunk.ToArray();
        }

        public static T Min<T>(IEnumerable<T> source, IComparer<T> comparer) => Extreme(source, item => item, comparer, -1);
        public static T Max<T>(IEnumerable<T> source, IComparer<T> comparer) => Extreme(source, item => item, comparer, 1);

        // By keys.

        public static T MinBy<T, TKey>(IEnumerable<T> source, Func<T, TKey> key) => Extreme(source, key, null, -1);
        public static T MaxBy<T, TKey>(IEnumerable<T> source, Func<T, TKey> key) => Extreme(source, key, null, 1);
        public static T MinBy<T, TKey>(IEnumerable<T> source, Func<T, TKey> key, IComparer<TKey> comparer) => Extreme(source, key, comparer, -1);
        public static T MaxBy<T, TKey>(IEnumerable<T> source, Func<T, TKey> key, IComparer<TKey> comparer) => Extreme(source, key, comparer, 1);

        // The first item whose key lies furthest in a direction. Null keys are passed over.
        static T Extreme<T, TKey>(IEnumerable<T> source, Func<T, TKey> keyOf, IComparer<TKey> comparer, int direction)
        {
            ArgumentNullExceptionAdditions.ThrowIfNull(source, nameof(source));
            comparer = comparer ?? Comparer<TKey>.Default;
            T best = default(T);
            TKey bestKey = default(TKey);
            bool isEmpty = true;
            foreach (T item in source) {
                TKey key = keyOf(item);
                if (isEmpty || (key != null && (bestKey == null || Math.Sign(comparer.Compare(key, bestKey)) == direction))) {
                    best = item;
                    bestKey = key;
                }
                isEmpty = false;
            }
            return isEmpty && best != null ? throw new InvalidOperationException("Sequence contains no elements") : best;
        }

        public static IEnumerable<T> DistinctBy<T, TKey>(IEnumerable<T> source, Func<T, TKey> key) => DistinctBy(source, key, null);
        public static IEnumerable<T> DistinctBy<T, TKey>(IEnumerable<T> source, Func<T, TKey> key, IEqualityComparer<TKey> comparer) =>
            Sift(source, new TKey[0], comparer, (seen, item) => seen.Add(key(item)));
        public static IEnumerable<T> UnionBy<T, TKey>(IEnumerable<T> first, IEnumerable<T> second, Func<T, TKey> key) => DistinctBy(first.Concat(second), key);
        public static IEnumerable<T> ExceptBy<T, TKey>(IEnumerable<T> source, IEnumerable<TKey> keys, Func<T, TKey> key) =>
            Sift(source, keys, null, (seen, item) => seen.Add(key(item)));
        public static IEnumerable<T> IntersectBy<T, TKey>(IEnumerable<T> source, IEnumerable<TKey> keys, Func<T, TKey> key) =>
            Sift(source, keys, null, (wanted, item) => wanted.Remove(key(item)));

        static IEnumerable<T> Sift<T, TKey>(IEnumerable<T> source, IEnumerable<TKey> keys, IEqualityComparer<TKey> comparer, Func<HashSet<TKey>, T, bool> keeps)
        {
            var set = new HashSet<TKey>(keys, comparer);
            foreach (T item in source)
                if (keeps(set, item))
                    yield return item;
        }

        public static IEnumerable<KeyValuePair<TKey, int>> CountBy<T, TKey>(IEnumerable<T> source, Func<T, TKey> key, IEqualityComparer<TKey> comparer) =>
            AggregateBy(source, key, 0, (count, item) => checked(count + 1), comparer);

        public static IEnumerable<KeyValuePair<TKey, TTotal>> AggregateBy<T, TKey, TTotal>(
            IEnumerable<T> source, Func<T, TKey> keyOf, TTotal seed, Func<TTotal, T, TTotal> add, IEqualityComparer<TKey> comparer)
        {
            var totals = new Dictionary<TKey, TTotal>(comparer);
            foreach (T item in source) {
                TKey key = keyOf(item);
                totals[key] = add(totals.TryGetValue(key, out TTotal total) ? total : seed, item);
            }
            foreach (var pair in totals)
                yield return pair;
        }
    }
}

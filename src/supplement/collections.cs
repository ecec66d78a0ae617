// Collections.
extern alias internals;
using System.Collections.ObjectModel;
using System.Linq;
using System.Runtime.InteropServices;

namespace System.Collections.Generic
{
    public static class ListAdditions<T>
    {
        public static List<T> Slice(List<T> self, int start, int length) => self.GetRange(start, length);

        public static int EnsureCapacity(List<T> self, int capacity)
        {
            ArgumentOutOfRangeExceptionAdditions.ThrowIfNegative(capacity, nameof(capacity));
            if (self.Capacity < capacity)
                self.Capacity = Math.Max(capacity, Math.Max(4, 2 * self.Capacity));
            return self.Capacity;
        }
    }

    // Mono has these methods, but there each of them ends an enumeration. In .NET only adding does.
    public static class DictionaryAdditions<TKey, TValue>
    {
        static ref int VersionOf(Dictionary<TKey, TValue> self) =>
            ref ((internals::System.Collections.Generic.Dictionary<TKey, TValue>)(object)self)._version;

        public static bool Remove(Dictionary<TKey, TValue> self, TKey key) => Remove(self, key, out _);

        public static bool Remove(Dictionary<TKey, TValue> self, TKey key, out TValue value)
        {
            int version = VersionOf(self);
            bool wasThere = self.Remove(key, out value);
            VersionOf(self) = version;
            return wasThere;
        }

        public static bool TryAdd(Dictionary<TKey, TValue> self, TKey key, TValue value)
        {
            int version = VersionOf(self);
            if (self.TryAdd(key, value))
                return true;
            VersionOf(self) = version;
            return false;
        }

        public static void set_Item(Dictionary<TKey, TValue> self, TKey key, TValue value)
        {
            int version = VersionOf(self), count = self.Count;
            self[key] = value;
            if (self.Count == count)
                VersionOf(self) = version;
        }
    }

    public static class HashSetAdditions<T>
    {
        public static bool Remove(HashSet<T> self, T item)
        {
            var inside = (internals::System.Collections.Generic.HashSet<T>)(object)self;
            int version = inside._version;
            bool wasThere = self.Remove(item);
            inside._version = version;
            return wasThere;
        }
    }

    public static class CollectionExtensionsAdditions
    {
        public static ReadOnlyCollection<T> AsReadOnly<T>(IList<T> list) => new ReadOnlyCollection<T>(list);
        public static ReadOnlyDictionary<TKey, TValue> AsReadOnly<TKey, TValue>(IDictionary<TKey, TValue> dictionary) => new ReadOnlyDictionary<TKey, TValue>(dictionary);
        public static void AddRange<T>(List<T> list, ReadOnlySpan<T> items) => list.AddRange(items.ToArray());
        public static void InsertRange<T>(List<T> list, int index, ReadOnlySpan<T> items) => list.InsertRange(index, items.ToArray());
        public static void CopyTo<T>(List<T> list, Span<T> target) => CollectionsMarshal.AsSpan(list).CopyTo(target);
    }

    public sealed class ReferenceEqualityComparer : IEqualityComparer<object>, IEqualityComparer
    {
        public static ReferenceEqualityComparer Instance { get; } = new ReferenceEqualityComparer();

        public new bool Equals(object a, object b) => a == b;
        public int GetHashCode(object item) => Runtime.CompilerServices.RuntimeHelpers.GetHashCode(item);
    }

    // A heap in which each node has four children, as .NET's has, so that equal priorities leave in the same order.
    public class PriorityQueue<TElement, TPriority>
    {
        const int Arity = 4;

        ValueTuple<TElement, TPriority>[] nodes;
        readonly IComparer<TPriority> comparer; // null for the default, which is then called directly

        public PriorityQueue() : this(0, null) { }
        public PriorityQueue(int capacity) : this(capacity, null) { }
        public PriorityQueue(IComparer<TPriority> comparer) : this(0, comparer) { }
        public PriorityQueue(IEnumerable<ValueTuple<TElement, TPriority>> items) : this(items, null) { }
        public PriorityQueue(IEnumerable<ValueTuple<TElement, TPriority>> items, IComparer<TPriority> comparer) : this(0, comparer) { EnqueueRange(items); }

        public PriorityQueue(int capacity, IComparer<TPriority> comparer)
        {
            ArgumentOutOfRangeExceptionAdditions.ThrowIfNegative(capacity, "initialCapacity");
            nodes = new ValueTuple<TElement, TPriority>[capacity];
            this.comparer = comparer;
        }

        public int Count { get; private set; }
        public IComparer<TPriority> Comparer => comparer ?? Comparer<TPriority>.Default;

        public TElement Peek() => Count > 0 ? nodes[0].Item1 : throw new InvalidOperationException("Queue empty.");

        public bool TryPeek(out TElement element, out TPriority priority)
        {
            var first = Count > 0 ? nodes[0] : default(ValueTuple<TElement, TPriority>);
            element = first.Item1;
            priority = first.Item2;
            return Count > 0;
        }

        public int EnsureCapacity(int capacity)
        {
            if (nodes.Length < capacity)
                Array.Resize(ref nodes, Math.Max(capacity, Math.Max(nodes.Length + Arity, 2 * nodes.Length)));
            return nodes.Length;
        }

        public void Enqueue(TElement element, TPriority priority)
        {
            EnsureCapacity(Count + 1);
            int at = Count++;
            for (int parent; at > 0 && Precedes(priority, nodes[parent = (at - 1) / Arity].Item2); at = parent)
                nodes[at] = nodes[parent];
            nodes[at] = ValueTuple.Create(element, priority);
        }

        public void EnqueueRange(IEnumerable<ValueTuple<TElement, TPriority>> items)
        {
            if (Count > 0) {
                foreach (var item in items)
                    Enqueue(item.Item1, item.Item2);
                return;
            }
            nodes = items.ToArray();
            Count = nodes.Length;
            for (int at = Count - 2 >> 2; at >= 0; at--)
                Sink(nodes[at], at);
        }

        public TElement Dequeue()
        {
            TElement first = Peek();
            Sink(nodes[--Count], 0);
            nodes[Count] = default(ValueTuple<TElement, TPriority>);
            return first;
        }

        public bool TryDequeue(out TElement element, out TPriority priority)
        {
            if (!TryPeek(out element, out priority))
                return false;
            Dequeue();
            return true;
        }

        public TElement EnqueueDequeue(TElement element, TPriority priority) =>
            Count > 0 && Precedes(nodes[0].Item2, priority) ? DequeueEnqueue(element, priority) : element;

        public TElement DequeueEnqueue(TElement element, TPriority priority)
        {
            TElement first = Peek();
            Sink(ValueTuple.Create(element, priority), 0);
            return first;
        }

        public void Clear()
        {
            Array.Clear(nodes, 0, Count);
            Count = 0;
        }

        bool Precedes(TPriority a, TPriority b) => (comparer == null ? Comparer<TPriority>.Default.Compare(a, b) : comparer.Compare(a, b)) < 0;

        void Sink(ValueTuple<TElement, TPriority> node, int at)
        {
            for (int least; (least = at * Arity + 1) < Count; at = least) {
                for (int child = least + 1, end = Math.Min(least + Arity, Count); child < end; child++)
                    if (Precedes(nodes[child].Item2, nodes[least].Item2))
                        least = child;
                if (!Precedes(nodes[least].Item2, node.Item2))
                    break;
                nodes[at] = nodes[least];
            }
            nodes[at] = node;
        }
    }
}

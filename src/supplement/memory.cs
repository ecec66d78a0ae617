// Spans, references and the insides of collections.
extern alias internals;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.InteropServices;
using Unsafe = internals::System.Runtime.CompilerServices.Unsafe;

namespace System.Runtime.CompilerServices
{
    public static unsafe class UnsafeAdditions
    {
        public static ref T AsRef<T>(ref T source) => ref source;
        public static ref T NullRef<T>() => ref Unsafe.AsRef<T>(null);
        public static bool IsNullRef<T>(ref T source) => Unsafe.AsPointer(ref source) == null;
        public static void SkipInit<T>(ref T value) { }
        public static ref T Add<T>(ref T source, UIntPtr offset) => ref Unsafe.Add(ref source, (IntPtr)(void*)offset);
        public static ref T AddByteOffset<T>(ref T source, UIntPtr offset) => ref Unsafe.AddByteOffset(ref source, (IntPtr)(void*)offset);
        public static void Write<T>(void* target, T value) => Unsafe.AsRef<T>(target) = value;

        public static TTo BitCast<TFrom, TTo>(TFrom source) =>
            Unsafe.SizeOf<TFrom>() == Unsafe.SizeOf<TTo>() ? Unsafe.As<TFrom, TTo>(ref source) : throw new NotSupportedException();
    }

    public static class RuntimeHelpersAdditions
    {
        // The constants behind each field, copied once.
        static class Constants<T>
        {
            public static readonly Collections.Concurrent.ConcurrentDictionary<IntPtr, T[]> ByField =
                new Collections.Concurrent.ConcurrentDictionary<IntPtr, T[]>();
        }

        public static ReadOnlySpan<T> CreateSpan<T>(RuntimeFieldHandle field)
        {
            if (!Constants<T>.ByField.TryGetValue(field.Value, out T[] items)) {
                items = new T[Marshal.SizeOf(FieldInfo.GetFieldFromHandle(field).FieldType) / Unsafe.SizeOf<T>()];
                RuntimeHelpers.InitializeArray(items, field);
                items = Constants<T>.ByField.GetOrAdd(field.Value, items);
            }
            return items;
        }
    }
}

namespace System.Runtime.InteropServices
{
    public static class MemoryMarshalAdditions
    {
        public static ref T GetArrayDataReference<T>(T[] array) =>
            ref Unsafe.As<byte, T>(ref ((internals::System.Array)(object)array).GetRawSzArrayData());
    }

    public static unsafe class NativeMemory
    {
        [DllImport("libc")]
        static extern void* calloc(UIntPtr count, UIntPtr size);

        [DllImport("libc", EntryPoint = "free")]
        public static extern void Free(void* block);

        public static void* Alloc(UIntPtr size) => AllocZeroed(size);
        public static void* Alloc(UIntPtr count, UIntPtr size) => AllocZeroed(count, size);
        public static void* AllocZeroed(UIntPtr size) => AllocZeroed(size, (UIntPtr)1);

        public static void* AllocZeroed(UIntPtr count, UIntPtr size)
        {
            void* block = calloc(count, size);
            if (block == null)
                throw new OutOfMemoryException();
            return block;
        }
    }

    public static class CollectionsMarshal
    {
        static internals::System.Collections.Generic.List<T> Inside<T>(List<T> list) =>
            (internals::System.Collections.Generic.List<T>)(object)list;

        public static Span<T> AsSpan<T>(List<T> list) => list == null ? default(Span<T>) : new Span<T>(Inside(list)._items, 0, list.Count);

        public static void SetCount<T>(List<T> list, int count)
        {
            ArgumentOutOfRangeExceptionAdditions.ThrowIfNegative(count, nameof(count));
            if (count < list.Count)
                list.RemoveRange(count, list.Count - count);
            ListAdditions<T>.EnsureCapacity(list, count);
            Inside(list)._size = count;
            Inside(list)._version++;
        }

        public static ref TValue GetValueRefOrNullRef<TKey, TValue>(Dictionary<TKey, TValue> dictionary, TKey key)
        {
            var inside = (internals::System.Collections.Generic.Dictionary<TKey, TValue>)(object)dictionary;
            int index = inside.FindEntry(key);
            if (index < 0)
                return ref CompilerServices.UnsafeAdditions.NullRef<TValue>();
            return ref inside._entries[index].value;
        }

        public static ref TValue GetValueRefOrAddDefault<TKey, TValue>(Dictionary<TKey, TValue> dictionary, TKey key, out bool exists)
        {
            exists = !DictionaryAdditions<TKey, TValue>.TryAdd(dictionary, key, default(TValue));
            return ref GetValueRefOrNullRef(dictionary, key);
        }
    }
}

namespace System
{
    public static class SpanAdditions<T>
    {
        public static void Construct(ref Span<T> self, ref T item) => self = MemoryMarshal.CreateSpan(ref item, 1);
    }

    public static class ReadOnlySpanAdditions<T>
    {
        public static void Construct(ref ReadOnlySpan<T> self, ref T item) => self = MemoryMarshal.CreateReadOnlySpan(ref item, 1);

        public static ReadOnlySpan<T> CastUp<TDerived>(ReadOnlySpan<TDerived> items) =>
            MemoryMarshal.CreateReadOnlySpan(ref Unsafe.As<TDerived, T>(ref MemoryMarshal.GetReference(items)), items.Length);
    }

    public static class MemoryExtensionsAdditions
    {
        static int IndexWhere<T>(ReadOnlySpan<T> span, T value, bool isEqual, IEqualityComparer<T> comparer = null)
        {
            for (int i = 0; i < span.Length; i++)
                if ((comparer == null ? EqualityComparer<T>.Default.Equals(span[i], value) : comparer.Equals(span[i], value)) == isEqual)
                    return i;
            return -1;
        }

        public static bool Contains<T>(ReadOnlySpan<T> span, T value) => IndexWhere(span, value, true) >= 0;
        public static bool Contains<T>(ReadOnlySpan<T> span, T value, IEqualityComparer<T> comparer) => IndexWhere(span, value, true, comparer) >= 0;
        public static bool Contains<T>(Span<T> span, T value) => IndexWhere(span, value, true) >= 0;
        public static int IndexOfAnyExcept<T>(ReadOnlySpan<T> span, T value) => IndexWhere(span, value, false);
        public static bool ContainsAnyExcept<T>(ReadOnlySpan<T> span, T value) => IndexWhere(span, value, false) >= 0;
        public static bool ContainsAny<T>(ReadOnlySpan<T> span, T first, T second) => Contains(span, first) || Contains(span, second);
        public static bool StartsWith<T>(ReadOnlySpan<T> span, T value) => !span.IsEmpty && EqualityComparer<T>.Default.Equals(span[0], value);
        public static bool EndsWith<T>(ReadOnlySpan<T> span, T value) => !span.IsEmpty && StartsWith(span.Slice(span.Length - 1), value);
        public static int IndexOfAny<T>(ReadOnlySpan<T> span, Buffers.SearchValues<T> values) => values.IndexIn(span, true);
        public static int IndexOfAnyExcept<T>(ReadOnlySpan<T> span, Buffers.SearchValues<T> values) => values.IndexIn(span, false);
        public static bool ContainsAny<T>(ReadOnlySpan<T> span, Buffers.SearchValues<T> values) => values.IndexIn(span, true) >= 0;
        public static bool ContainsAnyExcept<T>(ReadOnlySpan<T> span, Buffers.SearchValues<T> values) => values.IndexIn(span, false) >= 0;

        public static bool SequenceEqual<T>(ReadOnlySpan<T> span, ReadOnlySpan<T> other, IEqualityComparer<T> comparer) =>
            span.Length == other.Length && CommonPrefixLength(span, other, comparer) == span.Length;

        public static int CommonPrefixLength<T>(ReadOnlySpan<T> span, ReadOnlySpan<T> other) => CommonPrefixLength(span, other, null);

        public static int CommonPrefixLength<T>(ReadOnlySpan<T> span, ReadOnlySpan<T> other, IEqualityComparer<T> comparer)
        {
            comparer = comparer ?? EqualityComparer<T>.Default;
            int length = 0;
            while (length < span.Length && length < other.Length && comparer.Equals(span[length], other[length]))
                length++;
            return length;
        }

        public static int Count<T>(ReadOnlySpan<T> span, T value)
        {
            int count = 0;
            for (int at; (at = IndexWhere(span, value, true)) >= 0; span = span.Slice(at + 1))
                count++;
            return count;
        }

        public static void Replace<T>(Span<T> span, T oldValue, T newValue)
        {
            for (int at; (at = IndexWhere(span, oldValue, true)) >= 0; span = span.Slice(at + 1))
                span[at] = newValue;
        }

        // A plain struct over a copy, since the compiler that builds this lets no ref struct have an interface.
        public struct SpanSplitEnumerator<T> : IDisposable
        {
            internal T[] Text, Separator;
            int next;

            public Range Current { get; private set; }

            public SpanSplitEnumerator<T> GetEnumerator() => this;
            public void Dispose() { }

            public bool MoveNext()
            {
                if (next > Text.Length)
                    return false;
                int end = next;
                while (end < Text.Length && (Separator.Length == 0 || CommonPrefixLength<T>(Text.AsSpan(end), Separator) < Separator.Length))
                    end++;
                Current = new Range(next, end);
                next = end + Math.Max(Separator.Length, 1);
                return true;
            }
        }

        public static SpanSplitEnumerator<T> Split<T>(ReadOnlySpan<T> text, T separator) => Split(text, new ReadOnlySpan<T>(new[] { separator }));
        public static SpanSplitEnumerator<T> Split<T>(ReadOnlySpan<T> text, ReadOnlySpan<T> separator) =>
            new SpanSplitEnumerator<T> { Text = text.ToArray(), Separator = separator.ToArray() };

        public static void Sort<T>(Span<T> span) => Sort(span, (IComparer<T>)null);
        public static void Sort<T>(Span<T> span, Comparison<T> comparison) => Sort(span, Comparer<T>.Create(comparison));

        public static void Sort<T, TComparer>(Span<T> span, TComparer comparer) where TComparer : IComparer<T>
        {
            T[] items = span.ToArray();
            Array.Sort(items, comparer);
            new Span<T>(items).CopyTo(span);
        }
    }
}

namespace System.Buffers
{
    public class SearchValues<T>
    {
        readonly HashSet<T> values;

        internal SearchValues(ReadOnlySpan<T> values) { this.values = new HashSet<T>(values.ToArray()); }

        public bool Contains(T value) => values.Contains(value);

        internal int IndexIn(ReadOnlySpan<T> span, bool isAmong)
        {
            for (int i = 0; i < span.Length; i++)
                if (Contains(span[i]) == isAmong)
                    return i;
            return -1;
        }
    }

    public static class SearchValues
    {
        public static SearchValues<char> Create(ReadOnlySpan<char> values) => new SearchValues<char>(values);
        public static SearchValues<byte> Create(ReadOnlySpan<byte> values) => new SearchValues<byte>(values);
    }
}

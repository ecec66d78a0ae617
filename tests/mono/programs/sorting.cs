// Array.Sort on each kind of number agrees with sorting by a comparison, for short and long vectors.
using System;
using System.Linq;

static class Program
{
    static readonly Random random = new Random(4);

    static void Check<T>(Func<long, T> make) where T : IComparable<T>
    {
        bool agrees = true;
        foreach (int length in new[] { 2, 17, 300 }) {
            var numbers = new T[length + 2];
            for (int i = 0; i < numbers.Length; i++)
                numbers[i] = make(((long)random.Next() << 33 ^ random.Next()) >> random.Next(64));
            var expected = (T[])numbers.Clone();
            Array.Sort(expected, 1, length, System.Collections.Generic.Comparer<T>.Create((a, b) => a.CompareTo(b)));
            Array.Sort(numbers, 1, length);
            for (int i = 0; i < numbers.Length; i++)
                agrees &= numbers[i].CompareTo(expected[i]) == 0;
        }
        Console.WriteLine(typeof(T).Name + " " + agrees);
    }

    static void Main()
    {
        Check(n => (sbyte)n);
        Check(n => (char)n);
        Check(n => (int)n);
        Check(n => (uint)n);
        Check(n => n);
        Check(n => (ulong)n);
        Check(n => n / 7f);
        Check(n => n / 7.0);
        double[] odd = { 1, double.NaN, double.NegativeInfinity, -1, 0 };
        Array.Sort(odd);
        Console.WriteLine(string.Join(" ", odd));
    }
}

// expect: SByte True
// expect: Char True
// expect: Int32 True
// expect: UInt32 True
// expect: Int64 True
// expect: UInt64 True
// expect: Single True
// expect: Double True
// expect: NaN -Infinity -1 0 1

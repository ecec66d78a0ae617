// Each operation of Vector<T>, for each T, is compared lane by lane with the same operation on scalars.
// expect: Byte True
// expect: SByte True
// expect: UInt16 True
// expect: Int16 True
// expect: UInt32 True
// expect: Int32 True
// expect: UInt64 True
// expect: Int64 True
// expect: Single True
// expect: Double True
// expect: 2000 4000 6000 8000
// expect: NullReferenceException IndexOutOfRangeException IndexOutOfRangeException
// expect: ArgumentOutOfRangeException ArgumentException IndexOutOfRangeException OverflowException
using System;
using System.Linq;
using System.Numerics;

class Lanes<T> where T : struct
{
    public Func<T, T, T> Add, Subtract, Multiply;
    public Func<T, T, bool> Less, Equal;
    public Func<double, T> FromDouble;
    static readonly int Count = Vector<T>.Count;
    T[] left, right;
    bool agrees = true;

    // All NaNs count as one.
    void Expect(Vector<T> found, Func<T, T, T> scalar)
    {
        var lanes = new T[Count + 1];
        found.CopyTo(lanes, 1);
        for (int i = 0; i < Count; i++)
            agrees &= lanes[i + 1].Equals(scalar(left[i + 1], right[i])) && lanes[i + 1].Equals(found[i]);
    }

    void ExpectMask(Vector<T> found, Func<T, T, bool> scalar)
    {
        Vector<byte> bytes = Vector.AsVectorByte(found);
        for (int i = 0; i < 16; i++)
            agrees &= bytes[i] == (scalar(left[i * Count / 16 + 1], right[i * Count / 16]) ? 255 : 0);
    }

    void CheckOnce()
    {
        Vector<T> a = new Vector<T>(left, 1), b = new Vector<T>(right);
        Expect(a + b, Add);
        Expect(a - b, Subtract);
        Expect(a * b, Multiply);
        Expect(a * left[0], (x, y) => Multiply(x, left[0]));
        Expect(left[0] * b, (x, y) => Multiply(y, left[0]));
        Expect(new Vector<T>(left[0]), (x, y) => left[0]);
        Expect(a ^ b ^ a, (x, y) => y);
        Expect(Vector.Min(a, b), (x, y) => Less(x, y) ? x : y);
        Expect(Vector.Max(a, b), (x, y) => Less(y, x) ? x : y);
        Expect(Vector.ConditionalSelect(Vector.LessThan(a, b), b, a), (x, y) => Less(x, y) ? y : x);
        ExpectMask(Vector.Equals(a, b), Equal);
        ExpectMask(Vector.LessThan(a, b), Less);
        ExpectMask(Vector.GreaterThanOrEqual(a, b), (x, y) => Less(y, x) || Equal(x, y));
        agrees &= Vector.Dot(a, b).Equals(left.Skip(1).Zip(right, Multiply).Aggregate(default(T), Add));
        agrees &= (a == b) == left.Skip(1).Zip(right, Equal).All(same => same);
        agrees &= (b == new Vector<T>(right)) == right.Zip(right, Equal).All(same => same);
        if (typeof(T) != typeof(float) && typeof(T) != typeof(double))
            return;
        Expect(a / b, (x, y) => FromDouble(Convert.ToDouble(x) / Convert.ToDouble(y)));
        Expect(Vector.SquareRoot(a), (x, y) => FromDouble(Math.Sqrt(Convert.ToDouble(x))));
        Expect(Vector.Abs(a), (x, y) => FromDouble(Math.Abs(Convert.ToDouble(x))));
    }

    public void Check()
    {
        var random = new Random(1);
        var bytes = new byte[16];
        T[] values = new T[16];
        for (int round = 0; round < 20; round++) {
            for (int i = 0; i < values.Length; i += Count) {
                random.NextBytes(bytes);
                Buffer.BlockCopy(bytes, 0, values, i * 16 / Count, 16);
            }
            if (FromDouble != null)
                values[0] = FromDouble(round % 2 == 0 ? double.NaN : 0);
            left = Enumerable.Range(0, Count + 1).Select(i => values[random.Next(4)]).ToArray();
            right = Enumerable.Range(0, Count).Select(i => values[random.Next(4)]).ToArray();
            CheckOnce();
        }
        Console.WriteLine(typeof(T).Name + " " + agrees);
    }
}

class Program
{
    static void Check<T>(Func<T, T, T> add, Func<T, T, T> subtract, Func<T, T, T> multiply, Func<T, T, bool> less,
                         Func<T, T, bool> equal, Func<double, T> fromDouble = null) where T : struct
    {
        new Lanes<T> { Add = add, Subtract = subtract, Multiply = multiply, Less = less, Equal = equal, FromDouble = fromDouble }.Check();
    }

    static string Thrown(params Action[] actions)
    {
        return string.Join(" ", actions.Select(action => {
            try {
                action();
                return "nothing";
            } catch (Exception e) {
                return e.GetType().Name;
            }
        }));
    }

    static object kept;

    // The sum is in a register while the allocator's slow path runs.
    static Vector<int> SumBesideAllocation(int[] step)
    {
        var sum = Vector<int>.Zero;
        for (int i = 0; i < 2000; i++) {
            sum += new Vector<int>(step);
            kept = new long[1000];
        }
        return sum;
    }

    static void Main()
    {
        Check<byte>((a, b) => (byte)(a + b), (a, b) => (byte)(a - b), (a, b) => (byte)(a * b), (a, b) => a < b, (a, b) => a == b);
        Check<sbyte>((a, b) => (sbyte)(a + b), (a, b) => (sbyte)(a - b), (a, b) => (sbyte)(a * b), (a, b) => a < b, (a, b) => a == b);
        Check<ushort>((a, b) => (ushort)(a + b), (a, b) => (ushort)(a - b), (a, b) => (ushort)(a * b), (a, b) => a < b, (a, b) => a == b);
        Check<short>((a, b) => (short)(a + b), (a, b) => (short)(a - b), (a, b) => (short)(a * b), (a, b) => a < b, (a, b) => a == b);
        Check<uint>((a, b) => (uint)(a + b), (a, b) => (uint)(a - b), (a, b) => (uint)(a * b), (a, b) => a < b, (a, b) => a == b);
        Check<int>((a, b) => (int)(a + b), (a, b) => (int)(a - b), (a, b) => (int)(a * b), (a, b) => a < b, (a, b) => a == b);
        Check<ulong>((a, b) => (ulong)(a + b), (a, b) => (ulong)(a - b), (a, b) => (ulong)(a * b), (a, b) => a < b, (a, b) => a == b);
        Check<long>((a, b) => (long)(a + b), (a, b) => (long)(a - b), (a, b) => (long)(a * b), (a, b) => a < b, (a, b) => a == b);
        Check<float>((a, b) => (float)(a + b), (a, b) => (float)(a - b), (a, b) => (float)(a * b), (a, b) => a < b, (a, b) => a == b, x => (float)x);
        Check<double>((a, b) => (double)(a + b), (a, b) => (double)(a - b), (a, b) => (double)(a * b), (a, b) => a < b, (a, b) => a == b, x => (double)x);

        var four = new[] { 1, 2, 3, 4 };
        Vector<int> sum = SumBesideAllocation(four);
        Console.WriteLine("{0} {1} {2} {3}", sum[0], sum[1], sum[2], sum[3]);
        Console.WriteLine(Thrown(() => kept = new Vector<int>(null, 0), () => kept = new Vector<int>(four, 1), () => kept = new Vector<int>(four, -1)));
        Console.WriteLine(Thrown(() => sum.CopyTo(four, 4), () => sum.CopyTo(four, 1), () => kept = sum[4],
                                 () => Vector.Abs(new Vector<int>(int.MinValue))));
    }
}

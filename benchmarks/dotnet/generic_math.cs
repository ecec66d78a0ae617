// Matrices, polynomials and statistics written once over static abstract operators, and used at many number types.
using System.Numerics;

var random = new Random(12);
var samples = Workload.Many(20_000, _ => random.Next(1, 1000));
var checksum = new Checksum();

for (int round = Workload.Rounds(args, 970); round > 0; round--)
{
    checksum.Add(Matrix<long>.From(40, i => samples[i + round % 100]).Power(5).Trace());
    checksum.Add((long)Matrix<double>.From(40, i => samples[i] / 16_000.0).Power(5).Trace());
    checksum.Add(Matrix<Modular>.From(24, i => new Modular((uint)samples[i])).Power(1000 + round).Trace().Value);
    checksum.Add((long)Horner<Complex>([.. samples.Take(5000).Select(x => new Complex(x, 1))], new Complex(0.6, 0.7)).Real);
    checksum.Add((long)Horner<UInt128>([.. samples.Take(5000).Select(UInt128.CreateChecked)], 1_000_003));
    checksum.Add((long)Deviation<int, float>(samples) + (long)Deviation<int, double>(samples));
    checksum.Add(CountCoprime<short>(samples) + CountCoprime<ulong>(samples));
}
Console.WriteLine(checksum);

static T Horner<T>(ReadOnlySpan<T> coefficients, T x) where T : INumberBase<T>
{
    T value = T.Zero;
    foreach (T coefficient in coefficients)
        value = value * x + coefficient;
    return value;
}

static TResult Deviation<T, TResult>(IEnumerable<T> values) where T : INumber<T> where TResult : IFloatingPointIeee754<TResult>
{
    TResult count = TResult.Zero, mean = TResult.Zero, squares = TResult.Zero;
    foreach (T value in values)
    {
        TResult x = TResult.CreateChecked(value), delta = x - mean;
        mean += delta / ++count;
        squares += delta * (x - mean);
    }
    return TResult.Sqrt(squares / count);
}

static int CountCoprime<T>(int[] values) where T : IBinaryInteger<T> =>
    values.Count(value => Gcd(T.CreateSaturating(value), T.CreateTruncating(2310)) == T.One);

static T Gcd<T>(T a, T b) where T : IBinaryInteger<T> => T.IsZero(b) ? a : Gcd(b, a % b);

readonly record struct Modular(uint Value) : IAdditionOperators<Modular, Modular, Modular>, IMultiplyOperators<Modular, Modular, Modular>
{
    const uint Prime = 998_244_353;

    public static Modular operator +(Modular a, Modular b) => new((a.Value + b.Value) % Prime);
    public static Modular operator *(Modular a, Modular b) => new((uint)((ulong)a.Value * b.Value % Prime));
}

sealed class Matrix<T>(int size, T[] cells) where T : struct, IAdditionOperators<T, T, T>, IMultiplyOperators<T, T, T>
{
    public int Size => size;

    public ref T this[int row, int column] => ref cells[row * size + column];

    public static Matrix<T> From(int size, Func<int, T> cell) => new(size, Workload.Many(size * size, cell));

    public static Matrix<T> operator *(Matrix<T> a, Matrix<T> b)
    {
        var product = new Matrix<T>(a.Size, new T[a.Size * a.Size]);
        for (int row = 0; row < a.Size; row++)
            for (int k = 0; k < a.Size; k++)
                for (int column = 0; column < a.Size; column++)
                    product[row, column] += a[row, k] * b[k, column];
        return product;
    }

    public Matrix<T> Power(int exponent) => exponent switch
    {
        1 => this,
        _ when int.IsOddInteger(exponent) => this * Power(exponent - 1),
        _ => (this * this).Power(exponent / 2),
    };

    public T Trace() => Enumerable.Range(0, size).Select(i => this[i, i]).Aggregate((a, b) => a + b);
}

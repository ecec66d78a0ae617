// Code vectorised by hand with Vector256, Avx2 and Vector<T>: nearest neighbours, scanning CSV, comparing video frames,
// blending them, and a fractal. As in a library, each routine has a scalar tail, and x86's instructions are optional.
using System.Numerics;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;
using System.Text;

var random = new Random(15);
// Small whole numbers add up exactly, in any order.
var embeddings = Workload.Many(2000, _ => Workload.Many(388, _ => (float)random.Next(-8, 9)));
byte[] csv = Encoding.UTF8.GetBytes(string.Join('\n', Workload.Many(8000, i => $"{i},{random.Words(3)},{random.Next()},{random.Word()}")));
byte[] before = new byte[640 * 481 + 7], after = new byte[before.Length], blended = new byte[before.Length];
random.NextBytes(before);
random.NextBytes(after);
var separators = new int[csv.Length];
var checksum = new Checksum();

for (int round = Workload.Rounds(args, 14_000); round > 0; round--)
{
    float[] query = embeddings[round % embeddings.Length];
    checksum.Add((long)embeddings.Where(other => other != query).Max(other => Dot(query, other)));
    checksum.Add(separators[round % FindSeparators(csv, separators)]);
    Blend(before, after, (byte)round, blended);
    checksum.Add(Difference(before, blended));
    checksum.Add(MandelbrotRow(round % 200 / 200f, width: 1024));
}
Console.WriteLine(checksum);

static float Dot(ReadOnlySpan<float> a, ReadOnlySpan<float> b)
{
    var sums = Vector256<float>.Zero;
    int i = 0;
    for (; i <= a.Length - Vector256<float>.Count; i += Vector256<float>.Count)
    {
        Vector256<float> x = Vector256.Create(a[i..]), y = Vector256.Create(b[i..]);
        sums = Fma.IsSupported ? Fma.MultiplyAdd(x, y, sums) : x * y + sums;
    }
    float sum = Vector256.Sum(sums);
    for (; i < a.Length; i++)
        sum += a[i] * b[i];
    return sum;
}

static int FindSeparators(ReadOnlySpan<byte> text, Span<int> found)
{
    int count = 0, i = 0;
    for (; Vector256.IsHardwareAccelerated && i <= text.Length - Vector256<byte>.Count; i += Vector256<byte>.Count)
    {
        var block = Vector256.LoadUnsafe(ref MemoryMarshal.GetReference(text), (nuint)i);
        var matches = Vector256.Equals(block, Vector256.Create((byte)',')) | Vector256.Equals(block, Vector256.Create((byte)'\n'));
        for (uint bits = matches.ExtractMostSignificantBits(); bits != 0; bits &= bits - 1)
            found[count++] = i + BitOperations.TrailingZeroCount(bits);
    }
    for (; i < text.Length; i++)
    {
        if (text[i] is (byte)',' or (byte)'\n')
            found[count++] = i;
    }
    return count;
}

static unsafe long Difference(byte[] a, byte[] b)
{
    long sum = 0;
    int i = 0;
    if (Avx2.IsSupported)
    {
        var sums = Vector256<long>.Zero;
        fixed (byte* left = a, right = b)
        {
            for (; i <= a.Length - 32; i += 32)
                sums = Avx2.Add(sums, Avx2.SumAbsoluteDifferences(Avx.LoadVector256(left + i), Avx.LoadVector256(right + i)).AsInt64());
        }
        sum = Vector256.Sum(sums);
    }
    for (; i < a.Length; i++)
        sum += Math.Abs(a[i] - b[i]);
    return sum;
}

static void Blend(byte[] a, byte[] b, byte alpha, byte[] result)
{
    ushort weight = alpha, rest = (ushort)(256 - alpha);
    int i = 0;
    for (; i <= a.Length - Vector<byte>.Count; i += Vector<byte>.Count)
    {
        Vector.Widen(new Vector<byte>(a, i), out var lowA, out var highA);
        Vector.Widen(new Vector<byte>(b, i), out var lowB, out var highB);
        Vector.Narrow((lowA * weight + lowB * rest) >> 8, (highA * weight + highB * rest) >> 8).CopyTo(result, i);
    }
    for (; i < a.Length; i++)
        result[i] = (byte)((a[i] * weight + b[i] * rest) >> 8);
}

static int MandelbrotRow(float y, int width)
{
    var counts = Vector256<int>.Zero;
    for (int column = 0; column < width; column += Vector256<float>.Count)
    {
        var x = (Vector256<float>.Indices + Vector256.Create((float)column)) * (3f / width) - Vector256.Create(2f);
        Vector256<float> real = default, imaginary = default;
        for (int step = 0; step < 200; step++)
        {
            var inside = Vector256.LessThan(real * real + imaginary * imaginary, Vector256.Create(4f)).AsInt32();
            if (inside == Vector256<int>.Zero)
                break;
            counts -= inside;
            (real, imaginary) = (real * real - imaginary * imaginary + x, real * imaginary * 2 + Vector256.Create(y));
        }
    }
    return Vector256.Sum(counts);
}

// Loops that invite unrolling and vectors, at every short length, and with arrays that are and are not the same.
using System;
using System.Linq;

static class Program
{
    static void Check<T>(string name, Func<int, T> make, Func<T, long> bits, Action<T[], T[], int> loop)
    {
        long digest = 0;
        int next = 0;
        for (int length = 1; length < 70; length++)
            for (int overlap = 0; overlap < 2; overlap++)
            {
                T[] a = Array.ConvertAll(new T[length], _ => make(next = next * 1103515245 + 12345)), b = overlap == 1 ? a : a.Reverse().ToArray();
                try
                {
                    loop(a, b, length % 5);
                }
                catch (SystemException)
                {
                    digest++;
                }
                foreach (T item in a)
                    digest = (digest ^ digest >> 31) * 1000003 + bits(item);
            }
        Console.WriteLine($"{name} {digest:x}");
    }

    static void Ints(string name, Action<int[], int[], int> loop) => Check(name, n => n, n => n, loop);
    static void Longs(string name, Action<long[], long[], int> loop) => Check(name, n => (long)n * n * n, n => n, loop);
    static void Bytes(string name, Action<byte[], byte[], int> loop) => Check(name, n => (byte)(n >> 16), n => n, loop);
    static void Shorts(string name, Action<short[], short[], int> loop) => Check(name, n => (short)(n >> 8), n => n, loop);
    static void Floats(string name, Action<float[], float[], int> loop) => Check(name, n => n / 7f, x => BitConverter.DoubleToInt64Bits(x), loop);
    static void Doubles(string name, Action<double[], double[], int> loop) => Check(name, n => n / 7.0, BitConverter.DoubleToInt64Bits, loop);

    static void Main()
    {
        Ints("fill", (a, b, k) => { for (int i = k; i < a.Length; i++) a[i] = k; });
        Ints("index", (a, b, k) => { for (int i = 0; i < a.Length; i++) a[i] += i * 3 - k; });
        Ints("multiply", (a, b, k) => { for (int i = 0; i < a.Length; i++) a[i] = a[i] * b[i] ^ b[i] >> k; });
        Ints("read behind", (a, b, k) => { for (int i = k; i < a.Length; i++) a[i] += b[i - k]; });
        Ints("read ahead", (a, b, k) => { for (int i = 0; i < a.Length; i++) a[i] -= b[i + k]; });
        Ints("write ahead", (a, b, k) => { for (int i = 0; i < a.Length - 3; i++) a[i + 3] = b[i] + 1; });
        Ints("invariant element", (a, b, k) => { for (int i = 0; i < a.Length; i++) a[i] += b[k]; });
        Ints("downwards", (a, b, k) => { for (int i = a.Length - 1; i >= k; i--) a[i] = b[i - k] * 2; });
        Ints("sum", (a, b, k) => { int sum = k; foreach (int n in b) sum += n; a[0] = sum; });
        Ints("wide sum", (a, b, k) => { long sum = 0; foreach (int n in b) sum += n; a[0] = (int)(sum >> 8); });
        Ints("checked sum", (a, b, k) => { for (int i = 0; i < a.Length; i++) a[0] = k = checked(k + (b[i] >> 2)); });
        Ints("prefix sum", (a, b, k) => { for (int i = 0; i < a.Length; i++) a[i] = k += b[i]; });
        Ints("extremes", (a, b, k) => { int low = k, high = k; foreach (int n in b) { low = Math.Min(low, n); if (n > high) high = n; } a[0] = low ^ high; });
        Ints("conditional store", (a, b, k) => { for (int i = 0; i < a.Length; i++) if ((uint)b[i] > (uint)a[i]) a[i] = k; });
        Ints("last values", (a, b, k) => { int i, last = 0; for (i = k; i < a.Length; i++) a[i] = last = b[i] + 1; a[0] = last + i; });
        Ints("search", (a, b, k) => { int i = 0; while (i < b.Length && (b[i] >> 9 & 15) != k) i++; a[0] = i; });
        Ints("histogram", (a, b, k) => { for (int i = 0; i < a.Length; i++) a[b[i] >> 12 & 3]++; });
        Longs("long", (a, b, k) => { for (int i = 0; i < a.Length; i++) a[i] = a[i] * b[i] + (b[i] >> 40) - k; });
        Bytes("byte average", (a, b, k) => { for (int i = 0; i < a.Length; i++) a[i] = (byte)((a[i] + b[i] + k) >> 1); });
        Bytes("byte count", (a, b, k) => { int count = 0; foreach (byte n in b) if (n > 127) count += n; a[0] = (byte)(count >> 5); });
        Shorts("short product", (a, b, k) => { for (int i = 0; i < a.Length; i++) a[i] = (short)(a[i] * b[i] >> 12); });
        Floats("float axpy", (a, b, k) => { for (int i = 0; i < a.Length; i++) a[i] += b[i] * 0.1f / (k + 1); });
        Floats("float sum", (a, b, k) => { float sum = 0; foreach (float x in b) sum += x; a[0] = sum; });
        Doubles("dot", (a, b, k) => { double sum = 0; for (int i = 0; i < a.Length; i++) sum += a[i] * b[i]; a[0] = sum; });
        Doubles("stencil", (a, b, k) => { for (int i = 1; i < a.Length - 1; i++) a[i] = (b[i - 1] + b[i + 1]) * 0.3 + Math.Sqrt(Math.Abs(b[i])); });
    }
}

// expect: fill 2d49a6083ca5ec66
// expect: index f00648f4e9cccdde
// expect: multiply ac3f7a26b668229c
// expect: read behind 1f8829dc1c1f0825
// expect: read ahead 28e4aa1530b8e79c
// expect: write ahead d804854edebd5b48
// expect: invariant element 422be7741685f749
// expect: downwards 982a515aba47a0fd
// expect: sum dcaebd0871beb6d9
// expect: wide sum 62de01f85dcb28f7
// expect: checked sum 29055ee235748264
// expect: prefix sum 5b04c37672a18416
// expect: extremes 4f619407e017968d
// expect: conditional store 7dd169dc312b0429
// expect: last values 68642743e5b3f70b
// expect: search d9cc79d6b79d7660
// expect: histogram 6552629c9e876f24
// expect: long 366bea4230bd08bb
// expect: byte average 6dd5169fc22edd8a
// expect: byte count eb7ad431b9d487ca
// expect: short product ad8b7af9a55a7b2d
// expect: float axpy b44441fc5bf683e2
// expect: float sum e3b347de5f99860d
// expect: dot 1113693ffdde2e0e
// expect: stencil 9de5c25990e9fdbe

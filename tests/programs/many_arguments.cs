// More arguments than there are registers, and more live values too, permuted across calls and loops.
using System;
using System.Runtime.CompilerServices;

delegate string Wide(int turns, int a, double b, long c, float d, string e, byte f, double g, short h, double i, object j, double k, double l, double m, float n, double o, long p);

class Receiver
{
    readonly string name;

    public Receiver(int a, int b, int c, int d, int e, int f, int g, double h) => name = $"{a}{b}{c}{d}{e}{f}{g}{h}";

    public virtual string Show(int turns, int a, double b, long c, float d, string e, byte f, double g, short h, double i, object j, double k, double l, double m, float n, double o, long p) =>
        name + " " + Program.Show(turns, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
}

static class Program
{
    public static string Show(int turns, int a, double b, long c, float d, string e, byte f, double g, short h, double i, object j, double k, double l, double m, float n, double o, long p) =>
        turns == 0 ? string.Join(" ", a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p) : Show(turns - 1, h, o, p, n, (string)j, f, b, (short)a, g, e, i, k, l, d, m, c);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Permute(int turns, long a, long b, long c, long d, long e) => turns == 0 ? a * 10000 + b * 1000 + c * 100 + d * 10 + e : Permute(turns - 1, b, a, d, e, c) + 100000;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static double Clobber(double x) => Math.Sqrt(x * x) + Permute(1, 1, 2, 3, 4, 5) % 2;

    static string Pressure(int rounds)
    {
        long a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10;
        int k = 11, l = 12, m = 13, n = 14, o = 15, p = 16, q = 17, r = 18;
        for (int round = 0; round < rounds; round++)
        {
            long first = a;
            a = b + k; b = c ^ l; c = d - m; d = e * (n | 1); e = f << o; f = g / (p & 15 | 1); g = h % (q & 255 | 1); h = i >> r; i = j; j = first;
            if (round % 3 == 0)
                k += (int)Permute(1, a & 7, b & 7, c & 7, d & 7, e & 7);
            int last = r;
            r = q; q = p + (int)j; p = o ^ round; o = n / (m & 7 | 1); n = m << l; m = l; l = k; k = last;
        }
        return string.Join(" ", a ^ b, c ^ d, e ^ f, g ^ h, i ^ j, k ^ l, m ^ n, o ^ p, q ^ r);
    }

    static long FloatPressure(int rounds)
    {
        double a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10, k = 11, l = 12, m = 13, n = 14;
        float o = 15, p = 16, q = 17, r = 18, s = 19;
        for (int round = 0; round < rounds; round++)
        {
            double first = a;
            a = b; b = c + 1; c = d; d = e - o; e = f; f = g / 2; g = h; h = i + p; i = j; j = k; k = 3 - l; l = m; m = n; n = first;
            if (round % 4 == 1)
                g = Clobber(g) + q;
            float last = s;
            s = r; r = q; q = p; p = o; o = last;
        }
        return BitConverter.DoubleToInt64Bits(a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + j * k + l * m + n * o + p - q + r - s);
    }

    static void Main()
    {
        var receiver = new Receiver(1, 2, 3, 4, 5, 6, 7, 8);
        foreach (Wide call in new Wide[] { Show, receiver.Show, (Wide)Show + receiver.Show })
            Console.WriteLine(call(3, 1, 2, 3, 4, "5", 6, 7, -8, 9, "10", 11, 12, 13, 14, 15, 16));
        Console.WriteLine(Permute(5, 1, 2, 3, 4, 5));
        Console.WriteLine(Pressure(7));
        Console.WriteLine(Pressure(100000));
        Console.WriteLine(FloatPressure(7));
        Console.WriteLine(FloatPressure(100000));
    }
}

// expect: -8 12 16 14 10 6 13 1 15 5 2 7 9 4 11 3
// expect: 12345678 -8 12 16 14 10 6 13 1 15 5 2 7 9 4 11 3
// expect: 12345678 -8 12 16 14 10 6 13 1 15 5 2 7 9 4 11 3
// expect: 521534
// expect: 36937 -28 0 -1 9194061866 -7168617 484 162843850 39120260
// expect: -87959696144566 3344713217023274 -274877906942 -226413492877056 34298237 1150973876 -1097861237 -291540237 512448397
// expect: 4638426141214900224
// expect: 4647348156018794847

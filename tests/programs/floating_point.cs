// Each operation on every pair of edge values, as double and as float. Results are exact to the bit, but for NaN's.
using System;

static class Program
{
    static readonly double[] Values =
    {
        0, -1 / double.PositiveInfinity, 1, -1, 0.1, 0.5, -1.5, 2.5, 3, 16777217, 4503599627370497, 1e-40, 1e38, double.Epsilon,
        double.MaxValue, double.PositiveInfinity, double.NegativeInfinity, double.NaN,
    };

    static int Number(bool condition) => condition ? 1 : 0;

    static long Digest(Func<double, double, double> operation)
    {
        long digest = 0;
        foreach (double a in Values)
            foreach (double b in Values)
            {
                double result = operation(a, b);
                digest = (digest ^ digest >> 29) * 1000003 + (double.IsNaN(result) ? 1 : BitConverter.DoubleToInt64Bits(result));
            }
        return digest;
    }

    static void Check(string name, Func<double, double, double> wide, Func<float, float, double> narrow)
    {
        Console.WriteLine($"{name}: {Digest(wide):x} {Digest((a, b) => narrow((float)a, (float)b)):x}");
    }

    static void Main()
    {
        Check("a + b", (a, b) => a + b, (a, b) => a + b);
        Check("a - b", (a, b) => a - b, (a, b) => a - b);
        Check("a * b", (a, b) => a * b, (a, b) => a * b);
        Check("a / b", (a, b) => a / b, (a, b) => a / b);
        Check("a % b", (a, b) => a % b, (a, b) => a % b);
        Check("-a", (a, b) => -a, (a, b) => -a);
        Check("a + 0", (a, b) => a + 0, (a, b) => a + 0);
        Check("a - 0", (a, b) => a - 0, (a, b) => a - 0);
        Check("0 - a", (a, b) => 0 - a, (a, b) => 0 - a);
        Check("a * 1", (a, b) => a * 1, (a, b) => a * 1);
        Check("a * 0", (a, b) => a * 0, (a, b) => a * 0);
        Check("a * 2", (a, b) => a * 2, (a, b) => a * 2);
        Check("a / 4", (a, b) => a / 4, (a, b) => a / 4);
        Check("a / 10", (a, b) => a / 10, (a, b) => a / 10);
        Check("a - a", (a, b) => a - a, (a, b) => a - a);
        Check("a * b + a", (a, b) => a * b + a, (a, b) => a * b + a);
        Check("(a + b) - b", (a, b) => (a + b) - b, (a, b) => (a + b) - b);
        Check("a == b ? 1 : 0", (a, b) => a == b ? 1 : 0, (a, b) => a == b ? 1 : 0);
        Check("a != b ? 1 : 0", (a, b) => a != b ? 1 : 0, (a, b) => a != b ? 1 : 0);
        Check("a < b ? 1 : 0", (a, b) => a < b ? 1 : 0, (a, b) => a < b ? 1 : 0);
        Check("a <= b ? 1 : 0", (a, b) => a <= b ? 1 : 0, (a, b) => a <= b ? 1 : 0);
        Check("a > b ? 1 : 0", (a, b) => a > b ? 1 : 0, (a, b) => a > b ? 1 : 0);
        Check("a >= b ? 1 : 0", (a, b) => a >= b ? 1 : 0, (a, b) => a >= b ? 1 : 0);
        Check("!(a < b) ? 1 : 0", (a, b) => !(a < b) ? 1 : 0, (a, b) => !(a < b) ? 1 : 0);
        Check("!(a >= b) ? 1 : 0", (a, b) => !(a >= b) ? 1 : 0, (a, b) => !(a >= b) ? 1 : 0);
        Check("Number(a == b)", (a, b) => Number(a == b), (a, b) => Number(a == b));
        Check("Number(a != b)", (a, b) => Number(a != b), (a, b) => Number(a != b));
        Check("Number(a < b)", (a, b) => Number(a < b), (a, b) => Number(a < b));
        Check("Number(a <= b)", (a, b) => Number(a <= b), (a, b) => Number(a <= b));
        Check("Number(a > b)", (a, b) => Number(a > b), (a, b) => Number(a > b));
        Check("Number(a >= b)", (a, b) => Number(a >= b), (a, b) => Number(a >= b));
        Check("Number(a == a)", (a, b) => Number(a == a), (a, b) => Number(a == a));
        Check("a < b ? a : b", (a, b) => a < b ? a : b, (a, b) => a < b ? a : b);
        Check("a > b ? a : b", (a, b) => a > b ? a : b, (a, b) => a > b ? a : b);
        Check("Math.Abs(a)", (a, b) => Math.Abs(a), (a, b) => Math.Abs(a));
        Check("Math.Sqrt(a)", (a, b) => Math.Sqrt(a), (a, b) => Math.Sqrt(a));
        Check("Math.Floor(a)", (a, b) => Math.Floor(a), (a, b) => Math.Floor(a));
        Check("Math.Ceiling(a)", (a, b) => Math.Ceiling(a), (a, b) => Math.Ceiling(a));
        Check("Math.Truncate(a)", (a, b) => Math.Truncate(a), (a, b) => Math.Truncate(a));
        Check("Math.Round(a)", (a, b) => Math.Round(a), (a, b) => Math.Round(a));
        Check("a.CompareTo(b)", (a, b) => a.CompareTo(b), (a, b) => a.CompareTo(b));
        Check("Number(a.Equals(b))", (a, b) => Number(a.Equals(b)), (a, b) => Number(a.Equals(b)));
        Check("(float)a", (a, b) => (float)a, (a, b) => (float)a);
        Check("(double)a * b", (a, b) => (double)a * b, (a, b) => (double)a * b);
    }
}

// expect: a + b: 898769ff7b7605c4 90249674bb6304c2
// expect: a - b: 3e7146b3ae52f688 c72bb060e989e0c7
// expect: a * b: 3e8c55232e6abbfd 9524bd060ac5fcdd
// expect: a / b: d4b75002b2c3728 8ac70f68ffce13a6
// expect: a % b: 719bd8b0428bdc8e d54638dccf769d6
// expect: -a: f59635fd9cf93a31 c05e1f5a9cf37e12
// expect: a + 0: 8a0bde8928f4eae9 d0e0e8808334c13c
// expect: a - 0: 8a0bde8928f4eae9 d0e0e8808334c13c
// expect: 0 - a: 1121f3c543cc734e 925c0657ca2a8a8f
// expect: a * 1: 8a0bde8928f4eae9 d0e0e8808334c13c
// expect: a * 0: 23305549ab349ce1 df2450cc126b98c9
// expect: a * 2: 46af2dccfc51121b f1fd871d9fd8a50b
// expect: a / 4: 41ceb8f6adb8c141 1cd56f9b925c9ca8
// expect: a / 10: abb630f71873be81 a7ec8e4cb4f8648c
// expect: a - a: 2ef7f2230d7c112d f81a66474004f738
// expect: a * b + a: 9b323e734c164eb3 34f8b5dd93d922ce
// expect: (a + b) - b: a2dafc03b2a98c7 4c2388c80167e159
// expect: a == b ? 1 : 0: a8581b965574d4d d316136a369df593
// expect: a != b ? 1 : 0: ac30330f57ab6df 6b3c8829b24922ed
// expect: a < b ? 1 : 0: cc404e48a4586083 8f0a367ae6cc30b4
// expect: a <= b ? 1 : 0: 68e5a599515d042c aad11c84737505fb
// expect: a > b ? 1 : 0: c75865d5d39651b5 2be5f065a3c49368
// expect: a >= b ? 1 : 0: 1efc2af8760ad97d 988305c5493b13cf
// expect: !(a < b) ? 1 : 0: 973068ece1950127 36473afcce4d07db
// expect: !(a >= b) ? 1 : 0: 45dd5f7e06b989fd a81db294948179a4
// expect: Number(a == b): a8581b965574d4d d316136a369df593
// expect: Number(a != b): ac30330f57ab6df 6b3c8829b24922ed
// expect: Number(a < b): cc404e48a4586083 8f0a367ae6cc30b4
// expect: Number(a <= b): 68e5a599515d042c aad11c84737505fb
// expect: Number(a > b): c75865d5d39651b5 2be5f065a3c49368
// expect: Number(a >= b): 1efc2af8760ad97d 988305c5493b13cf
// expect: Number(a == a): 23ffbbab8b3cfc90 23ffbbab8b3cfc90
// expect: a < b ? a : b: 3d4ff1db61970529 c5c099972b40ac6
// expect: a > b ? a : b: 4768e06ebcb34f64 d640a69e3ee951d0
// expect: Math.Abs(a): 2f9247d73e9c92fc d39d5e897d241bf7
// expect: Math.Sqrt(a): bf4bd6f70928db3f c70de1d4c12d53aa
// expect: Math.Floor(a): 373e05e5694f90a2 52b0ab34de421494
// expect: Math.Ceiling(a): c418265036791aab bb5ac21aadb15549
// expect: Math.Truncate(a): 5c72099e760673d8 e4a0952509392a4d
// expect: Math.Round(a): 373e05e5694f90a2 52b0ab34de421494
// expect: a.CompareTo(b): bdb5c46bf03bd007 dc03b9c0c31c1b1d
// expect: Number(a.Equals(b)): 4a7581b965574d4d 1306136a369df593
// expect: (float)a: d0e0e8808334c13c d0e0e8808334c13c
// expect: (double)a * b: 3e8c55232e6abbfd f271c094667a2f6

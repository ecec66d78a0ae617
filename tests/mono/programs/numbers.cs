// Formatting and parsing numbers, and Math.
using System;
using System.Numerics;

static class Program
{
    static void Main()
    {
        Console.WriteLine(string.Join(" ", 0, 7, -7, int.MinValue, uint.MaxValue, long.MinValue, ulong.MaxValue));
        Console.WriteLine("{0:X4} {1:D5} {2:N2} {3:E3} {4,6:F1} {5:P0}", 255, -42, 1234567.891, 12345.678, 2.25, 0.5);
        Console.WriteLine(string.Join(" ", 0.1 + 0.2, 1e15, 1e-5, -0.0, 999999999999999.9, 0.5f, 1f / 3, double.NaN));
        Console.WriteLine("{0:R} {1:R} {2:G17} {3}", double.MaxValue, double.Epsilon, 0.1, double.NegativeInfinity);

        var random = new Random(3);
        int digest = 0;
        for (int i = 0; i < 100; i++) {
            double value = BitConverter.Int64BitsToDouble((long)random.Next() << 32 | (uint)random.Next());
            foreach (char c in value + " " + value.ToString("G17") + (float)random.NextDouble())
                digest = digest * 31 + c;
        }
        Console.WriteLine(digest);

        Console.WriteLine(string.Join(" ", double.Parse("-1.5e3"), int.Parse(" 12 "), decimal.Parse("1.10") * 3, 1m / 3));
        Console.WriteLine(string.Join(" ", Math.Round(double.Parse("2.5")), Math.Round(3.5), Math.Round(1.2345, 2), Math.Floor(-1.5),
                                      Math.Truncate(-1.5), Math.Sqrt(2), Math.Abs(-2.5), Math.Pow(2, 0.5), Math.Log(8, 2),
                                      Math.Atan2(1, 2), Math.IEEERemainder(7, 4), MathF.Sin(1)));
        int small;
        Console.WriteLine(string.Join(" ", int.Parse("007"), int.Parse("2147483647"), int.TryParse("2147483648", out small), int.TryParse("", out small),
                                      long.Parse("999999999999999999"), int.Parse("10", System.Globalization.NumberStyles.HexNumber)));
        Console.WriteLine(new System.Text.StringBuilder(4).Append(10).Append(999).Append(-1).Append(long.MaxValue));
        Console.WriteLine(BigInteger.Pow(3, 100));
    }
}

// expect: 0 7 -7 -2147483648 4294967295 -9223372036854775808 18446744073709551615
// expect: 00FF -00042 1,234,567.89 1.235E+004    2.3 50 %
// expect: 0.3 1E+15 1E-05 0 1E+15 0.5 0.3333333 NaN
// expect: 1.7976931348623157E+308 4.94065645841247E-324 0.10000000000000001 -Infinity
// expect: -1397660465
// expect: -1500 12 3.30 0.3333333333333333333333333333
// expect: 2 4 1.23 -2 -1 1.4142135623731 2.5 1.4142135623731 3 0.463647609000806 -1 0.841471
// expect: 7 2147483647 False False 999999999999999999 16
// expect: 10999-19223372036854775807
// expect: 515377520732011331036461129765621272702107522001

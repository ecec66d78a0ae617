// Class-library code that leans on the compiler's arithmetic: decimals, big integers, dates and formatting.
using System;
using System.Globalization;
using System.Numerics;

static class Program
{
    static void Main()
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        Console.WriteLine($"{1m / 3} {decimal.MaxValue / 7} {123456.789m * -0.001m} {Math.Round(2.345m, 2)} {10.5m % 3} {(long)-7.9m}");
        Console.WriteLine(BigInteger.Pow(3, 150) / BigInteger.Parse("1234567890123456789012345"));
        Console.WriteLine(BigInteger.ModPow(2, 1000003, BigInteger.Pow(10, 30) + 57));
        Console.WriteLine(new DateTime(2000, 2, 28, 23, 0, 0).AddHours(49.5).ToString("yyyy-MM-dd HH:mm ddd"));
        Console.WriteLine($"{TimeSpan.FromSeconds(100000)} {long.MinValue} {ulong.MaxValue:N0} {-1:X} {1234.5678:F2} {1e21:E3} {double.Parse("2.5e-3") * 400}");
        Console.WriteLine(new Guid("00112233-4455-6677-8899-aabbccddeeff").ToByteArray()[3] + " " + Convert.ToBase64String(BitConverter.GetBytes(Math.PI)));
        Console.WriteLine($"{Math.Sin(1):F12} {Math.Exp(2):F12} {Math.Log(10):F12} {Math.Atan2(1, -1):F12} {Math.Pow(2, 0.5):F12} {Math.BigMul(int.MinValue, 3)}");
    }
}

// expect: 0.3333333333333333333333333333 11318308930609191084791992905 -123.456789 2.34 1.5 -7
// expect: 299690675575668928519749763311595753881090469088
// expect: 466121573919933116610292318716
// expect: 2000-03-02 00:30 Thu
// expect: 1.03:46:40 -9223372036854775808 18,446,744,073,709,551,615 FFFFFFFF 1234.57 1.000E+021 1
// expect: 0 GC1EVPshCUA=
// expect: 0.841470984808 7.389056098931 2.302585092994 2.356194490192 1.414213562373 -6442450944

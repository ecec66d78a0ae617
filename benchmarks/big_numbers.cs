// BigInteger: digits of pi by a spigot, factorials, Fibonacci by doubling, exact fractions and probable primes.
using System;
using System.Linq;
using System.Numerics;
using System.Text;

static class Program
{
    static string DigitsOfPi(int count)
    {
        var digits = new StringBuilder();
        BigInteger numerator = 1, accumulator = 0, denominator = 1;
        for (int k = 1; digits.Length < count; k++)
        {
            accumulator = (accumulator + numerator * 2) * (2 * k + 1);
            denominator *= 2 * k + 1;
            numerator *= k;
            if (numerator > accumulator)
                continue;
            BigInteger digit = (numerator * 3 + accumulator) / denominator;
            if (digit != (numerator * 4 + accumulator) / denominator)
                continue;
            digits.Append((int)digit);
            accumulator = (accumulator - denominator * digit) * 10;
            numerator *= 10;
        }
        return digits.ToString();
    }

    static BigInteger Product(int first, int last) =>
        first == last ? first : Product(first, (first + last) / 2) * Product((first + last) / 2 + 1, last);

    static BigInteger Fibonacci(int n)
    {
        BigInteger a = 0, b = 1;
        for (int bit = 30; bit >= 0; bit--)
        {
            BigInteger even = a * (2 * b - a), odd = a * a + b * b;
            bool isSet = (n >> bit & 1) != 0;
            a = isSet ? odd : even;
            b = isSet ? even + odd : odd;
        }
        return a;
    }

    static BigInteger HarmonicDenominator(int terms)
    {
        BigInteger top = 0, bottom = 1;
        for (int k = 1; k <= terms; k++)
        {
            top = top * k + bottom;
            bottom *= k;
            BigInteger common = BigInteger.GreatestCommonDivisor(top, bottom);
            top /= common;
            bottom /= common;
        }
        return bottom;
    }

    static bool IsProbablePrime(BigInteger n) => new[] { 2, 3, 5 }.All(witness => BigInteger.ModPow(witness, n - 1, n).IsOne);

    static void Describe(string name, BigInteger value)
    {
        string digits = value.ToString();
        Console.WriteLine($"{name}: {digits.Length} digits that add up to {digits.Sum(digit => digit - '0')}");
    }

    static void Main(string[] args)
    {
        int size = args.Length > 0 ? int.Parse(args[0]) : 2000;
        Describe("pi", BigInteger.Parse(DigitsOfPi(size)));
        Describe("factorial", Product(1, size * 10));
        Describe("Fibonacci", Fibonacci(size * 150));
        Describe("harmonic", HarmonicDenominator(size));
        BigInteger start = BigInteger.One << size / 4, candidate = start + 1;
        while (!IsProbablePrime(candidate))
            candidate += 2;
        Console.WriteLine($"prime: 2^{size / 4} + {candidate - start}");
    }
}

// arguments: 100
// expect: pi: 100 digits that add up to 471
// expect: factorial: 2568 digits that add up to 10539
// expect: Fibonacci: 3135 digits that add up to 14022
// expect: harmonic: 40 digits that add up to 180
// expect: prime: 2^25 + 35

// Integer arithmetic: a sieve, modular powers, greatest common divisors, Collatz chains and digit sums.
using System;

static class Program
{
    static int CountPrimes(int limit)
    {
        var isComposite = new bool[limit + 1];
        int count = 0;
        for (int n = 2; n <= limit; n++)
        {
            if (isComposite[n])
                continue;
            count++;
            for (long multiple = (long)n * n; multiple <= limit; multiple += n)
                isComposite[multiple] = true;
        }
        return count;
    }

    static long Power(long value, long exponent, long modulus)
    {
        long result = 1;
        for (; exponent > 0; exponent >>= 1, value = value * value % modulus)
            if ((exponent & 1) == 1)
                result = result * value % modulus;
        return result;
    }

    static int Gcd(int a, int b) => b == 0 ? a : Gcd(b, a % b);

    static int CollatzLength(long n)
    {
        int length = 1;
        for (; n != 1; length++)
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        return length;
    }

    static int DigitSum(int n)
    {
        int sum = 0;
        for (; n > 0; n /= 10)
            sum += n % 10;
        return sum;
    }

    static void Main(string[] args)
    {
        int size = args.Length > 0 ? int.Parse(args[0]) : 500000;
        int probablePrimes = 0, coprimes = 0, longestChain = 0, nivenNumbers = 0;
        for (int n = 3; n < size; n++)
        {
            if (Power(2, n - 1, n) == 1)
                probablePrimes++;
            if (Gcd(n, 1234567890) == 1)
                coprimes++;
            longestChain = Math.Max(longestChain, CollatzLength(n));
        }
        for (int n = 1; n < size * 20; n++)
            if (n % DigitSum(n) == 0)
                nivenNumbers++;
        Console.WriteLine($"primes {CountPrimes(size * 40)}, probable {probablePrimes}, coprime {coprimes}");
        Console.WriteLine($"longest chain {longestChain}, Niven numbers {nivenNumbers}");
    }
}

// arguments: 2000
// expect: primes 7837, probable 309, coprime 533
// expect: longest chain 182, Niven numbers 5558

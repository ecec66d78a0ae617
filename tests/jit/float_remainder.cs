// The remainder of floats is exact: it agrees with long division, also where the quotient is nearly whole.
// expect: 0 wrong
using System;

class Program
{
    // Each subtraction is of numbers within a factor of two, and so is exact.
    static double ByLongDivision(double dividend, double divisor)
    {
        double step = divisor;
        while (step * 2 <= dividend)
            step *= 2;
        for (; step >= divisor; step /= 2)
            if (dividend >= step)
                dividend -= step;
        return dividend;
    }

    static void Main()
    {
        var random = new Random(1);
        int wrong = 0;
        for (int i = 0; i < 20000; i++) {
            double divisor = (random.NextDouble() + 0.1) / 3 * Math.Pow(2, i % 7 == 0 ? -1060 : random.Next(-40, 40));
            double multiple = divisor * (1 + Math.Floor(random.NextDouble() * Math.Pow(2, random.Next(60))));
            double dividend = BitConverter.Int64BitsToDouble(BitConverter.DoubleToInt64Bits(multiple) + random.Next(-2, 3));
            long expected = BitConverter.DoubleToInt64Bits(ByLongDivision(dividend, divisor));
            if (BitConverter.DoubleToInt64Bits(dividend % divisor) != expected || BitConverter.DoubleToInt64Bits(-(-dividend % divisor)) != expected)
                wrong++;
        }
        Console.WriteLine(wrong + " wrong");
    }
}

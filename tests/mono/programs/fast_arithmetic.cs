// BigInteger, decimal and numerals, on random values that favour the edges. The digests are what Mono prints; an
// argument multiplies the rounds, for a longer comparison with it.
using System;
using System.Globalization;
using System.Linq;
using System.Numerics;

static class Program
{
    static readonly Random random = new Random(9);
    static int digest, factor;

    static void Note(Func<object> compute)
    {
        string text;
        try {
            object value = compute();
            text = value is decimal ? string.Join(" ", decimal.GetBits((decimal)value))
                 : value is double ? BitConverter.DoubleToInt64Bits((double)value).ToString()
                 : value is BigInteger ? Convert.ToBase64String(((BigInteger)value).ToByteArray()) + value.GetHashCode()
                 : value.ToString();
        } catch (Exception e) when (e is ArithmeticException || e is FormatException || e is ArgumentException) {
            text = e.GetType().Name;
        }
        digest = digest * 31 + text.GetHashCode();
    }

    static void Repeat(string name, int rounds, Action round)
    {
        digest = 0;
        for (int i = 0; i < rounds * factor; i++)
            round();
        Console.WriteLine(name + " " + digest);
    }

    // Runs of zeroes and ones are what provoke carries, and wrong guesses in division.
    static BigInteger Big(int byteLimit)
    {
        var bytes = new byte[1 + random.Next(1 + random.Next(byteLimit))];
        int runLimit = 1 << random.Next(11);
        for (int at = 0; at < bytes.Length;)
            for (int kind = random.Next(3), run = 1 + random.Next(runLimit); run > 0 && at < bytes.Length; run--)
                bytes[at++] = (byte)(kind == 0 ? 0 : kind == 1 ? 255 : random.Next(256));
        return new BigInteger(bytes);
    }

    static void TryBigIntegers(int byteLimit)
    {
        BigInteger a = Big(byteLimit), b = Big(byteLimit), c = Big(9), rest = 0;
        Note(() => a + b);
        Note(() => a - b);
        Note(() => a * b + a * a - b * c);
        Note(() => (a * b - 1) / b + a / c);
        Note(() => a % b + b % c);
        Note(() => BigInteger.DivRem((a << 8 * byteLimit) - 1, a, out rest) ^ rest);
        Note(() => BigInteger.DivRem(a, b, out rest) ^ rest);
        Note(() => BigInteger.GreatestCommonDivisor(a, c));
        Note(() => BigInteger.Pow(c, random.Next(40)) >> random.Next(70));
        Note(() => BigInteger.ModPow(a, BigInteger.Abs(c), Big(40)));
        Note(() => a.ToString());
        Note(() => BigInteger.Parse(b.ToString() + new string('0', random.Next(byteLimit))));
    }

    static decimal Money()
    {
        BigInteger digits = random.Next(4) == 0 ? BigInteger.Pow(10, random.Next(29)) * (1 + random.Next(7)) : Big(random.Next(2) == 0 ? 6 : 40);
        Func<int, int> word = index => (int)(uint)(digits >> 32 * index & uint.MaxValue);
        return new decimal(word(0), word(1), word(2), random.Next(2) == 0, (byte)random.Next(random.Next(2) == 0 ? 4 : 29));
    }

    static void TryDecimals()
    {
        decimal a = Money(), b = Money();
        Note(() => a + b);
        Note(() => a - b);
        Note(() => a - a);
        Note(() => a * b);
        Note(() => a.CompareTo(b) + " " + (a == b) + (a * 1.0m <= a));
        Note(() => Math.Round(a, random.Next(30), (MidpointRounding)random.Next(2)));
    }

    static readonly NumberStyles[] Styles =
        { NumberStyles.Float, NumberStyles.Number, NumberStyles.Integer, NumberStyles.None, NumberStyles.Any };
    static readonly NumberFormatInfo Odd = new NumberFormatInfo { NumberDecimalSeparator = ",", NumberGroupSeparator = ".", NegativeSign = "~" };

    static void TryNumerals()
    {
        string text = string.Concat(Enumerable.Range(0, random.Next(21)).Select(i => "0123456789"[random.Next(2) * random.Next(10)]));
        text = text.Insert(random.Next(text.Length + 1), random.Next(2) == 0 ? "." : "").Insert(0, random.Next(3) == 0 ? "-" : "");
        NumberStyles style = Styles[random.Next(Styles.Length)];
        NumberFormatInfo info = random.Next(8) == 0 ? Odd : NumberFormatInfo.InvariantInfo;
        int whole;
        double real;
        decimal money;
        BigInteger big;
        Note(() => long.Parse(text, style, info));
        Note(() => int.TryParse(text, style, info, out whole) + " " + whole);
        Note(() => double.Parse(text, style, info));
        Note(() => double.TryParse(text, style, info, out real) ? real : -1.0);
        Note(() => decimal.Parse(text, style, info));
        Note(() => decimal.TryParse(text, style, info, out money) ? money : -1m);
        Note(() => BigInteger.TryParse(text, style, info, out big) ? big.ToString(info) : "no");

        double value = random.Next(3) == 0 ? double.Parse("1e" + random.Next(-20, 30)) * (1 - random.Next(9) * 1e-16)
                                           : (random.Next() >> random.Next(31)) / (double)BigInteger.Pow(random.Next(2, 11), random.Next(30)) * (1L << random.Next(60));
        Note(() => $"{value} {value:R} {value:F3} {value:E16} {(float)value} {(ulong)random.Next() << random.Next(34)}");
    }

    static void Main(string[] args)
    {
        factor = args.Length > 0 ? int.Parse(args[0]) : 1;
        Repeat("short", 300, () => TryBigIntegers(40));
        Repeat("long", 25, () => TryBigIntegers(6000));
        Repeat("decimal", 2000, TryDecimals);
        Repeat("numerals", 1000, TryNumerals);
    }
}

// skip-mode: gc-stress x86-gc-stress (it allocates too often)
// expect: short 1692988218
// expect: long 273482745
// expect: decimal 2100107698
// expect: numerals 217284088

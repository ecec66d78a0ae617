using System;
using System.Globalization;
using System.Linq;
using System.Numerics;

static partial class Operations
{
    enum Colour { Red, Green, Blue, Cyan, Magenta, Yellow, Black, White }

    static void AddNumbers()
    {
        AddFormatting();
        AddDecimals();
        AddBigIntegers();
        AddDates();
    }

    static void AddFormatting()
    {
        var random = new Random(1);
        double[] doubles = Enumerable.Range(0, 64).Select(i => random.NextDouble() * 1000).ToArray();
        string[] longTexts = doubles.Select(d => d.ToString("G15")).ToArray(), texts = doubles.Select(d => d.ToString("F2")).ToArray();
        string[] integers = doubles.Select(d => ((int)(d * 100) - 50000).ToString()).ToArray();
        var buffer = new byte[256];
        Add("int.to_string", i => Keep(i.ToString()));
        Add("int.negative", i => Keep((-i).ToString()));
        Add("int.padded", i => Keep(i.ToString("D8")));
        Add("int.hex", i => Keep(((byte)i).ToString("x2")));
        Add("int.grouped", i => Keep((i * 1000L).ToString("N0")));
        Add("int.custom", i => Keep((i & 255).ToString("000")));
        Add("int.binary", i => Keep(Convert.ToString(i, 2)));
        Add("int.parse", i => int.Parse(integers[i & 63]));
        Add("int.parse_fails", i => { int n; return int.TryParse(Word(i), out n) ? n : 0; });
        Add("int.parse_hex", i => int.Parse("7fA3", NumberStyles.HexNumber) + Convert.ToInt32("7fA3", 16));
        Add("double.to_string", i => Keep(doubles[i & 63].ToString()));
        Add("double.round_trip", i => Keep(doubles[i & 63].ToString("R")));
        Add("double.fixed", i => Keep(doubles[i & 63].ToString("F3", CultureInfo.InvariantCulture)));
        Add("double.custom", i => Keep(doubles[i & 63].ToString("0.##")));
        Add("double.parse", i => (long)double.Parse(texts[i & 63], CultureInfo.InvariantCulture));
        Add("double.parse_long", i => (long)double.Parse(longTexts[i & 63]));
        Add("math.round", i => (long)(Math.Round(doubles[i & 63], 2) + Math.Round(doubles[i & 31])));
        Add("math.functions", i => (long)(Math.Sin(doubles[i & 63]) + Math.Log(i + 1) + Math.Pow(doubles[i & 63], 1.5)));
        Add("math.remainder", i => (long)(doubles[i & 63] % 7.5));
        Add("math.convert", i => Convert.ToInt32(doubles[i & 63]));
        Add("random.int", i => random.Next(1000));
        Add("random.double", i => (long)(random.NextDouble() * 9));
        Add("random.bytes", i => { random.NextBytes(buffer); return 1; });
        Add("random.new", i => new Random(i).Next());
        Add("enum.to_string", i => Keep(((Colour)(i & 7)).ToString()));
        Add("enum.format", i => Keep($"{(Colour)(i & 7)}!"));
        Add("enum.parse", i => Keep(Enum.Parse(typeof(Colour), "Magenta")));
        Add("enum.try_parse", i => { Colour c; return Enum.TryParse("Yellow", out c) ? 1 : 0; });
        Add("enum.values", i => Enum.GetValues(typeof(Colour)).Length);
        Add("enum.is_defined", i => Enum.IsDefined(typeof(Colour), i & 15) ? 1 : 0);
        Add("enum.compare", i => ((Colour)(i & 7)).CompareTo(Colour.Cyan) + (((Colour)(i & 7)).Equals(Colour.Red) ? 1 : 0));
        Add("guid.new", i => Guid.NewGuid().GetHashCode());
        Add("guid.text", i => Guid.Parse(new Guid(i, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10).ToString()).GetHashCode());
    }

    static void AddDecimals()
    {
        decimal[] prices = Enumerable.Range(1, 64).Select(i => i * 7919 % 100000 / 100m).ToArray();
        string[] texts = prices.Select(price => price.ToString()).ToArray();
        decimal total = 0, third = 1m / 3;
        Add("decimal.add", i => { total = prices[i & 63] + prices[i & 31] - prices[i & 15]; return 1; });
        Add("decimal.multiply", i => { total = prices[i & 63] * prices[i & 31]; return 1; });
        Add("decimal.multiply_long", i => { total = prices[i & 63] * third + third; return 1; });
        Add("decimal.divide", i => { total = prices[i & 63] / prices[i & 31]; return 1; });
        Add("decimal.compare", i => prices[i & 63] < prices[i & 31] ? 1 : 0);
        Add("decimal.round", i => { total = Math.Round(prices[i & 63] * 1.0825m, 2); return 1; });
        Add("decimal.convert", i => (long)(double)(decimal)(i * 0.25) + (int)prices[i & 63]);
        Add("decimal.to_string", i => Keep(prices[i & 63].ToString()));
        Add("decimal.fixed", i => Keep(prices[i & 63].ToString("N2")));
        Add("decimal.parse", i => { total = decimal.Parse(texts[i & 63]); return 1; });
    }

    static void AddBigIntegers()
    {
        BigInteger big = BigInteger.Pow(3, 6000), half = BigInteger.Pow(7, 1700), small = BigInteger.Pow(11, 30);
        BigInteger huge = BigInteger.Pow(3, 100000), modulus = BigInteger.Pow(2, 521) - 1;
        string digits = big.ToString();
        Add("big.small", i => ((small * i + small) % 1000000007).Sign);
        Add("big.add", i => (big + half - small).Sign);
        Add("big.scale", i => (big * (i | 2)).Sign);
        Add("big.multiply", i => (big * half).Sign);
        Add("big.multiply_huge", i => (huge * (huge + 1)).Sign);
        Add("big.divide", i => (big / half).Sign);
        Add("big.divide_small", i => (big / 10007).Sign);
        Add("big.shift", i => (big << 37 >> 11).Sign);
        Add("big.mod_pow", i => BigInteger.ModPow(small, modulus - 2, modulus).Sign);
        Add("big.gcd", i => BigInteger.GreatestCommonDivisor(big + 1, half + 1).Sign);
        Add("big.to_string", i => Keep(big.ToString()));
        Add("big.parse", i => BigInteger.Parse(digits).Sign);
        Add("complex.multiply", i => (long)(new Complex(i, 1) * new Complex(2, i)).Magnitude);
    }

    static void AddDates()
    {
        var start = new DateTime(2020, 2, 3, 4, 5, 6);
        Add("date.utc_now", i => DateTime.UtcNow.Ticks);
        Add("date.now", i => DateTime.Now.Ticks);
        Add("date.parts", i => { var d = start.AddDays(i & 4095).AddMonths(1); return d.Year + d.Month + d.Day; });
        Add("date.format", i => Keep(start.AddSeconds(i).ToString("yyyy-MM-dd HH:mm:ss")));
        Add("date.round_trip", i => Keep(start.AddSeconds(i).ToString("o")));
        Add("date.parse", i => DateTime.Parse("2021-03-04 05:06:07", CultureInfo.InvariantCulture).Ticks);
        Add("date.parse_exact", i => DateTime.ParseExact("2021-03-04", "yyyy-MM-dd", CultureInfo.InvariantCulture).Ticks);
        Add("date.span", i => Keep(TimeSpan.FromSeconds(i).ToString()));
    }
}

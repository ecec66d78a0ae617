using System;
using System.Globalization;
using System.Linq;
using System.Numerics;

static partial class Program
{
    static readonly NumberStyles[] Styles = {
        NumberStyles.Integer, NumberStyles.Integer, NumberStyles.Number, NumberStyles.Float, NumberStyles.Any, NumberStyles.None,
        NumberStyles.HexNumber, NumberStyles.AllowDecimalPoint, NumberStyles.AllowTrailingSign, (NumberStyles)4096,
    };

    static string AnyNumeral(int digits) =>
        Rarely() ? OneOf(null, "", "-", ".", "-.", "-0", "-0.0", "2147483648", "-2147483648", "9223372036854775808", TextOf("01-+., e\0", 4))
                 : OneOf("", "", "-") + TextOf(OneOf("0123456789", "01", "9"), Below(digits)) + OneOf("", "", "." + TextOf("01234567895", Below(digits)));

    static NumberFormatInfo AnyFormat() => Below(3) > 0 ? null : new NumberFormatInfo {
        NegativeSign = OneOf("-", "-", "1", "", "--"), PositiveSign = OneOf("+", "+", "-", "9"),
        NumberDecimalSeparator = OneOf(".", ".", ",", "0"), NumberGroupSeparator = OneOf(",", ".", "1", "-"), NumberNegativePattern = Below(5),
    };

    static double AnyDouble() =>
        OneOf(BitConverter.Int64BitsToDouble(AnyBits() << Below(12)), AnyBits() / Math.Pow(10, Below(20)), Below(2000) / 8.0, Below(20) - 10,
              OneOf(0.0, -0.0, double.NaN, double.PositiveInfinity, double.Epsilon, double.MaxValue, 1e15, 1e22, 0.1 + 0.2));

    static void Numbers()
    {
        string text = AnyNumeral(OneOf(4, 11, 21)), format = OneOf(null, null, "", "G", "R", "D3", "N2", "E16", "G17", "F0", "F20", "E45", "0.###", "Q");
        var styles = OneOf(Styles);
        NumberFormatInfo info = AnyFormat();
        long whole = AnyBits();
        double real = AnyDouble();
        Given(text, format, styles, info?.NegativeSign, info?.PositiveSign, info?.NumberDecimalSeparator, info?.NumberGroupSeparator, whole, real);
        Ask(() => int.Parse(text, styles, info));
        Ask(() => long.Parse(text, styles, info));
        Ask(() => double.Parse(text, styles, info));
        Ask(() => decimal.Parse(text, styles, info));
        Ask(() => All(int.TryParse(text, styles, info, out int i), i, long.TryParse(text, styles, info, out long l), l));
        Ask(() => All(double.TryParse(text, styles, info, out double d), d, decimal.TryParse(text, styles, info, out decimal m), m));
        Ask(() => All(whole.ToString(format, info), ((int)whole).ToString(format, info), ((uint)whole).ToString(format, info), ((ulong)whole).ToString(format, info)));
        Ask(() => All(real.ToString(format, info), ((float)real).ToString(format, info)));
        var room = new char[Below(12)];
        Ask(() => All(((int)whole).TryFormat(room, out int written, format.AsSpan(), info), written, room));
    }

    static int AnyWord() => OneOf(0, 0, -1, 1, 5, int.MinValue, (int)AnyBits(), (int)AnyBits());
    static decimal AnyDecimal() => new decimal(AnyWord(), Below(2) * AnyWord(), Below(2) * Below(2) * AnyWord(), Below(2) == 0, (byte)Below(OneOf(3, 29)));

    static void Decimals()
    {
        decimal a = AnyDecimal(), b = Rarely() ? OneOf(a, -a) : AnyDecimal();
        int places = Within(28);
        var mode = (MidpointRounding)OneOf(0, 0, 1, 1, 2, -1);
        Given(a, b, places, mode);
        Ask(() => a + b);
        Ask(() => a - b);
        Ask(() => a * b);
        Ask(() => All(a < b, a == b, Math.Sign(a.CompareTo(b)), decimal.Compare(b, a)));
        Ask(() => decimal.Round(a, places, mode));
    }

    static BigInteger AnyBig(int words) => new BigInteger(Several(Below(words), AnyWord).SelectMany(BitConverter.GetBytes).ToArray()) + Below(3) - 1;

    static void BigIntegers()
    {
        BigInteger a = AnyBig(OneOf(3, 6, 20, 150)), b = Rarely() ? OneOf(a, -a, a + 1) : AnyBig(OneOf(2, 3, 6, 80)), small = AnyBig(4);
        string text = AnyNumeral(OneOf(12, 40, 700)), format = OneOf(null, "", "D", "X");
        var styles = OneOf(Styles);
        NumberFormatInfo info = AnyFormat();
        int exponent = Below(12) - 1;
        Func<BigInteger, object> exactly = n => All(Convert.ToBase64String(n.ToByteArray()), n.GetHashCode(), n == n + 0, n.IsPowerOfTwo);
        Given(exactly(a), exactly(b), exactly(small), text, format, styles, exponent);
        Ask(() => new[] { a + b, a - b, a * b, a * a, a << 37, a >> 37, a & b, ~a, BigInteger.GreatestCommonDivisor(a, b) }.Select(exactly));
        Ask(() => new[] { a / b, a % b, BigInteger.DivRem(a, b, out BigInteger rest), rest }.Select(exactly));
        Ask(() => exactly(BigInteger.Pow(small, exponent)));
        Ask(() => exactly(BigInteger.ModPow(a, small, b)));
        Ask(() => a.ToString(format, info));
        Ask(() => exactly(BigInteger.Parse(text, styles, info)));
    }

    static void Vectors()
    {
        AskOfVectors(() => AnyWord());
        AskOfVectors(() => (byte)AnyBits());
        AskOfVectors(() => (short)AnyBits());
        AskOfVectors(() => (uint)AnyWord());
        AskOfVectors(AnyBits);
        AskOfVectors(AnyDouble);
        AskOfVectors(() => (float)AnyDouble());
    }

    static void AskOfVectors<T>(Func<T> make) where T : struct
    {
        T[] items = Rarely() ? null : Several(Vector<T>.Count + 3, make);
        int index = Below(7) - 1;
        Vector<T> a = new Vector<T>(Several(Vector<T>.Count, make)), b = Rarely() ? new Vector<T>(make()) : new Vector<T>(Several(Vector<T>.Count, make));
        // Which NaN an operation gives is left open.
        Func<T, object> number = x => x.Equals(double.NaN) || x.Equals(float.NaN) ? (object)"NaN" : x;
        Func<Vector<T>, object> lanes = v => Enumerable.Range(0, Vector<T>.Count).Select(i => number(v[i]));
        Given(lanes(a), lanes(b), index);
        Ask(() => lanes(new Vector<T>(items, index)));
        Ask(() => { a.CopyTo(items, index); return items; });
        Ask(() => a[index]);
        Ask(() => new[] { a + b, a - b, a * b, a & b, a | b, a ^ b }.Select(lanes));
        Ask(() => new[] { Vector.Min(a, b), Vector.Max(a, b), Vector.Equals(a, b), Vector.LessThan(a, b), Vector.GreaterThan(a, b) }.Select(lanes));
        Ask(() => lanes(a / b));
        Ask(() => lanes(Vector.Abs(a)));
        Ask(() => lanes(Vector.SquareRoot(a)));
        Ask(() => All(a.Equals(b), a.Equals(a), a == b, number(Vector.Dot(a, b))));
    }
}

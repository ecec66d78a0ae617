// Arithmetic. The interfaces of generic math, such as INumber<T>, are not here.
using System.Globalization;
using System.Numerics;

namespace System
{
    public static class MathAdditions
    {
        [Runtime.InteropServices.DllImport("libm.so.6", EntryPoint = "log2")]
        public static extern double Log2(double x);

        [Runtime.InteropServices.DllImport("libm.so.6", EntryPoint = "fma")]
        public static extern double FusedMultiplyAdd(double x, double y, double z);

        [Runtime.InteropServices.DllImport("libm.so.6", EntryPoint = "scalbn")]
        public static extern double ScaleB(double x, int exponent);

        public static double CopySign(double x, double sign) => double.IsNegative(x) == double.IsNegative(sign) ? x : -x;
        public static (double, double) SinCos(double x) => (Math.Sin(x), Math.Cos(x));
        public static (int, int) DivRem(int a, int b) => (a / b, a % b);
        public static (long, long) DivRem(long a, long b) => (a / b, a % b);

        // Mono has these, but knows only the first two modes.
        public static double Round(double x, MidpointRounding mode) => Round(x, 0, mode);

        public static double Round(double x, int digits, MidpointRounding mode)
        {
            const MidpointRounding ToZero = (MidpointRounding)2, Down = (MidpointRounding)3, Up = (MidpointRounding)4;
            if (mode < ToZero || mode > Up || (uint)digits > 15)
                return Math.Round(x, digits, mode);
            double scale = Math.Pow(10, digits);
            return Math.Abs(x) >= 1e16 ? x : (mode == Down || (mode == ToZero && x > 0) ? Math.Floor(x * scale) : Math.Ceiling(x * scale)) / scale;
        }

        public static ulong BigMul(ulong a, ulong b, out ulong low)
        {
            ulong middle = (a >> 32) * (uint)b + ((ulong)(uint)a * (uint)b >> 32);
            low = a * b;
            return (a >> 32) * (b >> 32) + (middle >> 32) + ((uint)a * (b >> 32) + (uint)middle >> 32);
        }
    }

    public static class Int32Additions
    {
        public static int Abs(int x) => Math.Abs(x);
        public static int Sign(int x) => Math.Sign(x);
        public static int Min(int a, int b) => Math.Min(a, b);
        public static int Max(int a, int b) => Math.Max(a, b);
        public static int Clamp(int x, int low, int high) => Math.Clamp(x, low, high);
        public static bool IsEvenInteger(int x) => (x & 1) == 0;
        public static bool IsOddInteger(int x) => (x & 1) != 0;
        public static bool IsPow2(int x) => BitOperations.IsPow2(x);
        public static int PopCount(int x) => BitOperations.PopCount((uint)x);
        public static int Parse(ReadOnlySpan<char> text, IFormatProvider provider) => int.Parse(text, NumberStyles.Integer, provider);
        public static bool TryParse(string text, IFormatProvider provider, out int x) => int.TryParse(text, NumberStyles.Integer, provider, out x);
    }

    public static class Int64Additions
    {
        public static long Abs(long x) => Math.Abs(x);
        public static int Sign(long x) => Math.Sign(x);
        public static long Min(long a, long b) => Math.Min(a, b);
        public static long Max(long a, long b) => Math.Max(a, b);
        public static long Clamp(long x, long low, long high) => Math.Clamp(x, low, high);
        public static bool IsEvenInteger(long x) => (x & 1) == 0;
        public static bool IsOddInteger(long x) => (x & 1) != 0;
        public static bool IsPow2(long x) => BitOperations.IsPow2(x);
        public static long PopCount(long x) => BitOperations.PopCount((ulong)x);
        public static long Parse(ReadOnlySpan<char> text, IFormatProvider provider) => long.Parse(text, NumberStyles.Integer, provider);
        public static bool TryParse(string text, IFormatProvider provider, out long x) => long.TryParse(text, NumberStyles.Integer, provider, out x);
    }

    public static class DoubleAdditions
    {
        const NumberStyles Usual = NumberStyles.Float | NumberStyles.AllowThousands;

        public static double Abs(double x) => Math.Abs(x);
        public static double Sqrt(double x) => Math.Sqrt(x);
        public static double Pow(double x, double y) => Math.Pow(x, y);
        public static double Floor(double x) => Math.Floor(x);
        public static double Ceiling(double x) => Math.Ceiling(x);
        public static double Round(double x) => Math.Round(x);
        public static double Round(double x, int digits) => Math.Round(x, digits);
        public static double Min(double a, double b) => Math.Min(a, b);
        public static double Max(double a, double b) => Math.Max(a, b);
        public static double Clamp(double x, double low, double high) => Math.Clamp(x, low, high);
        public static double Parse(ReadOnlySpan<char> text, IFormatProvider provider) => double.Parse(text, Usual, provider);
        public static bool TryParse(string text, IFormatProvider provider, out double x) => double.TryParse(text, Usual, provider, out x);
    }

    public static class SingleAdditions
    {
        public static float Abs(float x) => Math.Abs(x);
        public static float Sqrt(float x) => MathF.Sqrt(x);
        public static float Min(float a, float b) => Math.Min(a, b);
        public static float Max(float a, float b) => Math.Max(a, b);
        public static float Clamp(float x, float low, float high) => Math.Clamp(x, low, high);
    }

    public static class DecimalAdditions
    {
        public static bool TryParse(string text, IFormatProvider provider, out decimal x) => decimal.TryParse(text, NumberStyles.Number, provider, out x);
    }

    public static class BitConverterAdditions
    {
        public static ulong DoubleToUInt64Bits(double x) => (ulong)BitConverter.DoubleToInt64Bits(x);
        public static double UInt64BitsToDouble(ulong bits) => BitConverter.Int64BitsToDouble((long)bits);
        public static uint SingleToUInt32Bits(float x) => (uint)BitConverter.SingleToInt32Bits(x);
        public static float UInt32BitsToSingle(uint bits) => BitConverter.Int32BitsToSingle((int)bits);
    }
}

namespace System.Numerics
{
    public static class BitOperations
    {
        public static int PopCount(ulong x)
        {
            x -= x >> 1 & 0x5555555555555555;
            x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
            return (int)((x + (x >> 4) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
        }

        // Sets every bit below the highest.
        static ulong Smear(ulong x)
        {
            for (int shift = 1; shift < 64; shift *= 2)
                x |= x >> shift;
            return x;
        }

        public static int PopCount(uint x) => PopCount((ulong)x);
        public static int LeadingZeroCount(ulong x) => PopCount(~Smear(x));
        public static int LeadingZeroCount(uint x) => LeadingZeroCount((ulong)x) - 32;
        public static int TrailingZeroCount(ulong x) => PopCount(~x & x - 1);
        public static int TrailingZeroCount(uint x) => PopCount(~x & x - 1);
        public static int TrailingZeroCount(long x) => TrailingZeroCount((ulong)x);
        public static int TrailingZeroCount(int x) => TrailingZeroCount((uint)x);
        public static int Log2(ulong x) => 63 - LeadingZeroCount(x | 1);
        public static int Log2(uint x) => Log2((ulong)x);
        public static bool IsPow2(ulong x) => x != 0 && (x & x - 1) == 0;
        public static bool IsPow2(uint x) => IsPow2((ulong)x);
        public static bool IsPow2(long x) => x > 0 && IsPow2((ulong)x);
        public static bool IsPow2(int x) => IsPow2((long)x);
        public static ulong RoundUpToPowerOf2(ulong x) => Smear(x - 1) + 1;
        public static uint RoundUpToPowerOf2(uint x) => (uint)RoundUpToPowerOf2((ulong)x);
        public static ulong RotateLeft(ulong x, int count) => x << count | x >> -count;
        public static uint RotateLeft(uint x, int count) => x << count | x >> -count;
        public static ulong RotateRight(ulong x, int count) => RotateLeft(x, -count);
        public static uint RotateRight(uint x, int count) => RotateLeft(x, -count);
    }
}

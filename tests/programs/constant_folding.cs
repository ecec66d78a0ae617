// Once these helpers are inlined their operands are constants, and the compiler must compute what the machine would.
using System;

static class Program
{
    static int Add(int a, int b) => a + b;
    static int Divide(int a, int b) => a / b;
    static long Remainder(long a, long b) => a % b;
    static uint Divide(uint a, uint b) => a / b;
    static int ShiftLeft(int a, int count) => a << count;
    static long ShiftRight(long a, int count) => a >> count;
    static uint ShiftRight(uint a, int count) => a >> count;
    static int CheckedAdd(int a, int b) => checked(a + b);
    static ulong CheckedMultiply(ulong a, ulong b) => checked(a * b);
    static uint CheckedSubtract(uint a, uint b) => checked(a - b);
    static byte CheckedByte(int a) => checked((byte)a);
    static int CheckedInt(double a) => checked((int)a);
    static long Widen(uint a) => a;
    static sbyte Narrow(long a) => (sbyte)a;
    static double ToDouble(ulong a) => a;
    static float Sum(float a, float b) => a + b;
    static bool Below(uint a, uint b) => a < b;
    static bool Less(double a, double b) => a < b;
    static bool AtLeast(double a, double b) => a >= b;
    static double Negate(double a) => -a;
    static int Element(int length, int index) => (new int[length])[index];
    static char Letter(string text, int index) => text[index];

    static void Show(Func<object> compute)
    {
        try
        {
            Console.WriteLine(compute());
        }
        catch (Exception e)
        {
            Console.WriteLine(e.GetType().Name);
        }
    }

    static void Main()
    {
        Show(() => (long)Add(int.MaxValue, 1));
        Show(() => Divide(-7, 2));
        Show(() => Divide(1, 0));
        Show(() => Divide(int.MinValue, -1));
        Show(() => Remainder(-7, 4));
        Show(() => Remainder(long.MinValue, -1));
        Show(() => Divide(uint.MaxValue, 2u));
        Show(() => ShiftLeft(3, 63));
        Show(() => ShiftRight(long.MinValue, -1));
        Show(() => ShiftRight(uint.MaxValue, 36));
        Show(() => CheckedAdd(int.MaxValue, -1));
        Show(() => CheckedAdd(int.MaxValue, 1));
        Show(() => CheckedMultiply(uint.MaxValue, 0x100000001));
        Show(() => CheckedMultiply(1UL << 32, 1UL << 32));
        Show(() => CheckedSubtract(1, 2));
        Show(() => CheckedByte(255));
        Show(() => CheckedByte(-1));
        Show(() => CheckedInt(-2147483648.5));
        Show(() => CheckedInt(double.NaN));
        Show(() => Widen(uint.MaxValue));
        Show(() => (int)Narrow(0x1234567880));
        Show(() => ToDouble(ulong.MaxValue) == 18446744073709551616.0);
        Show(() => (long)Sum(16777216, 1));
        Show(() => Below(1, uint.MaxValue));
        Show(() => Less(double.NaN, 1) || AtLeast(double.NaN, 1));
        Show(() => 1 / Negate(0) < 0);
        Show(() => Element(3, 2));
        Show(() => Element(3, 3));
        Show(() => Element(-1, 0));
        Show(() => Letter("abc", 2));
        Show(() => Letter("abc", -1));
        Show(() => Letter(null, 0));
    }
}

// expect: -2147483648
// expect: -3
// expect: DivideByZeroException
// expect: OverflowException
// expect: -3
// expect: OverflowException
// expect: 2147483647
// expect: -2147483648
// expect: -1
// expect: 268435455
// expect: 2147483646
// expect: OverflowException
// expect: 18446744073709551615
// expect: OverflowException
// expect: OverflowException
// expect: 255
// expect: OverflowException
// expect: -2147483648
// expect: OverflowException
// expect: 4294967295
// expect: -128
// expect: True
// expect: 16777216
// expect: True
// expect: False
// expect: True
// expect: 0
// expect: IndexOutOfRangeException
// expect: OverflowException
// expect: c
// expect: IndexOutOfRangeException
// expect: NullReferenceException

// Values narrower than 32 bits are truncated when stored and extended when loaded, wherever they are kept.
using System;
using System.Runtime.CompilerServices;

enum Tiny : sbyte { Low = -128, High = 127 }
enum Wide : ulong { Top = 1UL << 63 }

struct Packed
{
    public sbyte A;
    public byte B;
    public short C;
    public char D;
    public bool E;

    public override string ToString() => $"{A} {B} {C} {(int)D} {E}";
}

class Holder
{
    public Packed Value;
}

static class Program
{
    static sbyte staticByte;
    static ushort staticShort;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static sbyte Signed(int value) => (sbyte)value;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Sum(sbyte a, byte b, short c, ushort d, char e, bool f, sbyte g, short h, byte i) => a + b + c + d + e + (f ? 1 : 0) + g + h + i;

    static void Fill(ref Packed p, int n)
    {
        p.E = n > 0;
        p.D = (char)n;
        p.C = (short)n;
        p.B = (byte)n;
        p.A = (sbyte)n;
        p.A++;
        p.B += 200;
        p.C >>= 1;
    }

    static void Main()
    {
        var holder = new Holder();
        var array = new Packed[2];
        foreach (int n in new[] { 127, 128, -1, 0x8000, 0x1234FF80 })
        {
            var local = new Packed();
            Fill(ref local, n);
            Fill(ref holder.Value, n);
            Fill(ref array[0], n);
            Console.WriteLine($"{local} | {holder.Value} | {array[0]} | {array[1]}");

            staticByte = (sbyte)n;
            staticShort = (ushort)n;
            var bytes = new[] { (sbyte)n, (sbyte)1 };
            var shorts = new[] { (short)n, (short)1 };
            bytes[0]--;
            Console.WriteLine($"{staticByte + staticShort} {(uint)Signed(n)} {(ulong)bytes[0]} {((byte[])(object)bytes)[0]} {(ushort)shorts[0] + shorts[1]}");
            Console.WriteLine(Sum((sbyte)n, (byte)n, (short)n, (ushort)n, (char)n, n < 0, (sbyte)n, (short)n, (byte)n));
        }

        int steps = 0;
        for (byte b = 250; b != 4; b++)
            steps++;
        for (short s = 32760; s > 0; s += 3)
            steps++;
        Tiny tiny = Tiny.High;
        tiny++;
        Console.WriteLine($"{steps} {tiny} {tiny < Tiny.High} {(Wide)steps < Wide.Top} {(sbyte)(object)tiny}");
    }
}

// expect: -128 71 63 127 True | -128 71 63 127 True | -128 71 63 127 True | 0 0 0 0 False
// expect: 254 127 126 126 128
// expect: 1016
// expect: -127 72 64 128 True | -127 72 64 128 True | -127 72 64 128 True | 0 0 0 0 False
// expect: 0 4294967168 127 127 129
// expect: 512
// expect: 0 199 -1 65535 False | 0 199 -1 65535 False | 0 199 -1 65535 False | 0 0 0 0 False
// expect: 65534 4294967295 18446744073709551614 254 65536
// expect: 131577
// expect: 1 200 -16384 32768 True | 1 200 -16384 32768 True | 1 200 -16384 32768 True | 0 0 0 0 False
// expect: 32768 0 18446744073709551615 255 32769
// expect: 0
// expect: -127 72 -64 65408 True | -127 72 -64 65408 True | -127 72 -64 65408 True | 0 0 0 0 False
// expect: 65280 4294967168 127 127 65409
// expect: 130560
// expect: 13 Low True True -128

// Plain and checked conversions from each kind of integer, at the edges of every width.
using System;

static class Program
{
    static readonly long[] Edges = { 0, 0x80, 0x100, 0x8000, 0x10000, 0x80000000, 0x100000000, long.MinValue };
    static uint digest;
    static int overflows;

    static void Show(Func<object> convert)
    {
        try
        {
            foreach (char c in convert().ToString())
                digest = digest * 31 + c;
        }
        catch (OverflowException)
        {
            digest = digest * 31 + 1;
            overflows++;
        }
    }

    static void From(int value)
    {
        Show(() => $"{(sbyte)value} {(byte)value} {(short)value} {(ushort)value} {(int)value} {(uint)value} {(long)value} {(ulong)value}");
        Show(() => checked((sbyte)value));
        Show(() => checked((byte)value));
        Show(() => checked((short)value));
        Show(() => checked((ushort)value));
        Show(() => checked((uint)value));
        Show(() => checked((long)value));
        Show(() => checked((ulong)value));
        Show(() => BitConverter.DoubleToInt64Bits(value));
        Show(() => BitConverter.DoubleToInt64Bits((float)value));
    }

    static void From(uint value)
    {
        Show(() => $"{(sbyte)value} {(byte)value} {(short)value} {(ushort)value} {(int)value} {(uint)value} {(long)value} {(ulong)value}");
        Show(() => checked((sbyte)value));
        Show(() => checked((byte)value));
        Show(() => checked((short)value));
        Show(() => checked((ushort)value));
        Show(() => checked((int)value));
        Show(() => checked((long)value));
        Show(() => checked((ulong)value));
        Show(() => BitConverter.DoubleToInt64Bits(value));
        Show(() => BitConverter.DoubleToInt64Bits((float)value));
    }

    static void From(long value)
    {
        Show(() => $"{(sbyte)value} {(byte)value} {(short)value} {(ushort)value} {(int)value} {(uint)value} {(long)value} {(ulong)value}");
        Show(() => checked((sbyte)value));
        Show(() => checked((byte)value));
        Show(() => checked((short)value));
        Show(() => checked((ushort)value));
        Show(() => checked((int)value));
        Show(() => checked((uint)value));
        Show(() => checked((ulong)value));
        Show(() => BitConverter.DoubleToInt64Bits(value));
        Show(() => BitConverter.DoubleToInt64Bits((float)value));
    }

    static void From(ulong value)
    {
        Show(() => $"{(sbyte)value} {(byte)value} {(short)value} {(ushort)value} {(int)value} {(uint)value} {(long)value} {(ulong)value}");
        Show(() => checked((sbyte)value));
        Show(() => checked((byte)value));
        Show(() => checked((short)value));
        Show(() => checked((ushort)value));
        Show(() => checked((int)value));
        Show(() => checked((uint)value));
        Show(() => checked((long)value));
        Show(() => BitConverter.DoubleToInt64Bits(value));
        Show(() => BitConverter.DoubleToInt64Bits((float)value));
    }

    static void Check(string name, Action<long> convert)
    {
        foreach (long edge in Edges)
        {
            digest = 0;
            overflows = 0;
            foreach (long value in new[] { edge - 1, edge, -edge, -edge - 1 })
                convert(value);
            Console.WriteLine($"{name} near {edge:x}: {digest:x} {overflows}");
        }
    }

    static void Main()
    {
        Check("int", value => From((int)value));
        Check("uint", value => From((uint)value));
        Check("long", value => From(value));
        Check("ulong", value => From((ulong)value));
    }
}

// expect: int near 0: a452c0e0 8
// expect: int near 80: dbf8cc04 10
// expect: int near 100: e67704d7 13
// expect: int near 8000: b22ffed1 16
// expect: int near 10000: cbb152b 19
// expect: int near 80000000: 58010f5c 20
// expect: int near 100000000: a452c0e0 8
// expect: int near 8000000000000000: a452c0e0 8
// expect: uint near 0: a80b7366 10
// expect: uint near 80: b103c7cd 11
// expect: uint near 100: 54c79a65 13
// expect: uint near 8000: e17f93f1 15
// expect: uint near 10000: ac72e1b1 17
// expect: uint near 80000000: 443b8520 18
// expect: uint near 100000000: a80b7366 10
// expect: uint near 8000000000000000: a80b7366 10
// expect: long near 0: 3f4a07e0 8
// expect: long near 80: 420d026 10
// expect: long near 100: ad583511 13
// expect: long near 8000: d9521e7 16
// expect: long near 10000: 5b7881cd 19
// expect: long near 80000000: 6677cb6b 22
// expect: long near 100000000: 99c72950 25
// expect: long near 8000000000000000: d18e77de 26
// expect: ulong near 0: 67a2a42 14
// expect: ulong near 80: 258e2e3f 15
// expect: ulong near 100: 9ca4c48b 17
// expect: ulong near 8000: 15bc0048 19
// expect: ulong near 10000: a1fa3e44 21
// expect: ulong near 80000000: e0989086 23
// expect: ulong near 100000000: 1b55bbf1 25
// expect: ulong near 8000000000000000: 24c3dcde 26

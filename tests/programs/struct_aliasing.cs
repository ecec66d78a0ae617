// A struct is copied when the IL says so, and not later, however its source and destination overlap.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

struct Triple
{
    public long A, B, C;

    public Triple(long a, long b, long c) { A = a; B = b; C = c; }
    public Triple(ref Triple other) { A = other.C; B = other.A; C = other.B; }

    public long Bump() => ++A;
    public void Reverse() => this = new Triple(C, B, A);
    public override string ToString() => $"{A},{B},{C}";
}

[StructLayout(LayoutKind.Explicit)]
struct Union
{
    [FieldOffset(0)] public long Whole;
    [FieldOffset(0)] public double Real;
    [FieldOffset(0)] public int Low;
    [FieldOffset(4)] public int High;
    [FieldOffset(3)] public short Middle;
}

static class Program
{
    static Triple shared;
    static readonly Triple Fixed = new Triple(1, 2, 3);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Triple Rotated(ref Triple t)
    {
        Triple result;
        result.A = t.B;
        result.B = t.C;
        result.C = t.A;
        return result;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Triple Fail()
    {
        var partial = new Triple(7, 8, 9);
        if (shared.A != 0)
            throw new InvalidOperationException();
        return partial;
    }

    static long ReadAfterChange(Triple copy)
    {
        shared.A += 100;
        return copy.A;
    }

    static string Both(Triple t, long n) => t + " " + n;

    static void AddTwice(ref int a, ref int b)
    {
        a += b;
        a += b;
    }

    static ref long Larger(ref Triple t) => ref (t.A > t.B ? ref t.A : ref t.B);

    static void Main()
    {
        var t = new Triple(1, 2, 3);
        t = Rotated(ref t);
        Console.WriteLine(t);
        t = new Triple(t.B, t.A, t.A + t.B);
        t.Reverse();
        Console.WriteLine(t);
        Console.WriteLine(Both(t, t.Bump()) + " " + t);

        shared = t;
        shared = Rotated(ref shared);
        Console.WriteLine(ReadAfterChange(shared) + " " + shared);
        try
        {
            t = Fail();
        }
        catch (InvalidOperationException)
        {
            Console.WriteLine(t);
        }
        Console.WriteLine(Fixed.Bump() + " " + Fixed);

        Triple x = new Triple(1, 1, 1), y = new Triple(0, 2, 4);
        for (int i = 0; i < 5; i++)
        {
            Triple held = x;
            x = y;
            y = i % 2 == 0 ? held : new Triple(ref held);
            Larger(ref y) += i;
        }
        Console.WriteLine(x + " " + y);

        int n = 3;
        AddTwice(ref n, ref n);
        Console.WriteLine(n + n++ * ++n);

        var union = new Union { Real = 1 };
        union.Middle = -2;
        union.Low++;
        Console.WriteLine($"{union.Whole:x} {union.High:x} {union.Real > 1}");
    }
}

// expect: 2,3,1
// expect: 5,2,3
// expect: 5,2,3 6 6,2,3
// expect: 2 102,3,6
// expect: 6,2,3
// expect: 2 1,2,3
// expect: 2,8,0 1,7,1
// expect: 180
// expect: 3ff000fffe000001 3ff000ff True

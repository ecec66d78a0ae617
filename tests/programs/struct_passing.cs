// Structs of many shapes as arguments and results, by every kind of call, in registers and on the stack.
using System;
using System.Runtime.CompilerServices;

interface IShape
{
    void Fill(int seed);
    string Text { get; }
}

struct Empty : IShape { public void Fill(int n) { } public string Text => "empty"; }
struct OneByte : IShape { sbyte a; public void Fill(int n) { a = (sbyte)-n; } public string Text => $"{a}"; }
struct ThreeBytes : IShape { byte a, b, c; public void Fill(int n) { a = (byte)n; b = 200; c = (byte)~n; } public string Text => $"{a},{b},{c}"; }
struct ThreeShorts : IShape { short a, b, c; public void Fill(int n) { a = (short)n; b = -2; c = (short)-n; } public string Text => $"{a},{b},{c}"; }
struct OneFloat : IShape { float a; public void Fill(int n) { a = n; } public string Text => $"{a}"; }
struct TwoFloats : IShape { float a, b; public void Fill(int n) { a = n; b = -n; } public string Text => $"{a},{b}"; }
struct ThreeFloats : IShape { float a, b, c; public void Fill(int n) { a = n; b = 2; c = -n; } public string Text => $"{a},{b},{c}"; }
struct IntFloat : IShape { int a; float b; public void Fill(int n) { a = -n; b = n; } public string Text => $"{a},{b}"; }
struct ThreeInts : IShape { int a, b, c; public void Fill(int n) { a = -n; b = 2; c = n; } public string Text => $"{a},{b},{c}"; }
struct TwoDoubles : IShape { double a, b; public void Fill(int n) { a = n; b = -n; } public string Text => $"{a},{b}"; }
struct LongDouble : IShape { long a; double b; public void Fill(int n) { a = (long)n << 40; b = n; } public string Text => $"{a},{b}"; }
struct DoubleByte : IShape { double a; byte b; public void Fill(int n) { a = -n; b = (byte)n; } public string Text => $"{a},{b}"; }
struct OneReference : IShape { string a; public void Fill(int n) { a = "s" + n; } public string Text => a; }
struct IntReference : IShape { int a; object b; public void Fill(int n) { a = n; b = -n; } public string Text => $"{a},{b}"; }
struct ThreeDoubles : IShape { double a, b, c; public void Fill(int n) { a = n; b = 2; c = -n; } public string Text => $"{a},{b},{c}"; }

struct Pair<TFirst, TSecond> : IShape where TFirst : IShape where TSecond : IShape
{
    TFirst first;
    TSecond second;

    public void Fill(int n)
    {
        first.Fill(n);
        second.Fill(n + 10);
    }

    public string Text => first.Text + "/" + second.Text;
}

interface IChooser<T>
{
    T Second(T a, T b);
}

class Chooser<T> : IChooser<T>
{
    public T Kept;

    public virtual T Second(T a, T b) => Kept = b;
}

static class Program
{
    static T Make<T>(int seed) where T : struct, IShape
    {
        var value = default(T);
        value.Fill(seed);
        return value;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static T Spoil<T>(T copy) where T : IShape
    {
        copy.Fill(99);
        return copy;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static T Rotate<T>(int turns, T a, double x, T b, long y, T c, T d, float z, T e) => turns == 0 ? (x + y + z == 6 ? a : e) : Rotate(turns - 1, b, x, c, y, d, e, z, a);

    static void Check<T>() where T : struct, IShape
    {
        T one = Make<T>(1), two = Make<T>(2);
        var chooser = new Chooser<T>();
        Func<T, T, T> second = chooser.Second;
        Func<T, T> spoil = Spoil;
        T[] array = { Spoil(one), spoil(two), ((IChooser<T>)chooser).Second(two, one), second(one, two) };
        T rotated = Rotate(8, one, 1, two, 2, Make<T>(3), Make<T>(4), 3, Make<T>(5));
        bool agree = array[0].Text == array[1].Text && array[2].Text == one.Text && chooser.Kept.Text == ((T)(object)array[3]).Text;
        Console.WriteLine($"{one.Text} {two.Text} {rotated.Text} {agree}");
    }

    static void Main()
    {
        Check<Empty>();
        Check<OneByte>();
        Check<ThreeBytes>();
        Check<ThreeShorts>();
        Check<OneFloat>();
        Check<TwoFloats>();
        Check<ThreeFloats>();
        Check<IntFloat>();
        Check<ThreeInts>();
        Check<TwoDoubles>();
        Check<LongDouble>();
        Check<DoubleByte>();
        Check<OneReference>();
        Check<IntReference>();
        Check<ThreeDoubles>();
        Check<Pair<Empty, OneByte>>();
        Check<Pair<ThreeBytes, ThreeShorts>>();
        Check<Pair<TwoFloats, OneReference>>();
        Check<Pair<OneReference, OneReference>>();
        Check<Pair<Pair<IntReference, ThreeBytes>, Pair<ThreeDoubles, OneReference>>>();
    }
}

// expect: empty empty empty True
// expect: -1 -2 -4 True
// expect: 1,200,254 2,200,253 4,200,251 True
// expect: 1,-2,-1 2,-2,-2 4,-2,-4 True
// expect: 1 2 4 True
// expect: 1,-1 2,-2 4,-4 True
// expect: 1,2,-1 2,2,-2 4,2,-4 True
// expect: -1,1 -2,2 -4,4 True
// expect: -1,2,1 -2,2,2 -4,2,4 True
// expect: 1,-1 2,-2 4,-4 True
// expect: 1099511627776,1 2199023255552,2 4398046511104,4 True
// expect: -1,1 -2,2 -4,4 True
// expect: s1 s2 s4 True
// expect: 1,-1 2,-2 4,-4 True
// expect: 1,2,-1 2,2,-2 4,2,-4 True
// expect: empty/-11 empty/-12 empty/-14 True
// expect: 1,200,254/11,-2,-11 2,200,253/12,-2,-12 4,200,251/14,-2,-14 True
// expect: 1,-1/s11 2,-2/s12 4,-4/s14 True
// expect: s1/s11 s2/s12 s4/s14 True
// expect: 1,-1/11,200,244/11,2,-11/s21 2,-2/12,200,243/12,2,-12/s22 4,-4/14,200,241/14,2,-14/s24 True

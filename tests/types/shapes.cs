// The types that loading.c inspects, and damages.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

struct Mixed { byte tag; long number; short code; object item; }

[StructLayout(LayoutKind.Auto)]
struct Reordered { byte tag; long number; short code; object item; }

[StructLayout(LayoutKind.Sequential, Pack = 1)]
struct Packed { byte tag; long number; short code; }

[StructLayout(LayoutKind.Sequential, Size = 40)]
struct Sized { int number; }

[StructLayout(LayoutKind.Explicit)]
struct Union { [FieldOffset(0)] object item; [FieldOffset(0)] string text; [FieldOffset(8)] double real; [FieldOffset(8)] long bits; }

struct Empty { }

class Base { byte tag; public virtual int Size() => tag; }
class Derived : Base { object item; int number; short code; byte flag; public override int Size() => number; }

class Chain<T> : IComparable<Chain<T>>
{
    Chain<Chain<T>> deeper;
    KeyValuePair<T, Mixed> pair;
    static Chain<T[]> wider;
    [ThreadStatic] static T own;

    public int CompareTo(Chain<T> other) => 0;
    public virtual U Convert<U>(Func<T, U> convert) where U : IComparable<U> => convert(pair.Key);

    public class Link { public enum Kind : short { Weak, Strong } }
}

static class Shapes
{
    static int Sum(__arglist) => 0;

    static int Main()
    {
        var grid = new Mixed[2, 3];
        try {
            return new Chain<string>().Convert(text => grid.Length) + Sum(__arglist(1, "two")) + new[] { 1, 2, 3, 4 }[1];
        } catch (NullReferenceException) {
            return new List<Derived> { new Derived() }[0].Size();
        }
    }
}

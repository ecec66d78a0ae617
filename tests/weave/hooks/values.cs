// Hooks see arguments and results of every kind. They are private here, and use methods that are themselves woven.
// arguments: -x Program::Main --before Program/Hooks::Before --after Program/Hooks::After
using System;
using System.Collections.Generic;

struct Point
{
    public int X;
    public override string ToString() { return "<" + X + ">"; }
    public Point Moved(int by) { X += by; return this; }
}

ref struct OnStack { public int Value; }

class Cell<T>
{
    public T Value;
    public ref T Place() { return ref Value; }
    public KeyValuePair<T, U> With<U>(U other) { return new KeyValuePair<T, U>(Value, other); }
}

static unsafe class Program
{
    static class Hooks
    {
        static void Before(string name, object[] arguments)
        {
            Console.WriteLine("{0}({1})", name, string.Join(", ", Array.ConvertAll(arguments, Show)));
        }

        static void After(string name, object result) { Console.WriteLine("  = " + Show(result)); }
        static string Show(object value) { return value == null ? "null" : value + ":" + value.GetType().Name; }
    }

    static long Scalars(bool a, char b, byte c, DayOfWeek d, int? e, int? f) { return 1L << 40; }
    static void References(ref int a, ref string b, out Point c) { a++; c = new Point(); }
    static int* Pointer(int* p) { return p + 1; }
    static OnStack Unboxable(OnStack s, Span<int> span, int n) { return s; }
    static int Fails(int n) { throw new InvalidOperationException(); }

    static void Main()
    {
        // expect: Program::Scalars(True:Boolean, x:Char, 200:Byte, Friday:DayOfWeek, 5:Int32, null)
        // expect:   = 1099511627776:Int64
        Scalars(true, 'x', 200, DayOfWeek.Friday, 5, null);
        // expect: Program::References(7:Int32, s:String, <3>:Point)
        // expect:   = null
        int n = 7;
        string s = "s";
        Point p = new Point { X = 3 };
        References(ref n, ref s, out p);
        // expect: Point::Moved(8:Int32)
        // expect:   = <8>:Point
        p.Moved(n);
        // expect: Program::Pointer(16:IntPtr)
        // expect:   = 20:IntPtr
        Pointer((int*)16);
        // expect: Program::Unboxable(null, null, 1:Int32)
        // expect:   = null
        Unboxable(new OnStack(), default(Span<int>), 1);
        // expect: Cell`1::.ctor()
        // expect:   = null
        // expect: Cell`1::Place()
        // expect:   = 0:Int16
        // expect: Cell`1::With(u:String)
        // expect:   = [4, u]:KeyValuePair`2
        var cell = new Cell<short>();
        cell.Place() = 4;
        cell.With("u");
        // expect: Program::Fails(2:Int32)
        // expect:   = null
        // expect: caught
        try { Fails(2); } catch (InvalidOperationException) { Console.WriteLine("caught"); }
    }
}

// Enums, the default equality of structs, and delegates.
using System;
using System.Collections.Generic;

[Flags] enum Access : byte { None, Read = 1, Write = 2 }
enum Signed : long { Low = -5, High = long.MaxValue, Zero = 0 }

struct Point
{
    public double X;
    public string Name;
    public int? Tag;
}

static class Program
{
    static int total;
    static void AddOne() => total += 1;
    static void AddTen() => total += 10;

    static void Main()
    {
        Console.WriteLine(string.Join(" ", Access.Read | Access.Write, Access.None, (Access)8, Signed.Low, (Signed)3));
        Console.WriteLine(string.Join(" ", Enum.GetNames(typeof(Signed))) + " " + Enum.GetUnderlyingType(typeof(Access)));
        Console.WriteLine(Enum.Parse(typeof(Access), "write, read", true) + " " + Signed.Low.ToString("X"));
        Console.WriteLine(Signed.Low.CompareTo(Signed.High) + " " + Signed.Low.GetHashCode() + " " + Access.Read.HasFlag(Access.Write));

        var a = new Point { X = 0.0, Name = "p", Tag = 1 };
        var b = new Point { X = -0.0, Name = new string('p', 1), Tag = 1 };
        var set = new HashSet<Point> { a, b, new Point { X = double.NaN }, new Point { X = double.NaN } };
        Console.WriteLine(a.Equals(b) + " " + a.Equals(1) + " " + set.Count);

        Action both = (Action)AddOne + AddTen + AddOne;
        both();
        (both - AddOne)();
        Console.WriteLine(total + " " + both.GetInvocationList().Length + " " + ((Action)AddOne == AddOne) + " " + both.Method.Name);
        var length = (Func<string, int>)Delegate.CreateDelegate(typeof(Func<string, int>), typeof(string).GetMethod("get_Length"));
        var text = (Func<string>)Delegate.CreateDelegate(typeof(Func<string>), 42, typeof(object).GetMethod("ToString"));
        Console.WriteLine(length("four") + " " + text() + " " + length.DynamicInvoke("ab"));
    }
}

// expect: Read, Write None 8 Low 3
// expect: Zero High Low System.Byte
// expect: Read, Write FFFFFFFFFFFFFFFB
// expect: -1 4 False
// expect: True False 2
// expect: 23 3 True AddOne
// expect: 4 42 2

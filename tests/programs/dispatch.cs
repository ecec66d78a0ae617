// Which method a virtual or interface call reaches.
using System;
using System.Collections.Generic;

interface IFirst { string Name(); }
interface ISecond { string Name(); }
interface IBoth : IFirst, ISecond { }
interface IOf<T> { string Name(T value); }

abstract class Root : IFirst
{
    public virtual string Name() => "Root";
    public abstract string Kind { get; }
    public override string ToString() => Name() + "/" + Kind;
}

class Overrides : Root
{
    public override string Name() => "Overrides<" + base.Name();
    public override string Kind => "plain";
}

class Hides : Overrides
{
    public new virtual string Name() => "Hides";
}

class Reimplements : Hides, IBoth
{
    public override string Name() => "Reimplements";
    string ISecond.Name() => "explicit";
    public sealed override string Kind => "sealed";
}

class Unrelated
{
    public string Name() => "inherited";
}

class Adopts : Unrelated, IFirst, IOf<int>, IOf<string>
{
    public string Name(int value) => "int";
    public string Name(string value) => "string";
}

struct Counter : IFirst
{
    int count;

    public string Name() => "count" + ++count;
    public override string ToString() => Name();
}

struct Plain
{
    public int Number;
    public string Text;
}

static class Program
{
    static string Twice<T>(ref T value) where T : IFirst => value.Name() + value.Name();
    static string Text<T>(T value) => value.ToString() + " " + value.Equals(value) + " " + (value.GetHashCode() == value.GetHashCode());

    static void Main()
    {
        foreach (Overrides o in new[] { new Overrides(), new Hides(), new Reimplements() })
            Console.WriteLine($"{o} {((IFirst)o).Name()} {(o as Hides)?.Name() ?? "-"} {(o as ISecond)?.Name() ?? "-"}");

        var adopts = new Adopts();
        Console.WriteLine($"{((IFirst)adopts).Name()} {((IOf<int>)adopts).Name(0)} {((IOf<string>)adopts).Name(null)}");

        var counter = new Counter();
        IFirst boxed = counter;
        Console.WriteLine($"{Twice(ref counter)} {Twice(ref boxed)} {boxed} {counter} {counter.Name()}");

        Console.WriteLine(Text(new Plain { Number = 1, Text = "a" }));
        Console.WriteLine(Text(DayOfWeek.Friday));
        Console.WriteLine(Text(12L));
        Console.WriteLine(Text(new int[0]));

        var names = new HashSet<string>();
        IFirst[] receivers = { new Overrides(), new Hides(), new Reimplements(), adopts };
        for (int i = 0; i < 4000; i++)
            names.Add(receivers[i % 4].Name());
        Console.WriteLine(string.Join(" ", names));
    }
}

// expect: Overrides<Root/plain Overrides<Root - -
// expect: Overrides<Root/plain Overrides<Root Hides -
// expect: Overrides<Root/sealed Reimplements Reimplements explicit
// expect: inherited int string
// expect: count1count2 count1count2 count3 count3 count3
// expect: Plain True True
// expect: Friday True True
// expect: 12 True True
// expect: System.Int32[] True True
// expect: Overrides<Root Reimplements inherited

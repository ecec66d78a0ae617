// Generic types and methods over references and values: statics, constraints, nesting and virtual generic methods.
using System;
using System.Collections.Generic;

struct Wrap<T>
{
    public T Value;
}

class Tally<T>
{
    public static int Count;
    public static readonly string Name = typeof(T).Name;

    public class Inner<U>
    {
        public string Names => Name + "+" + Tally<U>.Name;
    }
}

interface IVisitor
{
    string Visit<T>(T value);
}

class Describer : IVisitor
{
    public virtual string Visit<T>(T value) => typeof(T).Name + "=" + value;
}

class Decorated<TTag> : Describer
{
    public override string Visit<T>(T value) => typeof(TTag).Name + ":" + base.Visit(new[] { value }.Length) + ":" + base.Visit(value);
}

struct Counting : IVisitor
{
    int visits;

    string IVisitor.Visit<T>(T value) => $"{++visits}:{value}";
}

abstract class Self<T> where T : Self<T>, new()
{
    public static T Create() => new T();
    public abstract T Twin();
}

class Leaf : Self<Leaf>
{
    public override Leaf Twin() => Create();
}

class Expanding<T>
{
    public Expanding<List<T>> Next() => new Expanding<List<T>>();
}

static class Program
{
    static int Nest<T>(T value, int depth) => depth == 0 ? typeof(T).ToString().Length : Nest(new Wrap<T> { Value = value }, depth - 1);
    static T Largest<T>(params T[] items) where T : IComparable<T> => items.Length == 1 || items[0].CompareTo(items[1]) > 0 ? items[0] : items[1];
    static string Traits<T>(T value) => $"{default(T) == null} {value == null} {value is int} {value is IComparable} {typeof(T) == typeof(int)} {new T[0].GetType().Name}";
    static TTo Convert<TFrom, TTo>(TFrom value) => (TTo)(object)value;
    static string VisitTwice<TVisitor>(TVisitor visitor) where TVisitor : IVisitor => visitor.Visit(1) + " " + visitor.Visit("s");
    static Func<T> Remember<T>(T value) => () => value;

    static void Main()
    {
        Tally<string>.Count += 1;
        Tally<object>.Count += 2;
        Tally<int>.Count += 3;
        Tally<Wrap<string>>.Count += 4;
        Console.WriteLine($"{Tally<string>.Count} {Tally<object>.Count} {Tally<int>.Count} {Tally<uint>.Count} {Tally<Wrap<string>>.Count} {Tally<Wrap<object>>.Count}");
        Console.WriteLine(new Tally<byte>.Inner<string>().Names);

        foreach (IVisitor visitor in new IVisitor[] { new Describer(), new Decorated<long>(), new Decorated<string>(), new Counting() })
        {
            Func<double, string> bound = visitor.Visit;
            Console.WriteLine($"{VisitTwice(visitor)} {bound(2)} {visitor.Visit(new KeyValuePair<int, string>(1, "v"))}");
        }
        Console.WriteLine(VisitTwice(new Counting()));

        Console.WriteLine($"{Leaf.Create().Twin()} {new Expanding<int>().Next().Next().GetType().ToString().Length} {Nest(1, 12)} {Nest("s", 3)}");
        Console.WriteLine($"{Largest(1, 2)} {Largest(3.0, -1)} {Largest('a', 'b')} {Largest(new Version(1, 2), new Version(1, 1))}");
        Console.WriteLine(Traits(1));
        Console.WriteLine(Traits<int?>(1));
        Console.WriteLine(Traits<int?>(null));
        Console.WriteLine(Traits<object>(1));
        Console.WriteLine(Traits<string>(null));
        Console.WriteLine(Traits(new Wrap<int>()));
        Console.WriteLine($"{Convert<int, int>(1)} {Convert<int, int?>(2)} {Convert<int, DayOfWeek>(3)} {Convert<object, string>("4")} {Remember(5m)()}");
    }
}

// expect: 1 2 3 0 4 0
// expect: Byte+String
// expect: Int32=1 String=s Double=2 KeyValuePair`2=[1, v]
// expect: Int64:Int32=1:Int32=1 Int64:Int32=1:String=s Int64:Int32=1:Double=2 Int64:Int32=1:KeyValuePair`2=[1, v]
// expect: String:Int32=1:Int32=1 String:Int32=1:String=s String:Int32=1:Double=2 String:Int32=1:KeyValuePair`2=[1, v]
// expect: 1:1 2:s 3:2 4:[1, v]
// expect: 1:1 2:s
// expect: Leaf 95 108 37
// expect: 2 3 b 1.2
// expect: False False True True True Int32[]
// expect: True False True True False Nullable`1[]
// expect: True True False False False Nullable`1[]
// expect: True False True True False Object[]
// expect: True True False False False String[]
// expect: False False False False False Wrap`1[]
// expect: 1 2 Wednesday 4 5

// Asking a type the same question again gives the same answer, whatever was done with the first.
using System;
using System.Reflection;

enum Size { Small = 1, Large = 5 }

struct Pair
{
    public long First;
    public int? Second;
}

class Base
{
    public object Anything = "text";
    public int Shared { get; set; }
    public void Act() { }
}

class Derived : Base
{
    int hidden = 3;
    public void Act(int times) { }
    public void Rest() { }
}

static class Program
{
    static string Outcome(Func<object> compute)
    {
        try {
            return compute()?.ToString() ?? "null";
        } catch (Exception e) {
            return e.GetType().Name;
        }
    }

    static void Main()
    {
        const BindingFlags Private = BindingFlags.NonPublic | BindingFlags.Instance;
        Type type = typeof(Derived);
        for (int round = 0; round < 2; round++) {
            PropertyInfo[] properties = type.GetProperties();
            var sizes = (Size[])Enum.GetValues(typeof(Size));
            Console.WriteLine(string.Join(" ", properties[0].ReflectedType, sizes[1], type.GetFields().Length, type.GetFields(Private)[0].Name,
                                          Outcome(() => type.GetField("hidden")), type.GetField("hidden", Private).GetValue(new Derived()),
                                          Outcome(() => type.GetMethod("Act")), type.GetMethod("Act", new[] { typeof(int) }),
                                          type.GetMethod("Rest").Name, Outcome(() => type.GetMethod("Rest", new[] { typeof(int) })),
                                          type.GetProperty("Shared").Name, Outcome(() => type.GetProperty("Shared", typeof(long)))));
            properties[0] = null;
            sizes[1] = 0;
        }

        object pair = new Pair();
        FieldInfo first = typeof(Pair).GetField("First"), second = typeof(Pair).GetField("Second"), anything = type.GetField("Anything");
        first.SetValue(pair, 1L << 40);
        Console.WriteLine(first.GetValue(pair) + " " + Outcome(() => second.GetValue(pair)));
        first.SetValue(pair, 7);
        second.SetValue(pair, 8);
        var derived = new Derived();
        anything.SetValue(derived, pair);
        Console.WriteLine(string.Join(" ", first.GetValue(anything.GetValue(derived)), second.GetValue(pair), Outcome(() => first.GetValue(derived)),
                                      Outcome(() => { first.SetValue(pair, "9"); return pair; }), Outcome(() => anything.GetValue(null))));
    }
}

// expect: Derived Large 1 hidden null 3 AmbiguousMatchException Void Act(Int32) Rest null Shared null
// expect: Derived Large 1 hidden null 3 AmbiguousMatchException Void Act(Int32) Rest null Shared null
// expect: 1099511627776 null
// expect: 7 8 ArgumentException ArgumentException TargetException

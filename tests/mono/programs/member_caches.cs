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
    public uint Divide(int divisor = 6) => checked((uint)(12 / divisor));
}

class Faulty
{
    public Faulty() { throw new FormatException(); }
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
            Console.WriteLine(string.Join(" ", Enum.Parse(typeof(Size), "Large"), Enum.Parse(typeof(Size), "large", true), Enum.Parse(typeof(Size), "4"),
                                          Outcome(() => Enum.Parse(typeof(Size), "large")), Activator.CreateInstance(type), Activator.CreateInstance(typeof(Pair)),
                                          Outcome(() => Activator.CreateInstance(typeof(Faulty))), Outcome(() => Activator.CreateInstance(typeof(string)))));
            MethodInfo divide = type.GetMethod("Divide");
            foreach (object divisor in new object[] { 2, (byte)3, 0, -1, "4", null, Type.Missing })
                Console.Write(Outcome(() => divide.Invoke(new Derived(), new[] { divisor })) + " ");
            Console.WriteLine(Outcome(() => divide.Invoke(new Base(), new object[] { 1 })) + " " + Outcome(() => divide.Invoke(new Derived(), null)));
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
// expect: Large Large 4 ArgumentException Derived Pair TargetInvocationException MissingMethodException
// expect: 6 4 TargetInvocationException OverflowException ArgumentException TargetInvocationException 2 TargetException TargetParameterCountException
// expect: Derived Large 1 hidden null 3 AmbiguousMatchException Void Act(Int32) Rest null Shared null
// expect: Large Large 4 ArgumentException Derived Pair TargetInvocationException MissingMethodException
// expect: 6 4 TargetInvocationException OverflowException ArgumentException TargetInvocationException 2 TargetException TargetParameterCountException
// expect: 1099511627776 null
// expect: 7 8 ArgumentException ArgumentException TargetException

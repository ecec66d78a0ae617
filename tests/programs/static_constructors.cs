// A static constructor runs once, just before its type's first use, and its failure is remembered.
using System;

static class Log
{
    public static int Note(string step)
    {
        Console.WriteLine(step);
        return 1;
    }
}

class Parent
{
    static Parent() { Log.Note("Parent"); }
}

class Child : Parent
{
    static Child() { Log.Note("Child"); }
    public static void Nothing() { }
}

class Chicken
{
    public static readonly int Value = Egg.Value + 1;
    static Chicken() { }
}

class Egg
{
    public static readonly int Value = Chicken.Value + 10;
    static Egg() { }
}

class Generic<T>
{
    public static int Uses;
    static Generic() { Log.Note("Generic " + typeof(T).Name); }
}

struct Value
{
    static Value() { Log.Note("Value"); }
    public int Method() => 1;
}

class Rare
{
    public static readonly int Field = Log.Note("Rare");
    static Rare() { }
}

class Reentrant
{
    public static readonly int Before = Read(), Field = 5, After = Read();
    static Reentrant() { }
    static int Read() => Field;
}

class Broken
{
    public static int Field;
    static Broken() { throw new FormatException("attempt " + Log.Note("Broken")); }
}

static class Program
{
    static void Main()
    {
        Log.Note("start");
        Child.Nothing();
        Log.Note("between");
        GC.KeepAlive(new Child());
        Console.WriteLine($"{Chicken.Value} {Egg.Value}");
        Generic<int>.Uses++;
        Generic<string>.Uses++;
        Generic<object>.Uses += Generic<string>.Uses;
        new Value().Method();

        int sum = 0;
        for (int i = 0; i < 200000; i++)
        {
            if (i == 150000)
                Log.Note("before Rare");
            if (i > 150000)
                sum += Rare.Field;
        }
        Console.WriteLine($"{sum} {Reentrant.Before} {Reentrant.After}");

        for (int i = 0; i < 2; i++)
            try
            {
                Broken.Field++;
            }
            catch (TypeInitializationException e)
            {
                Console.WriteLine($"{e.TypeName}: {e.InnerException.Message}");
            }
    }
}

// expect: start
// expect: Child
// expect: between
// expect: Parent
// expect: 11 10
// expect: Generic Int32
// expect: Generic String
// expect: Generic Object
// expect: Value
// expect: before Rare
// expect: Rare
// expect: 49999 0 5
// expect: Broken
// expect: Broken: attempt 1
// expect: Broken: attempt 1

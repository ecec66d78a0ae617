// A static readonly field that reflection changes is either seen to change or refused. No code keeps the old value.
using System;
using System.Reflection;
using System.Runtime.CompilerServices;

class Program
{
    static readonly int early = int.Parse("1"), late = int.Parse("1");
    static readonly int[] table = new int[8];

    [MethodImpl(MethodImplOptions.NoInlining)] static int Early() => early;
    [MethodImpl(MethodImplOptions.NoInlining)] static int Late() => late * table.Length;

    static bool TrySet(string name, object value)
    {
        try {
            typeof(Program).GetField(name, BindingFlags.Static | BindingFlags.NonPublic).SetValue(null, value);
            return true;
        } catch (FieldAccessException e) when (e.Message.Contains(name)) {
            return false;
        }
    }

    static long Sum(Func<int> read)
    {
        long sum = 0;
        for (int i = 0; i < 100000; i++)
            sum += read();
        return sum / 100000;
    }

    static void Main()
    {
        Console.WriteLine(TrySet("early", 2)); // expect: True
        Console.WriteLine(Sum(Early)); // expect: 2
        Console.WriteLine(TrySet("early", 3)); // expect: True
        Console.WriteLine(Sum(Early)); // expect: 3

        Console.WriteLine(Sum(Late)); // expect: 8
        int expected = (TrySet("late", 5) ? 5 : 1) * (TrySet("table", new int[2]) ? 2 : 8);
        Console.WriteLine(Sum(Late) == expected); // expect: True
    }
}

// Hooks for the tests that take them from a library.
using System;

public static class Counter
{
    static long entered, left;

    static Counter()
    {
        AppDomain.CurrentDomain.ProcessExit += (sender, e) => Console.WriteLine("{0} entered, {1} left", entered, left);
    }

    public static void Enter(string name, object[] arguments) { entered++; }
    public static void Leave(string name, object result) { left++; }
    internal static void Hidden() { }

    public static class Nested
    {
        public static void Print(string name) { Console.WriteLine(name); }
    }
}

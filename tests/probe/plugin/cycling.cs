// Hooks that differ only in their data come and go, on a method and on one that it inlines, and each round sees just the calls made meanwhile.
using System;
using System.Runtime.CompilerServices;

static class Program
{
    static int WorkInner(int n) => n * 3;
    static int WorkOuter(int n) => WorkInner(n) + 1;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Count(string pattern)
    {
        int hook = pattern == null ? -1 : Control.Attach("count", pattern);
        for (int i = 0; i < 100; i++)
            WorkOuter(i);
        if (hook >= 0)
            Control.Detach(hook);
        return Control.Enters();
    }

    static void Main(string[] arguments)
    {
        Control.Attach("reserve", "Program::WorkOuter");
        int mistakes = 0;
        for (int round = arguments.Length > 0 ? int.Parse(arguments[0]) : 20; round > 0; round--)
            if (Count("Program::WorkInner") != 100 || Count(null) != 0 || Count("Program::Work*") != 200)
                mistakes++;
        Console.WriteLine(mistakes);
        // expect: 0
    }
}

// Prints the nanoseconds of each kind of crossing to C: the quickest of many short rounds, once the code is hot.
using System;
using System.Diagnostics;
using System.Runtime.InteropServices;

static class Program
{
    struct Point { public double X, Y; }
    delegate int Step(int value);

    [DllImport("native")] static extern int add(int a, int b);
    [DllImport("native")] static extern Point shift(Point p, double by);
    [DllImport("native")] static extern int measure(string text);
    [DllImport("native")] static extern int call_back(Step function, int count);

    const int Calls = 50000, Rounds = 300;
    static readonly Step next = value => value + 1;

    static int Integers()
    {
        int sum = 0;
        for (int i = 0; i < Calls; i++)
            sum = add(sum, 1);
        return sum;
    }

    static int Structs()
    {
        var p = new Point();
        for (int i = 0; i < Calls; i++)
            p = shift(p, 1);
        return (int)p.Y;
    }

    static int Strings()
    {
        int sum = 0;
        for (int i = 0; i < Calls; i++)
            sum += measure("twelve chars") / 12;
        return sum;
    }

    static void Time(Func<int> round)
    {
        long least = long.MaxValue;
        for (int i = 0; i < Rounds; i++) {
            long start = Stopwatch.GetTimestamp();
            if (round() != Calls)
                throw new InvalidOperationException("a wrong result");
            least = Math.Min(least, Stopwatch.GetTimestamp() - start);
        }
        Console.Write("{0,10:F2}", least * 1e9 / Stopwatch.Frequency / Calls);
    }

    static void Main()
    {
        Time(Integers);
        Time(Structs);
        Time(Strings);
        Time(() => call_back(next, Calls));
        Console.WriteLine();
    }
}

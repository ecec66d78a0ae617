// Calls a small method that is not inlined, and prints the nanoseconds that a call took in the quickest round.

using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;

static class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Small(int a, int b) => a * 3 + b;

    static int Round(int count)
    {
        int sum = 0;
        for (int i = 0; i < count; i++)
            sum = Small(sum, i);
        return sum;
    }

    static void Main(string[] arguments)
    {
        int count = int.Parse(arguments[0]);
        double best = double.MaxValue;
        for (int round = 0; round < 50; round++) {
            var clock = Stopwatch.StartNew();
            Round(count);
            best = Math.Min(best, clock.Elapsed.TotalMilliseconds * 1e6 / count);
        }
        Console.Error.WriteLine(best);
    }
}

// Times single operations of the class library, and prints a line for each: its name and its nanoseconds.
// Arguments are prefixes of the names to run. SPELL sets the milliseconds of processor time that each one gets.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading;

static partial class Operations
{
    const int ProcessClock = 2;
    static readonly List<KeyValuePair<string, Func<int, long>>> All = new List<KeyValuePair<string, Func<int, long>>>();
    static long sink;
    static object kept;

    [DllImport("libc")]
    static extern int clock_gettime(int clock, IntPtr[] time);

    static double Nanoseconds()
    {
        var time = new IntPtr[2];
        clock_gettime(ProcessClock, time);
        return (long)time[0] * 1e9 + (long)time[1];
    }

    static void Add(string name, Func<int, long> operation) =>
        All.Add(new KeyValuePair<string, Func<int, long>>(name, operation));

    static long Keep(object result)
    {
        kept = result;
        return 1;
    }

    static double TimeBatch(Func<int, long> operation, int count)
    {
        double start = Nanoseconds();
        for (int i = 0; i < count; i++)
            sink += operation(i);
        return Nanoseconds() - start;
    }

    // The quickest batch counts. The naps let a runtime's optimiser finish, even on a busy machine.
    static double Measure(Func<int, long> operation, double spell)
    {
        int count = 1;
        double best = double.MaxValue;
        TimeBatch(operation, 1);
        for (double spent = 0; spent < spell;)
        {
            double elapsed = TimeBatch(operation, count);
            spent += elapsed;
            best = Math.Min(best, elapsed / count);
            if (elapsed < 2e6)
                count *= 2;
            else
                Thread.Sleep(3);
        }
        return best;
    }

    static void Main(string[] prefixes)
    {
        double spell = int.Parse(Environment.GetEnvironmentVariable("SPELL") ?? "80") * 1e6;
        AddText();
        AddNumbers();
        AddCollections();
        AddSystem();
        foreach (var entry in All)
            if (prefixes.Length == 0 || prefixes.Any(prefix => entry.Key.StartsWith(prefix, StringComparison.Ordinal)))
                Console.WriteLine($"{entry.Key} {Measure(entry.Value, spell):F1}");
    }
}

// Exceptions that the runtime makes, and the frames in stack traces.
using System;
using System.Diagnostics;
using System.Linq;
using System.Runtime.CompilerServices;

static class Broken
{
    public static readonly int Value;
    static Broken() => throw new FormatException("bad");
}

static class Program
{
    static string Names(StackTrace trace) => string.Join(" ", trace.GetFrames().Select(frame => frame.GetMethod().Name));

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Inner(int[] numbers) => numbers[1]++;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Outer(int[] numbers)
    {
        Console.WriteLine(Names(new StackTrace()));
        Inner(numbers);
        Console.WriteLine("not reached");
    }

    static void Main()
    {
        try {
            Outer(new int[1]);
        } catch (IndexOutOfRangeException e) {
            Console.WriteLine(e.Message + " " + Names(new StackTrace(e)) + " " + e.StackTrace.Contains("at Program.Inner (System.Int32[] numbers)"));
        }
        try {
            Console.WriteLine(Broken.Value);
        } catch (TypeInitializationException e) {
            Console.WriteLine(e.TypeName + " " + e.InnerException.Message);
        }
    }
}

// expect: Outer Main
// expect: Index was outside the bounds of the array. Inner Outer Main True
// expect: Broken bad

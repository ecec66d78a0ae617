// Four fields, but on IA-32 five registers' worth: one more than a result may have.
using System;
using System.Runtime.CompilerServices;

struct Reading
{
    public float Low;
    public double Mean;
    public long Count;
    public double High;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Reading Take(long count) => new Reading { Low = 1, Mean = 2, Count = count, High = 4 };

    static void Main()
    {
        Reading r = Take(30000000000);
        Console.WriteLine("{0} {1} {2} {3}", r.Low, r.Mean, r.Count, r.High); // expect: 1 2 30000000000 4
    }
}

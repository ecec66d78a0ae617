// Code that is replaced while it runs keeps its state, and code compiled for one receiver type copes with another.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

interface IValued
{
    int Value();
}

class Common : IValued
{
    public virtual int Value() => 1;
}

class Late : Common
{
    public override int Value() => 1000;
}

class Latest : Common, IValued
{
    int IValued.Value() => 1000000;
}

struct Totals
{
    public long Sum;
    public double Mean;
    public string Label;
}

static class Program
{
    const int Rounds = 300000;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Common Create(int kind) => kind == 1 ? CreateLate() : CreateLatest();

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Common CreateLate() => new Late();

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Common CreateLatest() => new Latest();

    static long NewTypesAppear()
    {
        long sum = 0;
        var receiver = new Common();
        for (int i = 1; i < 3 * Rounds; i++)
        {
            if (i % Rounds == 0)
                receiver = Create(i / Rounds);
            sum += receiver.Value() + ((IValued)receiver).Value();
        }
        return sum;
    }

    static int Apply(Func<int, int> f, int n) => f(n);

    static long TargetChanges()
    {
        long sum = 0;
        Func<int, int>[] functions = { n => n & 1, Math.Sign, "text".CompareTo("text").CompareTo };
        foreach (Func<int, int> f in functions)
            for (int i = 0; i < Rounds; i++)
                sum = sum * 3 + Apply(f, i);
        return sum;
    }

    static unsafe Totals StateSurvives(int a, int b, int c, int d, int e, int f, int onStack, Totals totals, ref int steps)
    {
        int* scratch = stackalloc int[4];
        int exposed = 5;
        int* pointer = &exposed;
        sbyte small = 0;
        float single = 0;
        for (int i = 0; i < Rounds; i++, steps++, onStack += a)
        {
            scratch[i & 3] += b;
            *pointer += c;
            small += 3;
            single += 0.5f;
            totals.Sum += exposed;
            totals.Mean += d;
        }
        totals.Label += $" {scratch[3]} {exposed} {small} {single} {onStack} {e + f}";
        return totals;
    }

    static string InsideHandlers()
    {
        long inTry = 0, inCatch = 0, inFinally = 0;
        try
        {
            for (int i = 0; ; i++)
                inTry += 1000000 / (Rounds - i);
        }
        catch (DivideByZeroException)
        {
            for (int i = 0; i < Rounds; i++)
                inCatch += inTry & i;
        }
        finally
        {
            for (int i = 0; i < Rounds; i++)
                inFinally += inCatch & i;
        }
        return $"{inTry} {inCatch} {inFinally}";
    }

    static long Nested()
    {
        long sum = 0;
        foreach (int limit in new List<int> { 3, Rounds, 5, Rounds })
            for (int i = 0; i < limit; i++)
                sum += i == Rounds - 1 ? limit.ToString().Length : i;
        return sum;
    }

    static void Main()
    {
        Console.WriteLine(NewTypesAppear());
        Console.WriteLine(TargetChanges());
        int steps = 0;
        Totals totals = StateSurvives(1, 2, 3, 4, 5, 6, 7, new Totals { Label = "label" }, ref steps);
        Console.WriteLine($"{totals.Sum} {totals.Mean} {totals.Label} {steps}");
        Console.WriteLine(InsideHandlers());
        Console.WriteLine(Nested());
    }
}

// expect: 300600899998
// expect: -7305365981318717008
// expect: 135001950000 1200000 label 150000 900005 -96 150000 300007 11 300000
// expect: 13036701 35671986224 38724688640
// expect: 89999100027

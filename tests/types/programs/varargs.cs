// Methods that take a variable argument list.
using System;

struct Wide { public long A, B, C; public string Name; public override string ToString() => Name + (A + B + C); }

class Joiner
{
    public virtual string Join(string separator, __arglist) => "base";
}

class Shouter : Joiner
{
    public override string Join(string separator, __arglist)
    {
        var arguments = new ArgIterator(__arglist);
        string text = arguments.GetRemainingCount().ToString();
        GC.Collect();
        while (arguments.GetRemainingCount() > 0)
            text += separator + TypedReference.ToObject(arguments.GetNextArg());
        return text;
    }
}

static class Program
{
    // The loop moves to optimised code before the list is first read.
    static long SumAfterLoop(int rounds, __arglist)
    {
        long sum = 0;
        for (int i = 0; i < rounds; i++)
            sum += i & 1;
        for (var arguments = new ArgIterator(__arglist); arguments.GetRemainingCount() > 0;)
            sum += __refvalue(arguments.GetNextArg(), int);
        return sum;
    }

    static void Main()
    {
        Joiner joiner = new Shouter();
        var wide = new Wide { A = 1, C = 2, Name = new string('w', 2) };
        Console.WriteLine(joiner.Join(" ", __arglist((byte)1, 2.5f, wide, "text", -1L, 'c'))); // expect: 6 1 2.5 ww3 text -1 c
        Console.WriteLine(joiner.Join(" ", __arglist()));                  // expect: 0
        Console.WriteLine(new Joiner().Join("", __arglist(1))); // expect: base
        Console.WriteLine(SumAfterLoop(1000000, __arglist(20, 3)));        // expect: 500023
        Console.WriteLine("{0}{1}{2}{3}{4}", 1, 2, 3, 4, __arglist(5));    // expect: 12345
    }
}

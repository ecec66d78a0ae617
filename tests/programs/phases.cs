// Hot code meets receivers and paths that its profile never saw, so it goes back to the first tier in mid-loop.
// skip-mode: gc-stress first optimised (only the tiers together do that)
using System;
using System.Collections.Generic;

interface IRule { int Apply(int n); }
class Add : IRule { public int Apply(int n) => n + 3; }
class Twist : IRule { public int Apply(int n) => n ^ 0x55; }
class Halve : IRule { public int Apply(int n) => n / 2; }

static class Program
{
    static int Step(int mode, int n) => mode == 0 ? n : mode == 1 ? n * 3 : -n;

    // One activation lasts through every phase, with variables that must survive each change of code.
    static string Run(IRule[] rules, int roundsEach)
    {
        long sum = 0;
        double half = 0;
        var seen = new List<int>();
        int round = 0;
        try {
            for (; round < roundsEach * rules.Length; round++) {
                int phase = round / roundsEach;
                sum += rules[phase].Apply(round & 1023) + Step(phase % 3, round & 7);
                half += 0.5;
                if (round % roundsEach == 0)
                    seen.Add(phase);
            }
        } finally {
            seen.Add(round / roundsEach);
        }
        return $"{sum} {half} {string.Concat(seen)}";
    }

    static void Main()
    {
        Console.WriteLine(Run(new IRule[] { new Add(), new Twist(), new Halve(), new Add(), new Halve() }, 1 << 22));
        // expect: 8707375104 10485760 012345
    }
}

// Control flow of every kind, for edits that must not change what a program does.
using System;
using System.Collections.Generic;

interface IStep { int Apply(int n); }

struct Doubler : IStep
{
    public int Apply(int n) { return n * 2; }
}

static class Tangle
{
    static readonly long[] table = { 1, 20, 300, 4000, 50000 };
    static int log;

    static int Choose(int n)
    {
        switch (n % 7) {
        case 0: return 11;
        case 1: n += 3; goto case 3;
        case 2: if (n > 20) break; return -n;
        case 3: return n > 9 ? n * n : n < 5 && n != 2 ? 0 : 1;
        case 5: throw new ArgumentException("five");
        }
        return (int)table[n % table.Length];
    }

    static int Guarded(int n)
    {
        for (int i = 0; ; i++) {
            try {
                try {
                    if (i == 1) continue;
                    if (i > 2) return Choose(n + i);
                    log += Choose(n) / (n % 3);
                } catch (ArgumentException e) when (e.Message.Length == 4 && i == 0) {
                    log ^= 0x55;
                } catch (DivideByZeroException) {
                    if (n % 2 == 0) throw;
                } finally {
                    log = log * 3 + i;
                }
            } catch (Exception) {
                log--;
            }
        }
    }

    static IEnumerable<int> Steps<T>(T step, int count) where T : IStep
    {
        try {
            for (int n = 0; n < count; n++)
                yield return step.Apply(n) + n % 2;
        } finally {
            log += count;
        }
    }

    static void Main()
    {
        foreach (int n in Steps(new Doubler(), 20))
            Console.Write("{0}/{1} ", Guarded(n), log);
        Console.WriteLine(log);
    }
}

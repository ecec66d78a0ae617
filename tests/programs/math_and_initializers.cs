// What the JIT expands in place: rounding, array initializers, short arrays that go nowhere, enum hashes and thread statics.
using System;
using System.Threading;

static class Program
{
    enum Suit { Clubs = -7, Hearts = 1 << 20 }
    enum Small : sbyte { Low = -3 }

    [ThreadStatic] static int perThread;

    static string Rounded(double x)
    {
        return string.Join(" ", Math.Floor(x), Math.Ceiling(x), Math.Round(x), 1 / Math.Ceiling(x) < 0);
    }

    static long FreshTables(int index)
    {
        long[] wide = { 1, 2, 3, 1L << 40 };
        byte[] odd = { 9, 8, 7, 6, 5, 4, 3 };
        wide[index] += odd[index + 3]++;
        return wide[0] + wide[1] + wide[3] + odd[3] + odd[6];
    }

    static int Pair(int a, int b)
    {
        var pair = new int[3];
        pair[0] += a;
        pair[1] += b;
        return pair[0] * pair[1] + pair[2] + pair.Length;
    }

    static void Main()
    {
        foreach (double x in new[] { 2.5, 3.5, -0.5, -2.7, 1e18 })
            Console.WriteLine(Rounded(x));
        long total = 0;
        for (int i = 0; i < 3000; i++)
            total += FreshTables(i & 1) + Pair(i, 2);
        Console.WriteLine(total);
        Console.WriteLine("{0} {1} {2}", Suit.Clubs.GetHashCode(), Suit.Hearts.GetHashCode(), Small.Low.GetHashCode() == ((object)Small.Low).GetHashCode());

        perThread = 5;
        for (int i = 0; i < 3; i++)
        {
            var thread = new Thread(() => Console.WriteLine(perThread += 2));
            thread.Start();
            thread.Join();
        }
        Console.WriteLine(perThread);
    }
}

// expect: 2 3 2 False
// expect: 3 4 4 False
// expect: -1 0 0 True
// expect: -3 -2 -3 True
// expect: 1E+18 1E+18 1E+18 False
// expect: 3298534892388000
// expect: -7 1048576 True
// expect: 2
// expect: 2
// expect: 2
// expect: 5

// Switches of every density, loops with several ways in and out, and conditions with effects.
using System;

static class Program
{
    static string trail = "";

    static int Dense(int n)
    {
        switch (n)
        {
            case -2: return 10;
            case -1: goto case 3;
            case 0: case 1: n += 20; break;
            case 3: n *= 7; goto default;
            case 4: return 14;
            default: n ^= 1; break;
        }
        return n;
    }

    static int Sparse(long n)
    {
        switch (n)
        {
            case long.MinValue: return 1;
            case 0: return 2;
            case 1: return 3;
            case 2: return 4;
            case 3: return 5;
            case 1000: return 6;
            case 0x100000001: return 7;
            default: return 0;
        }
    }

    static int Named(string name)
    {
        switch (name)
        {
            case null: return -1;
            case "": return 0;
            case "one": return 1;
            case "two": case "deux": return 2;
            case "three": return 3;
            case "four": return 4;
            case "five": return 5;
            case "six": return 6;
            default: return 99;
        }
    }

    // The loop has two entries.
    static int Irreducible(int n, int rounds)
    {
        int a = 1, b = 2;
        if (n % 2 == 0)
            goto second;
    first:
        a += b;
    second:
        int held = a;
        a = b;
        b = held ^ rounds;
        if (--rounds % 3 == 1)
            goto second;
        if (rounds > 0)
            goto first;
        return a * 31 + b;
    }

    static int Search(int target)
    {
        int previous = -1, i, j = 0;
        for (i = 0; i < 10; previous = i++)
            for (j = 0; ; j++)
            {
                if (j > i)
                    break;
                if (j == 2)
                    continue;
                if (i * j == target)
                    goto found;
            }
    found:
        return previous * 10000 + i * 100 + j;
    }

    static bool Note(char name, int bits, int bit)
    {
        trail += name;
        return (bits >> bit & 1) == 1;
    }

    static void Main()
    {
        Console.WriteLine(string.Join(" ", Array.ConvertAll(new[] { int.MinValue, -3, -2, -1, 0, 1, 2, 3, 4, 5, int.MaxValue }, Dense)));
        Console.WriteLine(string.Join(" ", Array.ConvertAll(new[] { long.MinValue, -1, 0, 3, 4, 1000, 1L << 32, 0x100000001, 0x100000002 }, Sparse)));
        Console.WriteLine(string.Join(" ", Array.ConvertAll(new[] { null, "", "deux", "SIX".ToLowerInvariant(), "seven" }, Named)));
        Console.WriteLine($"{Irreducible(0, 10)} {Irreducible(1, 10)} {Irreducible(1, 300000)}");
        Console.WriteLine($"{Search(0)} {Search(12)} {Search(11)}");
        for (int bits = 0; bits < 16; bits += 3)
        {
            bool result = Note('a', bits, 0) && !Note('b', bits, 1) || (Note('c', bits, 2) ? Note('d', bits, 3) : !Note('e', bits, 0));
            trail += result ? "+ " : "- ";
        }
        Console.WriteLine(trail.TrimEnd());
    }
}

// expect: -2147483647 -4 10 -8 20 21 3 20 14 4 2147483646
// expect: 1 0 2 5 0 6 0 7 0
// expect: -1 0 2 6 99
// expect: 853 1491 1487148417
// expect: -10000 30403 91010
// expect: ace+ abce- acd- ab+ acd+ abcd+

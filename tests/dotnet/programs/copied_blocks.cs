// Unrolling and jump threading copy blocks. Each copy must compute from its own values.
using System;
using System.Runtime.CompilerServices;

class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int CountMatches(string[] words)
    {
        int count = 0;
        for (int i = 0; i < 3; i++)
            if (words[i] == "abc")
                count += 1 << i;
        return count;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int TestThrice(int key, int[] values)
    {
        int sum = key;
        if (key == 6) sum += values[0];
        if (key == 6) sum += values[1];
        if (key == 6) values[2]++;
        return sum;
    }

    static void Main()
    {
        string[] words = ["abd", new string("abc".AsSpan()), "xbc"];
        int[] values = [10, 100, 0];
        int matches = 0, sum = 0;
        for (int i = 0; i < 100_000; i++) {
            matches += CountMatches(words);
            sum += TestThrice(5 + i % 2, values);
        }
        Console.WriteLine(matches); // expect: 200000
        Console.WriteLine($"{sum} {values[2]}"); // expect: 6050000 50000
    }
}

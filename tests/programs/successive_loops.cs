// The second loop's limit comes out of the first, and the optimiser wants to copy both.
// skip-mode: gc-stress (it allocates too often)
using System;

static class Program
{
    static int TrimmedLength(char[] text)
    {
        int start = 0, end = text.Length - 1;
        while (start < text.Length && text[start] == ' ')
            start++;
        while (end >= start && text[end] == ' ')
            end--;
        return end - start + 1;
    }

    static void Main()
    {
        long sum = 0;
        for (int i = 0; i < 20000; i++)
            sum += TrimmedLength((new string(' ', 10 + i % 7) + new string('x', i % 5) + new string(' ', 10 + i % 3)).ToCharArray());
        Console.WriteLine(sum);
        // expect: 40000
    }
}

// The second loop's limit comes out of the first, and the optimiser wants to copy both.
// skip-mode: gc-stress (it allocates too often)
using System;
using System.Runtime.CompilerServices;

static class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int TrimmedLength(char[] text, int length)
    {
        int start = 0;
        while (start < length) {
            if (text[start] != ' ' && text[start] != 0)
                break;
            start++;
        }
        int end = length - 1;
        while (end >= start) {
            if (text[end] != ' ' && text[end] != 0)
                break;
            end--;
        }
        return end - start + 1;
    }

    static void Main()
    {
        long sum = 0;
        for (int i = 0; i < 20000; i++) {
            string text = new string(' ', 10 + i % 7) + new string('x', i % 5) + new string(' ', 10 + i % 3);
            sum += TrimmedLength(text.ToCharArray(), text.Length);
        }
        Console.WriteLine(sum);
        // expect: 40000
    }
}

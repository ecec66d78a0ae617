// Prints the line that an exception came from, as its stack trace has it, and something that a library makes.
using System;
using System.Text.RegularExpressions;

static class Lines
{
    static void Fail(int n)
    {
        n++;
        if (n > 1)
            throw new InvalidOperationException();
        Console.WriteLine(n);
    }

    static void Main()
    {
        try {
            Fail(1);
        } catch (InvalidOperationException e) {
            Console.WriteLine(Regex.Match(e.StackTrace, @"lines\.cs:(line )?(\d+)").Groups[2]);
        }
        Console.WriteLine(Uri.IsHexDigit('z'));
    }
}

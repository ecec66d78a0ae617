// mcs.exe, running on ilk, builds this.
using System;
using System.Linq;

static class Program
{
    static int Main(string[] words)
    {
        Console.WriteLine(string.Join(" ", from word in words orderby word select word.ToUpper()));
        return words.Length;
    }
}

// arguments: pear apple
// expect: APPLE PEAR
// expect-status: 2

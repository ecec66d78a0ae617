// Comparing and searching by culture, which is what String does by default.
using System;

static class Program
{
    static void Main()
    {
        string[] words = { "b", "B", "a-b", "ab", "Ab", "a b", "a1", "A", "a", "\u00e9", "e", "f", "", "_x", "coop", "co-op" };
        Array.Sort(words);
        Console.WriteLine(string.Join(",", words));

        var random = new Random(2);
        const string alphabet = "aAbBzZ019 _.,-'~\t\u00e9";
        int digest = 0;
        for (int round = 0; round < 150; round++) {
            string a = "", b = "";
            int letters = round % 3 == 0 ? alphabet.Length : round % 3 == 1 ? 13 : 4;
            for (int i = random.Next(6); i > 0; i--)
                a += alphabet[random.Next(letters)];
            for (int i = random.Next(3); i > 0; i--)
                b += alphabet[random.Next(letters)];
            digest = digest * 31 + Math.Sign(a.CompareTo(b)) + 3 * Math.Sign(string.Compare(a, b, true)) + 9 * string.Compare(b, a);
            digest = digest * 31 + a.IndexOf(b) + 3 * a.IndexOf(b, a.Length / 2) + 7 * a.LastIndexOf(b) + (a.StartsWith(b) ? 50 : 0) + (a.EndsWith(b) ? 99 : 0);
        }
        Console.WriteLine(digest);
    }
}

// expect: ,_x,a,A,a b,a1,ab,a-b,Ab,b,B,coop,co-op,e,é,f
// expect: 1642750093

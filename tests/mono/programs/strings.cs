// The native loops for text agree with plain loops, at every length round their vector width.
using System;
using System.Text;

static class Program
{
    static readonly Random random = new Random(1);

    static string RandomText(int length)
    {
        var chars = new char[length];
        for (int i = 0; i < length; i++)
            chars[i] = "ab\u0161\uff61"[random.Next(i % 5 == 0 ? 4 : 2)];
        return new string(chars);
    }

    static int PlainCompare(string a, string b)
    {
        for (int i = 0; i < a.Length && i < b.Length; i++)
            if (a[i] != b[i])
                return a[i] - b[i];
        return a.Length - b.Length;
    }

    static int PlainIndexOf(string text, string wanted)
    {
        for (int i = 0; i + wanted.Length <= text.Length; i++)
            if (PlainCompare(text.Substring(i, wanted.Length), wanted) == 0)
                return i;
        return -1;
    }

    static void Main()
    {
        int wrong = 0, hashes = 0;
        for (int length = 0; length < 40; length++) {
            string a = RandomText(length), wanted = RandomText(1 + length % 4);
            string b = a.Substring(0, random.Next(length + 1)) + RandomText(length % 3);
            if (Math.Sign(string.CompareOrdinal(a, b)) != Math.Sign(PlainCompare(a, b)) || (a == b) != (PlainCompare(a, b) == 0))
                wrong++;
            if (a.IndexOf(wanted, StringComparison.Ordinal) != PlainIndexOf(a, wanted))
                wrong++;
            if (a.IndexOf('\uff61') != PlainIndexOf(a, "\uff61"))
                wrong++;
            if (string.Join("b", a.Split('b')) != a || a.Split('b', '\0').Length != a.Length - a.Replace("b", "").Length + 1)
                wrong++;
            if (Encoding.UTF8.GetString(Encoding.UTF8.GetBytes(a)) != a)
                wrong++;
            hashes = hashes * 31 + a.GetHashCode() + string.CompareOrdinal(a, b) + a.LastIndexOf('b');
        }
        Console.WriteLine(wrong + " wrong, hashes " + hashes);

        string none = null, word = "word";
        Console.WriteLine("[" + string.Concat(none, none) + string.Concat(none, word, "", word) + "]");
        Console.WriteLine(ReferenceEquals(string.Concat(word, ""), word) + " " + (none == word) + " " + (none != null));
        Console.WriteLine(ReferenceEquals(string.Intern(new string(word.ToCharArray())), word));
        Console.WriteLine(string.IsInterned(new string('q', 3)) == null);
        Console.WriteLine(new StringBuilder("x").Append(12).Append('-', 3).Insert(1, "yz").Replace("z", "Z"));
        Console.WriteLine(string.Join("|", "a, b,,c".Split(',')) + " Stra\u00dfe ".Trim().ToUpperInvariant());
        Console.WriteLine(string.Join("|", ";a;;b,".Split(new[] { ';', ',' }, StringSplitOptions.RemoveEmptyEntries)) + "".Split(',').Length);
        Console.WriteLine("aaab".Replace("aa", "x") + "abab".Replace("ab", "") + "a.b".Replace(".", "...") + "aba".Replace('a', 'c'));
        Console.WriteLine("@Az[`{".ToUpper() + "@Az[`{".ToLower() + "\u00c9a".ToLower() + char.ToUpper('\u00e9') + char.ToLower('Z'));
        Console.WriteLine(BitConverter.ToString(Encoding.UTF8.GetBytes("a\u00e9\ud83d\ude00\ud83d")));
        Console.WriteLine((int)Encoding.UTF8.GetString(new byte[] { 0x61, 0xC3 })[1]);
    }
}

// expect: 0 wrong, hashes -2000471729
// expect: [wordword]
// expect: True False False
// expect: True
// expect: True
// expect: xyZ12---
// expect: a| b||cSTRAßE
// expect: a|b1
// expect: xaba...bcbc
// expect: @AZ[`{@az[`{éaÉz
// expect: 61-C3-A9-F0-9F-98-80-EF-BF-BD
// expect: 65533

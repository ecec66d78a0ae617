// Random patterns on random texts. A Regex with a time-out is run by the class library's own interpreter, so each
// pattern is tried both ways.
using System;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

static class Program
{
    static readonly Random random = new Random(4);
    static readonly string[] Atoms =
        @"a a b b c ab abc A é Ā \n . . [ab] [^a] [a-c] [^bĀ] [a-z-[b]] [b-ā] \w \W \d \s \S 1 \1 \k<n>".Split(' ');
    static readonly string[] Assertions = @"^ $ \b \B \A \z \Z \G (?!)".Split(' ');
    static readonly string[] Openings = "( ( ( (?: (?: (?: (?<n> (?<7> (?> (?= (?! (?<= (?<! (?<-n> (?(a) (?(1)".Split(' ');
    static readonly string[] Repeats = "* + ? * + {2} {1,2} {0,3} {2,}".Split(' ');
    static readonly RegexOptions[] Options = {
        0, 0, 0, RegexOptions.IgnoreCase, RegexOptions.Multiline, RegexOptions.Singleline, RegexOptions.ECMAScript,
        RegexOptions.IgnoreCase | RegexOptions.CultureInvariant,
    };

    static T Pick<T>(T[] items) => items[random.Next(items.Length)];

    static string Pattern(int depth)
    {
        var pattern = new StringBuilder();
        for (int count = 1 + random.Next(3); count > 0; count--) {
            int kind = random.Next(10);
            if (kind == 0) {
                pattern.Append(Pick(Assertions));
                continue;
            }
            string item = kind < 4 && depth > 0 ? Pick(Openings) + Pattern(depth - 1) + ")" : Pick(Atoms);
            int repeat = random.Next(10);
            if (repeat == 0) // the interpreter may never finish a lazy loop that can match nothing
                pattern.Append(kind < 4 || item[0] == '\\' ? $"(?:{item}.)" : item).Append(Pick(Repeats) + "?");
            else
                pattern.Append(item).Append(repeat < 4 ? Pick(Repeats) : "");
        }
        return random.Next(4) == 0 ? pattern + "|" + Pattern(depth - 1) : pattern.ToString();
    }

    static string Text()
    {
        const string alphabet = "abcabA \n1éĀāB";
        int letters = 2 + random.Next(alphabet.Length - 1);
        return new string(Enumerable.Range(0, random.Next(22)).Select(i => alphabet[random.Next(letters)]).ToArray());
    }

    static string Describe(Regex regex, string text, int start)
    {
        var all = new StringBuilder().Append(regex.IsMatch(text, start));
        for (Match match = regex.Match(text, start / 2, text.Length - start); match.Success; match = match.NextMatch())
            foreach (Group group in match.Groups)
                foreach (Capture capture in group.Captures)
                    all.Append($" {group.Name}:{capture.Index}+{capture.Length}");
        return all.ToString();
    }

    static bool Compare(string pattern, RegexOptions options)
    {
        try {
            Regex patient = new Regex(pattern, options), timed = new Regex(pattern, options, TimeSpan.FromHours(1));
            for (int i = 0; i < 6; i++) {
                string text = Text();
                int start = i < 4 ? 0 : random.Next(text.Length + 1);
                string expected = Describe(timed, text, start), found = Describe(patient, text, start);
                if (found != expected)
                    Console.WriteLine($"/{pattern}/ {options} on '{text}' from {start}: {found}, not {expected}");
            }
            return true;
        } catch (ArgumentException) {
            return false; // it names a group that it lacks
        }
    }

    static void Main(string[] args)
    {
        int rounds = args.Length > 0 ? int.Parse(args[0]) : 1500;
        Console.WriteLine(Enumerable.Range(0, rounds).Count(i => Compare(Pattern(2), Pick(Options))) > rounds / 2);

        string pairs = string.Concat(Enumerable.Repeat("ab", 3000)), groups = string.Concat(Enumerable.Repeat("(.)", 40));
        Console.WriteLine(Regex.Match(pairs + "c", "^(?:(a)|b)*c").Groups[1].Captures.Count);
        Console.WriteLine(Regex.Match(pairs, @"(a)(?:(b)\1)*").Length);
        Console.WriteLine(Regex.Match(pairs, groups).Groups[40].Index);
        Console.WriteLine(Regex.Match("aab", "(a|)+?b").Length);
        Console.WriteLine(Regex.Replace("on 2021-03-04, at 5", @"(?<y>\d{4})-(\d\d)-(\d\d)", "$2/$1/${y}"));
    }
}

// skip-mode: gc-stress x86-gc-stress (it allocates too often)
// expect: True
// expect: 3000
// expect: 5999
// expect: 39
// expect: 3
// expect: on 04/03/2021, at 5

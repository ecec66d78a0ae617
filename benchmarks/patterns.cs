// Regular expressions: extracting fields from a web server's log, validating, tokenising and rewriting.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

static class Program
{
    static readonly string[] Words = "index about cart search account image report admin news help".Split(' ');
    static uint state = 11;

    static int Next(int limit)
    {
        state = state * 1664525 + 1013904223;
        return (int)(state >> 8) % limit;
    }

    static string Word() => Words[Next(Words.Length)];

    static string NewLine() =>
        $"10.{Next(4)}.{Next(256)}.{Next(256)} {Word()}{(Next(9) == 0 ? ".." : ".")}{Word()}@{Word()}.example " +
        $"[2021-{1 + Next(12):D2}-{1 + Next(28):D2}] \"{(Next(5) == 0 ? "POST" : "GET")} /{Word()}/{Word()}.html?id={Next(9999)}\" " +
        $"{(Next(10) == 0 ? 404 : 200)} {Next(50000)}";

    static void Main(string[] args)
    {
        int count = args.Length > 0 ? int.Parse(args[0]) : 40000;
        string[] lines = Enumerable.Range(0, count).Select(i => NewLine()).ToArray();

        var entry = new Regex(@"^(?<host>\d+(?:\.\d+){3}) (?<user>\S+) \[[^\]]+\] ""(GET|POST) /(?<section>\w+)[^""]*"" (?<status>\d{3}) (?<size>\d+)$");
        var address = new Regex(@"^[a-z0-9]+(\.[a-z0-9]+)*@[a-z]+\.[a-z]{2,}$", RegexOptions.IgnoreCase | RegexOptions.Compiled);
        var sizes = new SortedDictionary<string, long>(StringComparer.Ordinal);
        int valid = 0;
        foreach (string line in lines)
        {
            GroupCollection fields = entry.Match(line).Groups;
            long size;
            sizes.TryGetValue(fields["section"].Value, out size);
            sizes[fields["section"].Value] = size + long.Parse(fields["size"].Value);
            valid += address.IsMatch(fields["user"].Value) ? 1 : 0;
        }
        Console.WriteLine($"{valid} valid addresses; {sizes.First().Key} sent {sizes.First().Value} bytes");

        string log = string.Join("\n", lines);
        Console.WriteLine($"{Regex.Matches(log, @"/(admin|account)/\w+\.html").Count} private pages");
        Console.WriteLine($"{lines.Take(count / 4).Sum(line => Regex.Split(line, @"\W+").Length)} tokens");
        string edited = Regex.Replace(log, @"\[(\d{4})-(\d\d)-(\d\d)\]", "$3/$2/$1");
        edited = Regex.Replace(edited, @"id=\d+", match => new string('#', match.Length));
        Console.WriteLine($"{Encoding.UTF8.GetBytes(edited).Sum(b => (long)b)} is the sum of the edited log");
    }
}

// arguments: 100
// expect: 93 valid addresses; about sent 95119 bytes
// expect: 22 private pages
// expect: 475 tokens
// expect: 647426 is the sum of the edited log

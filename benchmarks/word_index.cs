// Strings and dictionaries: counts words and pairs of words, finds anagrams, and searches an index.
using System;
using System.Collections.Generic;
using System.Text;

static class Program
{
    static readonly string[] Syllables = { "ta", "ri", "on", "el", "mu", "sa", "the", "ing", "or", "be", "ly", "no", "at", "ir" };
    static readonly char[] Separators = { ' ', ',', '.' };

    static string NewSentence(Random random)
    {
        var text = new StringBuilder();
        for (int words = random.Next(5, 16); words > 0; words--)
        {
            for (int count = 1 + random.Next(4) * random.Next(3) / 2; count > 0; count--)
                text.Append(Syllables[random.Next(Syllables.Length)]);
            text.Append(words == 1 ? "." : random.Next(8) == 0 ? ", " : " ");
        }
        text[0] = char.ToUpperInvariant(text[0]);
        return text.ToString();
    }

    static void Increment(Dictionary<string, int> counts, string key)
    {
        int count;
        counts.TryGetValue(key, out count);
        counts[key] = count + 1;
    }

    static string Commonest(Dictionary<string, int> counts)
    {
        var entries = new List<KeyValuePair<string, int>>(counts);
        entries.Sort((a, b) => a.Value != b.Value ? b.Value - a.Value : string.CompareOrdinal(a.Key, b.Key));
        return $"{counts.Count}, most often '{entries[0].Key}' ({entries[0].Value})";
    }

    static void Main(string[] args)
    {
        int sentences = args.Length > 0 ? int.Parse(args[0]) : 100000;
        var random = new Random(12);
        var words = new Dictionary<string, int>();
        var pairs = new Dictionary<string, int>();
        var index = new Dictionary<string, List<int>>();
        for (int number = 0; number < sentences; number++)
        {
            string previous = "";
            foreach (string word in NewSentence(random).ToLowerInvariant().Split(Separators, StringSplitOptions.RemoveEmptyEntries))
            {
                Increment(words, word);
                if (word.Length + previous.Length < 9)
                    Increment(pairs, previous + " " + word);
                previous = word;
                List<int> places;
                if (!index.TryGetValue(word, out places))
                    index[word] = places = new List<int>();
                places.Add(number);
            }
        }

        var anagrams = new Dictionary<string, int>();
        foreach (string word in words.Keys)
        {
            char[] letters = word.ToCharArray();
            Array.Sort(letters);
            Increment(anagrams, new string(letters));
        }
        var matches = new HashSet<int>(index["the"]);
        matches.IntersectWith(index["on"]);

        Console.WriteLine("words: " + Commonest(words));
        Console.WriteLine("pairs: " + Commonest(pairs));
        Console.WriteLine("anagrams: " + Commonest(anagrams));
        Console.WriteLine("matches: " + matches.Count);
    }
}

// arguments: 300
// expect: words: 702, most often 'no' (139)
// expect: pairs: 1304, most often ' sa' (19)
// expect: anagrams: 419, most often 'ainort' (8)
// expect: matches: 38

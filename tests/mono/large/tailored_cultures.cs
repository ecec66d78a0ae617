// Some cultures sort even plain ASCII, or change its case, in ways of their own.
using System;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

static class Program
{
    static void Main()
    {
        foreach (string name in new[] { "en-US", "cs-CZ", "da-DK", "tr-TR" }) {
            CultureInfo.CurrentCulture = new CultureInfo(name);
            string sorted = string.Join(" ", "aa ch d i z".Split(' ').OrderBy(word => word));
            Console.WriteLine($"{sorted} {"chat".StartsWith("c")} {(int)"i".ToUpper()[0]} {(int)char.ToLower('I')} " +
                              $"{"i".ToUpperInvariant()} {Regex.IsMatch("I", "i", RegexOptions.IgnoreCase)}");
        }
    }
}

// expect: aa ch d i z True 73 105 I True
// expect: aa d ch i z False 73 105 I True
// expect: ch d i z aa True 73 105 I True
// expect: aa ch d i z True 304 305 I False

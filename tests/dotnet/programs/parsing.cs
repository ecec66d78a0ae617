// Reading dates and other values from text, and moving files between file systems.
using System;
using System.Collections;
using System.IO;

foreach (string text in new[] { "2024-03-01", "March 1, 2024", "0001-01-01", "3 PM", "00:00", "2024-03-01 00:00",
                                "2024-03-01T12:30:00", "2024-03-01T23:30:00-05:00", "12:30Z" })
    Console.WriteLine($"{Read(() => DateOnly.Parse(text))} {Read(() => TimeOnly.Parse(text))} {DateOnly.TryParse(text, out _)}");
Console.WriteLine($"{Read(() => DateOnly.ParseExact("Fri, 01 Mar 2024", "r"))} {Read(() => TimeOnly.ParseExact("12:30:15.2500000", "o", null, default))}");
Console.WriteLine(Comparer.Default.Compare(new TimeOnly(1, 0), new TimeOnly(2, 0)));

const StringSplitOptions Tidy = StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries;
Console.WriteLine(string.Join("|", " a, ,b ; ,c, d".Split([',', ';'], 3, Tidy)));
Console.WriteLine(string.Join("|", " a, ,b ; ,c, d".Split([", ", ";"], 3, StringSplitOptions.TrimEntries)));

string from = $"/dev/shm/{Guid.NewGuid()}", to = Path.GetTempFileName();
File.WriteAllText(from, "moved");
File.Move(from, to, true);
Console.WriteLine($"{File.ReadAllText(to)} {File.Exists(from)}");
File.Delete(to);

static string Read(Func<IFormattable> parse)
{
    try {
        return parse().ToString("O", null);
    } catch (FormatException) {
        return "no";
    }
}

// expect: 2024-03-01 no True
// expect: 2024-03-01 no True
// expect: 0001-01-01 no True
// expect: no 15:00:00.0000000 False
// expect: no 00:00:00.0000000 False
// expect: no no False
// expect: 2024-03-01 12:30:00.0000000 True
// expect: no no False
// expect: no no False
// expect: 2024-03-01 12:30:15.2500000
// expect: -1
// expect: a|b|c, d
// expect: a|,b|,c, d
// expect: moved False

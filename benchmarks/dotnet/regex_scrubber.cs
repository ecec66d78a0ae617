// Scrubbing a log with regular expressions of each engine: generated, compiled, interpreted and non-backtracking.
using System.Text.RegularExpressions;

var random = new Random(9);
string Detail() => random.Next(6) switch
{
    0 => $"{random.Word()}.{random.Word()}@example.org",
    1 => $"192.0.2.{random.Next(256)}",
    2 => $"https://example.org/{random.Word()}?token={random.Next():x8}",
    3 => random.Pick("Timeout", "connection refused", "DENIED"),
    _ => $"took {random.Next(5000)} ms",
};
var lines = Workload.Many(3000, i =>
    $"2024-03-{i % 28 + 1:D2} {i % 24:D2}:{i % 60:D2} [{random.Pick("INFO", "WARN", "ERROR")}] {random.Word()}: {random.Words(4)} {Detail()}  {random.Words(3)} {Detail()}");
string log = string.Join('\n', lines);

var address = new Regex(@"\b(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)\b", RegexOptions.Compiled);
var link = new Regex(@"https?://[^/\s]+(/[^\s?]*)\?token=([0-9a-f]+)", RegexOptions.Compiled);
var duration = new Regex(@"took (\d+) ms");
var failure = new Regex("timeout|refused|denied", RegexOptions.NonBacktracking | RegexOptions.IgnoreCase | RegexOptions.CultureInvariant);
var checksum = new Checksum();

for (int round = Workload.Rounds(args, 390); round > 0; round--)
{
    foreach (string line in lines)
    {
        var entry = Patterns.Entry.Match(line);
        if (entry.Groups["level"].ValueSpan is "INFO")
            continue;
        string message = Patterns.Email.Replace(entry.Groups["message"].Value, "<$1>");
        checksum.Add(Patterns.Spaces.Split(message).Length);
        if (duration.Match(message) is { Success: true } match)
            checksum.Add(int.Parse(match.Groups[1].ValueSpan));
    }
    foreach (var match in address.EnumerateMatches(log))
        checksum.Add(match.Index);
    checksum.Add(link.Replace(log, match => match.Groups[1].Value));
    checksum.Add(failure.Count(log));
}
Console.WriteLine(checksum);

static partial class Patterns
{
    [GeneratedRegex(@"^(?<date>\d{4}-\d\d-\d\d) (?<time>[\d:]+) \[(?<level>[A-Z]+)\] (?<source>\w+): (?<message>.*)$")]
    public static partial Regex Entry { get; }

    [GeneratedRegex(@"[\w.+-]+@([\w-]+\.[\w.]+)")]
    public static partial Regex Email { get; }

    [GeneratedRegex(@"\s+")]
    public static partial Regex Spaces { get; }
}

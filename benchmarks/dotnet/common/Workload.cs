// How much work a program does, and the made-up text that it does it on.
using System.Globalization;

static class Workload
{
    static readonly string[] Syllables =
        ["an", "ber", "cor", "da", "el", "fin", "gra", "hol", "is", "jun", "ka", "lor", "mi", "nor", "os", "pre", "ra", "sto", "tu", "ven"];

    // A program's one argument scales its rounds: 0.1 makes it about a tenth as long.
    public static int Rounds(string[] args, int byDefault) =>
        args is [var scale] ? Math.Max(1, (int)(byDefault * double.Parse(scale, CultureInfo.InvariantCulture))) : byDefault;

    public static T[] Many<T>(int count, Func<int, T> make) => [.. Enumerable.Range(0, count).Select(make)];

    public static T Pick<T>(this Random random, params ReadOnlySpan<T> items) => items[random.Next(items.Length)];

    public static string Word(this Random random) => string.Concat(random.GetItems(Syllables, random.Next(1, 5)));

    public static string Words(this Random random, int count) => string.Join(' ', Many(count, _ => random.Word()));

    // A number below the limit, with the small ones much the likeliest, as are popular keys and common words.
    public static int Skewed(this Random random, int limit)
    {
        double x = random.NextDouble();
        return (int)(x * x * x * limit);
    }
}

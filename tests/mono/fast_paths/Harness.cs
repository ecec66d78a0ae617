// Prints what the class library answers to seeded random questions. ../fast_paths.sh compares that with and without
// ilk's fast paths. Arguments: FAMILY SEED ROUNDS [CULTURE]
using System;
using System.Collections;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text;

// It finds the cultures that it answers with only when it is asked.
class MixedCulture : CultureInfo
{
    public MixedCulture() : base("en-US") { }
    public override TextInfo TextInfo => GetCultureInfo("tr-TR").TextInfo;
    public override CompareInfo CompareInfo => GetCultureInfo("da-DK").CompareInfo;
}

static partial class Program
{
    static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
    static readonly StreamWriter output = new StreamWriter(Console.OpenStandardOutput());
    static Random random;

    static int Below(int limit) => random.Next(limit);
    static bool Rarely() => Below(12) == 0;
    static T OneOf<T>(params T[] choices) => choices[Below(choices.Length)];
    static T[] Several<T>(int count, Func<T> make) => Enumerable.Range(0, count).Select(_ => make()).ToArray();
    static int AnyLength() => Below(OneOf(3, 10, 20, 40, 80));
    // It is now and then just outside.
    static int Within(int length) => Rarely() ? OneOf(-1, length + 1, int.MaxValue, int.MinValue) : Below(length + 1);
    static long AnyBits() => ((long)random.Next() << 33 ^ (long)random.Next() << 11 ^ random.Next()) >> Below(64);

    static string Show(object value)
    {
        if (value == null)
            return "null";
        if (value is string || value is char)
            return Quote(value.ToString());
        if (value is double || value is float)
            return BitConverter.DoubleToInt64Bits(Convert.ToDouble(value)).ToString("x");
        if (value is decimal number)
            return Show(decimal.GetBits(number));
        if (value is Exception failure)
            return failure.GetType() + Show(failure.Message) + (failure.InnerException == null ? "" : Show(failure.InnerException));
        if (value is IEnumerable items)
            return "[" + string.Join(", ", items.Cast<object>().Select(Show)) + "]";
        if (value is Pair pair)
            return Show(All(pair.first, pair.third));
        return value.GetType().Name + Quote(Convert.ToString(value, Invariant));
    }

    static string Quote(string text)
    {
        var shown = new StringBuilder("\"");
        foreach (char c in text)
            shown.Append(c < ' ' || c > '~' ? "\\u" + ((int)c).ToString("x4") : c.ToString());
        return shown + "\"";
    }

    static void Given(params object[] inputs) => output.WriteLine("given " + Show(inputs));

    static void Ask(Func<object> question, [CallerMemberName] string family = "", [CallerLineNumber] int line = 0)
    {
        string answer;
        try {
            answer = Show(question());
        } catch (Exception failure) {
            answer = "throws " + Show(failure);
        }
        output.WriteLine(family + ":" + line + " " + answer);
    }

    static object[] All(params object[] answers) => answers;

    static CultureInfo CultureNamed(string name)
    {
        if (name == "subclass")
            return new MixedCulture();
        if (name != "odd-signs")
            return new CultureInfo(name);
        var culture = new CultureInfo("en-US");
        culture.NumberFormat.NegativeSign = OneOf("\u2212", "1", "minus");
        culture.NumberFormat.PositiveSign = OneOf("+", "2", "-");
        return culture;
    }

    static void Main(string[] words)
    {
        random = new Random(int.Parse(words[1]));
        var family = (Action)Delegate.CreateDelegate(typeof(Action), typeof(Program), words[0]);
        // The culture comes and goes, since nothing that is remembered under one may be told under another.
        for (int round = 0, count = int.Parse(words[2]); round < count; round++) {
            if (words.Length > 3 && round >= count / 4)
                CultureInfo.CurrentCulture = round % 5 == 0 ? Invariant : CultureNamed(words[3]);
            family();
        }
        output.WriteLine("finished");
        output.Flush();
    }
}

using System;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

static partial class Operations
{
    const string Line = "The quick brown fox, aged 12, jumps over the lazy dog's well-kept kennel at 10:45 on Monday";
    static readonly string[] Words = Line.Split(' ');
    static readonly string Page = string.Join("\n", Enumerable.Repeat(Line, 11));

    static string Word(int i) => Words[i & 15];

    static void AddText()
    {
        AddStrings();
        AddBuilders();
        AddEncodings();
        AddPatterns();
    }

    static void AddStrings()
    {
        string padded = "  " + Line + " \n", upper = Line.ToUpper();
        char[] letters = Line.ToCharArray(), stops = { ':', '-', '!' };
        string[] commas = { ", " };
        var words = Words.ToList();
        Add("string.concat2", i => Keep(Word(i) + Word(i + 1)));
        Add("string.concat6", i => Keep(Word(i) + " " + Word(i + 1) + " " + Word(i + 2) + "."));
        Add("string.concat_int", i => Keep("item" + (i & 1023)));
        Add("string.concat_char", i => Keep(Word(i) + letters[i & 63]));
        Add("string.concat_objects", i => Keep("(" + (i & 1023) + ", " + (i & 7) + ")"));
        Add("string.format", i => Keep($"{Word(i)} has {i & 1023} of {Word(i + 1)}"));
        Add("string.format_aligned", i => Keep($"{Word(i),-10}|{i & 1023,6}|{i * 0.37:F2}"));
        Add("string.join_list", i => Keep(string.Join(",", words)));
        Add("string.join_ints", i => Keep(string.Join(",", Enumerable.Range(i & 255, 16))));
        Add("string.substring", i => Keep(Line.Substring(i & 31, 12)));
        Add("string.split", i => Keep(Line.Split(' ')));
        Add("string.split_white", i => Keep(Line.Split((char[])null, StringSplitOptions.RemoveEmptyEntries)));
        Add("string.split_string", i => Keep(Line.Split(commas, StringSplitOptions.None)));
        Add("string.split_limit", i => Keep(Line.Split(stops, 2)));
        Add("string.replace", i => Keep(Line.Replace("the", "a")));
        Add("string.trim", i => Keep(padded.Trim()));
        Add("string.trim_chars", i => Keep(Word(i).Trim(',', '.', ';')));
        Add("string.pad", i => Keep(Word(i).PadLeft(20)));
        Add("string.insert_remove", i => Keep(Line.Insert(10, "xy").Remove(20, 3)));
        Add("string.from_chars", i => Keep(new string(letters)));
        Add("string.repeat", i => Keep(new string('-', 60)));
        Add("string.to_chars", i => Keep(Line.ToCharArray()));
        Add("string.to_upper", i => Keep(Line.ToUpper()));
        Add("string.contains", i => Line.Contains("kennel") ? 1 : 0);
        Add("string.index_char", i => Line.IndexOf(':'));
        Add("string.index_any", i => Line.IndexOfAny(stops));
        Add("string.index_from", i => Line.IndexOf("kennel", 5));
        Add("string.index_ordinal", i => Line.IndexOf("kennel", StringComparison.Ordinal));
        Add("string.index_no_case", i => Line.IndexOf("KENNEL", StringComparison.OrdinalIgnoreCase));
        Add("string.last_index_char", i => Line.LastIndexOf('q'));
        Add("string.last_index", i => Line.LastIndexOf("quick"));
        Add("string.starts", i => Line.StartsWith("The quick") ? 1 : 0);
        Add("string.starts_ordinal", i => Line.StartsWith("The quick", StringComparison.Ordinal) ? 1 : 0);
        Add("string.ends_ordinal", i => Line.EndsWith("Monday", StringComparison.Ordinal) ? 1 : 0);
        Add("string.equals_no_case", i => Line.Equals(upper, StringComparison.OrdinalIgnoreCase) ? 1 : 0);
        Add("string.compare", i => string.Compare(Word(i), Word(i + 3)));
        Add("string.compare_no_case", i => string.Compare(Word(i), Word(i + 3), true));
        Add("string.compare_ordinal", i => string.CompareOrdinal(Word(i), Word(i + 3)));
        Add("string.hash", i => Line.GetHashCode());
        Add("string.is_blank", i => string.IsNullOrWhiteSpace(padded) ? 1 : 0);
        Add("char.classes", i => Line.Count(c => char.IsLetterOrDigit(c) || char.IsWhiteSpace(c) || char.IsPunctuation(c)));
        Add("char.to_string", i => Keep(letters[i & 63].ToString()));
    }

    static void AddBuilders()
    {
        var text = new StringBuilder();
        Func<StringBuilder> cleared = () => text.Clear();
        Add("builder.words", i => Keep(Words.Aggregate(new StringBuilder(), (b, word) => b.Append(word).Append(' ')).ToString()));
        Add("builder.chars", i => { text.Clear(); foreach (char c in Line) text.Append(c); return text.Length; });
        Add("builder.numbers", i => cleared().Append(i).Append(-i).Append((long)i * i).Length);
        Add("builder.double", i => cleared().Append((i & 1023) * 0.37).Length);
        Add("builder.format", i => cleared().AppendFormat("{0}: {1}, {2}", Word(i), i, true).Length);
        Add("builder.line", i => cleared().AppendLine(Line).AppendLine().Length);
        Add("builder.repeat", i => cleared().Append(' ', 40).Length);
        Add("builder.insert", i => cleared().Append(Line).Insert(0, Word(i)).Remove(5, 3).Length);
        Add("builder.replace", i => cleared().Append(Line).Replace("the", "a").Length);
        Add("builder.index", i => { cleared().Append(Line); for (int k = 0; k < text.Length; k++) text[k]++; return 1; });
    }

    static void AddEncodings()
    {
        string accented = Page.Replace('e', '\u00e9');
        byte[] bytes = Encoding.UTF8.GetBytes(Page), accentedBytes = Encoding.UTF8.GetBytes(accented);
        string base64 = Convert.ToBase64String(bytes);
        Add("encoding.utf8_bytes", i => Keep(Encoding.UTF8.GetBytes(Page)));
        Add("encoding.utf8_short", i => Keep(Encoding.UTF8.GetBytes(Word(i))));
        Add("encoding.utf8_string", i => Keep(Encoding.UTF8.GetString(bytes)));
        Add("encoding.accented_bytes", i => Keep(Encoding.UTF8.GetBytes(accented)));
        Add("encoding.accented_string", i => Keep(Encoding.UTF8.GetString(accentedBytes)));
        Add("encoding.ascii_bytes", i => Keep(Encoding.ASCII.GetBytes(Page)));
        Add("encoding.ascii_string", i => Keep(Encoding.ASCII.GetString(bytes)));
        Add("encoding.utf16_bytes", i => Keep(Encoding.Unicode.GetBytes(Page)));
        Add("encoding.to_base64", i => Keep(Convert.ToBase64String(bytes)));
        Add("encoding.from_base64", i => Keep(Convert.FromBase64String(base64)));
        Add("encoding.hex", i => Keep(BitConverter.ToString(bytes, 0, 32)));
        Add("encoding.bit_converter", i => BitConverter.ToInt32(BitConverter.GetBytes(i), 0));
    }

    static void AddPatterns()
    {
        Regex time = new Regex(@"(\d+):(\d+)"), word = new Regex(@"\w+"), literal = new Regex("kennel at 11");
        Regex compiled = new Regex(@"(\d+):(\d+)", RegexOptions.Compiled), choice = new Regex("agg[ae]d|[cf]ot|ken+ed");
        Regex address = new Regex(@"^[\w.+-]+@[a-z0-9-]+(\.[a-z]+)+$", RegexOptions.IgnoreCase);
        Add("regex.groups", i => time.Match(Line).Groups[2].Value.Length);
        Add("regex.compiled", i => compiled.Match(Line).Groups[2].Value.Length);
        Add("regex.static", i => Regex.IsMatch(Word(i), @"^[a-z]+$") ? 1 : 0);
        Add("regex.new", i => new Regex(@"(\w+)@(\d{2,4})\.com").IsMatch("ab@123.com") ? 1 : 0);
        Add("regex.words", i => word.Matches(Line).Count);
        Add("regex.literal", i => literal.IsMatch(Page) ? 1 : 0);
        Add("regex.choice", i => choice.IsMatch(Page) ? 1 : 0);
        Add("regex.address", i => address.IsMatch("First.Last+tag@mail-host.example.org") ? 1 : 0);
        Add("regex.replace", i => Keep(Regex.Replace(Line, @"\s+", "_")));
        Add("regex.split", i => Keep(Regex.Split(Line, @"[ ,]+")));
    }
}

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading.Tasks;

// Its first read is at once, and its second never ends.
class StalledStream : MemoryStream
{
    int reads;
    public StalledStream(byte[] bytes) : base(bytes) { }
    public override Task<int> ReadAsync(byte[] buffer, int offset, int count, System.Threading.CancellationToken token) =>
        reads++ == 0 ? base.ReadAsync(buffer, offset, count, token) : new TaskCompletionSource<int>().Task;
}

static partial class Program
{
    static readonly string[] Alphabets = {
        "ab", "aAbB", "iI\u0130\u0131a", "achzAH", "a-'A b", "a,; \t", "ab\r\n", "a\0b", "ae\u00e6\u00e9\u0301s\u00df\u00ad",
        "a\u0430\u0410\u0451\u0435\u0439\u0438\u0306", "a\ud83d\ude00\uffff\u200d", Range(' ', '~'), Range('\0', '\u00ff'),
    };

    static string Range(char first, char last) => new string(Enumerable.Range(first, last - first + 1).Select(c => (char)c).ToArray());
    static string TextOf(string alphabet, int length) => new string(Several(length, () => alphabet[Below(alphabet.Length)]));

    // A part of the text, or the text with a small change, or anything.
    static string Like(string text, string alphabet)
    {
        int start = Below(text.Length + 1), length = Below(text.Length - start + 1);
        switch (Below(6)) {
        case 0: return text.Substring(start, Math.Min(length, 3));
        case 1: return OneOf(text.Substring(start), text.Substring(0, start));
        case 2: return text.Insert(start, TextOf(alphabet, 1));
        case 3: return text.Substring(0, start) + TextOf(alphabet, text.Length - start);
        case 4: return Rarely() ? null : new string(text.ToCharArray());
        default: return TextOf(alphabet, Below(3));
        }
    }

    static void Strings()
    {
        string alphabet = OneOf(Alphabets), a = TextOf(alphabet, AnyLength()), b = Like(a, alphabet), c = Like(a, alphabet);
        char x = TextOf(alphabet, 1)[0], y = TextOf(alphabet, 1)[0];
        char[] wanted = Rarely() ? null : TextOf(alphabet, Below(OneOf(3, 16, 40))).ToCharArray();
        int start = Within(a.Length), count = Within(Math.Max(0, Math.Min(a.Length, a.Length - start)));
        var options = (StringSplitOptions)OneOf(0, 0, 1, 1, 2, -1);
        Func<string, object> made = result => All(result, (object)result == (object)a, (object)result == (object)b, (object)result == (object)string.Empty);
        Given(a, b, c, x, y, wanted, start, count, options);
        Ask(() => All(a == b, a != b, a.Equals(b), string.Equals(b, c), a.Equals((object)b), a.GetHashCode()));
        Ask(() => ((Func<string, bool>)Delegate.CreateDelegate(typeof(Func<string, bool>), null, typeof(string).GetMethod("Equals", new[] { typeof(string) })))(b));
        Ask(() => All(string.CompareOrdinal(a, b), string.Compare(a, b, StringComparison.OrdinalIgnoreCase), a.Equals(b, StringComparison.OrdinalIgnoreCase)));
        Ask(() => StringComparer.OrdinalIgnoreCase.GetHashCode(b));
        Ask(() => All(a.AsSpan().SequenceCompareTo(b.AsSpan()), a.AsSpan().SequenceEqual(b.AsSpan()), a.AsSpan().LastIndexOf(x)));
        Ask(() => a.Contains(b));
        Ask(() => a.IndexOf(b, start, count, StringComparison.Ordinal));
        Ask(() => a.IndexOf(x, start, count));
        Ask(() => a.LastIndexOf(x, start));
        Ask(() => a.IndexOfAny(wanted, start, count));
        Ask(() => made(a.Substring(start, count)));
        Ask(() => All(made(string.Concat(a, b)), made(string.Concat(b, null, a)), made(string.Concat(c, "", a, b))));
        Ask(() => made(string.Join(b, new[] { a, c, null, b }, start % 5, count % 5)));
        Ask(() => a.Split(wanted, options).Select(made));
        Ask(() => a.Split(wanted, count, options).Select(made));
        Ask(() => made(a.Replace(x, y)));
        Ask(() => made(a.Replace(b, c)));
        Ask(() => All(made(a.ToUpper()), made(a.ToLower()), made(a.ToUpperInvariant()), made(a.ToLowerInvariant())));
        Ask(() => All(char.ToUpper(x), char.ToLower(x), char.ToUpperInvariant(x), char.ToLowerInvariant(x)));
        var builder = new StringBuilder(1 + Below(30), OneOf(30, int.MaxValue));
        Ask(() => builder.Append(x, count % 100).Append(start).Append(AnyBits()).Append(y, 9));
        Ask(() => All(builder.ToString(), builder.Capacity));
        Ask(() => new StringBuilder(20, 30).Append(y, 25).Append(long.MaxValue >> Below(63)));
    }

    static void Collation()
    {
        string alphabet = OneOf(Alphabets), a = TextOf(alphabet, Below(OneOf(4, 24))), b = Like(a, alphabet);
        int start = Within(a.Length), count = Within(Math.Max(0, Math.Min(a.Length, a.Length - start)));
        var options = OneOf(CompareOptions.None, CompareOptions.None, CompareOptions.IgnoreCase, CompareOptions.IgnoreSymbols, CompareOptions.StringSort, (CompareOptions)64);
        Given(a, b, start, count, options);
        Ask(() => All(string.Compare(a, b), a.CompareTo(b), string.Compare(b, a, true), string.Compare(a, b, StringComparison.InvariantCulture)));
        Ask(() => a.IndexOf(b));
        Ask(() => a.IndexOf(b, start, count));
        Ask(() => a.LastIndexOf(b));
        Ask(() => a.LastIndexOf(b, start, Math.Min(count, 5)));
        Ask(() => a.StartsWith(b));
        Ask(() => a.EndsWith(b));
        CompareInfo rules = CultureInfo.CurrentCulture.CompareInfo;
        Ask(() => rules.Compare(a, b, options));
        Ask(() => rules.Compare(a, start, count, b, 0, Math.Min(count, b.Length), options));
        Ask(() => All(rules.IsPrefix(a, b, options), rules.IsSuffix(a, b, options), rules.IndexOf(a, b, options)));
    }

    static void Encodings()
    {
        string text = TextOf(OneOf(Alphabets), AnyLength());
        Encoding encoding = OneOf(Encoding.UTF8, Encoding.ASCII, new UTF8Encoding(false, true),
                                  Encoding.GetEncoding("us-ascii", EncoderFallback.ExceptionFallback, new DecoderReplacementFallback("<?>")),
                                  Encoding.GetEncoding("utf-8", new EncoderReplacementFallback("<?>"), new DecoderReplacementFallback("<?>")));
        byte[] bytes = Below(3) == 0 ? text.Select(c => (byte)c).ToArray() : Encoding.UTF8.GetBytes(text);
        int start = Within(bytes.Length), count = Within(Math.Max(0, Math.Min(bytes.Length, bytes.Length - start))), room = Below(12);
        Given(text, encoding.WebName, start, count, room);
        Ask(() => All(encoding.GetByteCount(text), encoding.GetBytes(text)));
        Ask(() => All(encoding.GetCharCount(bytes, start, count), encoding.GetString(bytes, start, count)));
        Ask(() => encoding.GetBytes(text, 0, text.Length, new byte[room * 4], 0));
        Ask(() => encoding.GetChars(bytes, 0, bytes.Length, new char[room * 4], 0));
        Ask(() => Convert.ToBase64String(bytes, start, count, (Base64FormattingOptions)(room % 2)));
        Encoder encoder = encoding.GetEncoder();
        Decoder decoder = encoding.GetDecoder();
        for (int step = 0, charsAt = 0, bytesAt = 0; step < 6; step++) {
            int piece = Below(5);
            bool flushes = Rarely();
            Ask(() => {
                var into = new byte[room];
                encoder.Convert(text.ToCharArray(), charsAt, Math.Min(piece, text.Length - charsAt), into, 0, room, flushes, out int used, out int made, out bool done);
                return All(into, charsAt += used, made, done);
            });
            Ask(() => {
                var into = new char[room];
                decoder.Convert(bytes, bytesAt, Math.Min(piece, bytes.Length - bytesAt), into, 0, room, flushes, out int used, out int made, out bool done);
                return All(into, bytesAt += used, made, done);
            });
        }

        string lines = TextOf("aab\r\n\n", AnyLength() * 4);
        foreach (var reader in new TextReader[] { new StringReader(lines), new StreamReader(new StalledStream(Encoding.UTF8.GetBytes(lines)), Encoding.UTF8, false, 128, Rarely()) }) {
            Ask(() => Several(Below(40), reader.ReadLine));
            if (Rarely())
                reader.Dispose();
            else if (Rarely())
                Ask(() => reader.ReadToEndAsync().IsCompleted);
            Ask(() => All(reader.ReadLine(), reader.Read()));
        }

        HashAlgorithm digest = OneOf<HashAlgorithm>(new MD5CryptoServiceProvider(), new SHA1CryptoServiceProvider(), new SHA1Managed(), new SHA256Managed());
        byte[] message = Several(Below(300), () => (byte)Below(256));
        Ask(() => digest.TransformBlock(message, start, count, null, 0));
        if (Rarely())
            digest.Dispose();
        Ask(() => All(digest.TransformBlock(message, 0, message.Length, null, 0), digest.ComputeHash(message)));
    }

    static string AnyPattern(int depth)
    {
        Func<string> part = () => AnyPattern(depth - 1);
        switch (depth == 0 ? 0 : Below(8)) {
        case 0:
            return OneOf("a", "b", "i", "I", "ab", "\u0131", "\u00e9", ".", @"\w", @"\W", @"\d", @"\s", "[a-i]", "[^a]", "[^\u0130b]", @"\p{Lu}", "[a-z-[b]]",
                         "^", "$", @"\b", @"\B", @"\G", @"\A", @"\z", @"\Z", @"\1", "", "\n");
        case 1: return part() + "|" + part();
        case 2: return OneOf("(", "(", "(?<n>", "(?<7>", "(?>", "(?=", "(?!", "(?<=", "(?<!", "(?i:", "(?-i:", "(?s:", "(?m:") + part() + ")";
        case 3: return OneOf("(?:", "(") + part() + ")" + OneOf("*", "+", "?", "{2}", "{0,2}", "{1,3}", "{2,}", "??", "{0,2}?", "{1,3}?");
        // The IL may never leave a lazy loop that has no bound and matches nothing.
        case 4: return OneOf("(?:", "(") + OneOf("", "(?:" + part() + ")") + OneOf(".", "a", "[^b]") + ")" + OneOf("*?", "+?", "{2,}?");
        default: return part() + part();
        }
    }

    static Regex earlierRegex = new Regex("i", RegexOptions.IgnoreCase);

    static void Patterns()
    {
        string pattern = AnyPattern(1 + Below(4));
        var options = OneOf(RegexOptions.None, RegexOptions.None, RegexOptions.IgnoreCase, RegexOptions.IgnoreCase | RegexOptions.CultureInvariant, RegexOptions.Multiline,
                            RegexOptions.ECMAScript, RegexOptions.ExplicitCapture, RegexOptions.Compiled, RegexOptions.RightToLeft);
        Regex regex = earlierRegex;
        Given(pattern, options);
        if (Below(4) > 0)
            Ask(() => earlierRegex = regex = new Regex(pattern, options));
        Func<Match, object> whole = match => All(match.Success, match.Groups.Cast<Group>().Select(g => g.Captures.Cast<Capture>().Select(c => c.Index + "+" + c.Length)));
        for (int i = 0; i < 3; i++) {
            string text = Rarely() && Rarely() ? null : TextOf(OneOf("ab", "abiI \n1", "aiI\u0130\u0131\u00e9\u00c9\u212a"), Below(10));
            int start = Within(text?.Length ?? 0), count = Below(5);
            Given(text, start, count);
            Ask(() => regex.IsMatch(text));
            Ask(() => regex.Matches(text, start).Cast<Match>().Take(12).Select(whole));
            Ask(() => whole(regex.Match(text, start, count).NextMatch()));
            Ask(() => All(regex.Replace(text, "<$0$1>", 12), regex.Split(text, 12)));
        }
    }
}

// Strings, characters, the console and files.
extern alias internals;
using System.Runtime.CompilerServices;

namespace System
{
    public static class StringAdditions
    {
        public static ref char GetPinnableReference(string self) => ref ((internals::System.String)(object)self).GetRawStringData();
        public static void CopyTo(string self, Span<char> target) => self.AsSpan().CopyTo(target);
        public static bool TryCopyTo(string self, Span<char> target) => self.AsSpan().TryCopyTo(target);
        public static int GetHashCode(ReadOnlySpan<char> text) => text.ToString().GetHashCode();
        public static int GetHashCode(ReadOnlySpan<char> text, StringComparison comparison) => text.ToString().GetHashCode(comparison);
        public static string Create(IFormatProvider provider, ref DefaultInterpolatedStringHandler text) => text.ToStringAndClear();
        public static string Create(IFormatProvider provider, Span<char> space, ref DefaultInterpolatedStringHandler text) => text.ToStringAndClear();

        public static string Concat(ReadOnlySpan<char> a, ReadOnlySpan<char> b) => a.ToString() + b.ToString();
        public static string Concat(ReadOnlySpan<char> a, ReadOnlySpan<char> b, ReadOnlySpan<char> c) => a.ToString() + b.ToString() + c.ToString();
        public static string Concat(ReadOnlySpan<char> a, ReadOnlySpan<char> b, ReadOnlySpan<char> c, ReadOnlySpan<char> d) =>
            a.ToString() + b.ToString() + c.ToString() + d.ToString();
        public static string Concat(ReadOnlySpan<string> values) => string.Concat(values.ToArray());
        public static string Concat(ReadOnlySpan<object> values) => string.Concat(values.ToArray());
        public static string Format(string format, ReadOnlySpan<object> values) => string.Format(format, values.ToArray());
        public static string Format(IFormatProvider provider, string format, ReadOnlySpan<object> values) => string.Format(provider, format, values.ToArray());
        public static string Join(string separator, ReadOnlySpan<string> values) => string.Join(separator, values.ToArray());
        public static string Join(string separator, ReadOnlySpan<object> values) => string.Join<object>(separator, values.ToArray());
        public static string Join(char separator, ReadOnlySpan<string> values) => string.Join(separator, values.ToArray());
        public static string Join(char separator, ReadOnlySpan<object> values) => string.Join<object>(separator, values.ToArray());
        public static string[] Split(string self, ReadOnlySpan<char> separators) => self.Split(separators.ToArray());

        // Mono has these, but refuses the option TrimEntries.
        const StringSplitOptions TrimEntries = (StringSplitOptions)2;

        public static string[] Split(string self, char separator, StringSplitOptions options) => Trimmed(self.Split(separator, options & ~TrimEntries), options);
        public static string[] Split(string self, char[] separators, StringSplitOptions options) => Trimmed(self.Split(separators, options & ~TrimEntries), options);
        public static string[] Split(string self, string separator, StringSplitOptions options) => Trimmed(self.Split(separator, options & ~TrimEntries), options);
        public static string[] Split(string self, string[] separators, StringSplitOptions options) => Trimmed(self.Split(separators, options & ~TrimEntries), options);
        public static string[] Split(string self, char separator, int count, StringSplitOptions options) => Split(self, new[] { separator }, count, options);
        public static string[] Split(string self, char[] separators, int count, StringSplitOptions options) =>
            SplitUpTo(self, count, options, (text, most, plain) => text.Split(separators, most, plain));
        public static string[] Split(string self, string separator, int count, StringSplitOptions options) =>
            SplitUpTo(self, count, options, (text, most, plain) => text.Split(separator, most, plain));
        public static string[] Split(string self, string[] separators, int count, StringSplitOptions options) =>
            SplitUpTo(self, count, options, (text, most, plain) => text.Split(separators, most, plain));

        static string[] SplitUpTo(string text, int count, StringSplitOptions options, Func<string, int, StringSplitOptions, string[]> split)
        {
            if (options != (TrimEntries | StringSplitOptions.RemoveEmptyEntries) || count < 2)
                return Trimmed(split(text, count, options & ~TrimEntries), options);
            // An entry of spaces does not count, nor does it start the last one.
            string[] all = split(text, int.MaxValue, StringSplitOptions.None);
            int last = 0;
            for (int found = 0; last < all.Length && (string.IsNullOrWhiteSpace(all[last]) || ++found < count);)
                last++;
            return Trimmed(split(text, last + 1, StringSplitOptions.None), options);
        }

        static string[] Trimmed(string[] entries, StringSplitOptions options)
        {
            if ((options & TrimEntries) == 0)
                return entries;
            entries = Array.ConvertAll(entries, entry => entry.Trim());
            return options == TrimEntries ? entries : Array.FindAll(entries, entry => entry.Length > 0);
        }

        public static string ReplaceLineEndings(string self) => ReplaceLineEndings(self, Environment.NewLine);
        public static string ReplaceLineEndings(string self, string ending) =>
            string.Join(ending, self.Replace("\r\n", "\n").Split('\r', '\n', '\f', '\u0085', '\u2028', '\u2029'));
    }

    public static class CharAdditions
    {
        public static bool IsBetween(char c, char first, char last) => (uint)(c - first) <= (uint)(last - first);
        public static bool IsAscii(char c) => c < 128;
        public static bool IsAsciiDigit(char c) => IsBetween(c, '0', '9');
        public static bool IsAsciiLetterLower(char c) => IsBetween(c, 'a', 'z');
        public static bool IsAsciiLetterUpper(char c) => IsBetween(c, 'A', 'Z');
        public static bool IsAsciiLetter(char c) => IsAsciiLetterLower(c) || IsAsciiLetterUpper(c);
        public static bool IsAsciiLetterOrDigit(char c) => IsAsciiLetter(c) || IsAsciiDigit(c);
        public static bool IsAsciiHexDigit(char c) => IsAsciiDigit(c) || IsBetween(c, 'a', 'f') || IsBetween(c, 'A', 'F');
    }

    public static class ConvertAdditions
    {
        public static string ToHexString(byte[] bytes) => BitConverter.ToString(bytes).Replace("-", "");
        public static string ToHexString(ReadOnlySpan<byte> bytes) => ToHexString(bytes.ToArray());
        public static string ToHexStringLower(byte[] bytes) => ToHexString(bytes).ToLowerInvariant();
        public static string ToHexStringLower(ReadOnlySpan<byte> bytes) => ToHexString(bytes).ToLowerInvariant();
        public static byte[] FromHexString(ReadOnlySpan<char> text) => FromHexString(text.ToString());

        public static byte[] FromHexString(string text)
        {
            if (text.Length % 2 != 0)
                throw new FormatException("The input is not a valid hex string as its length is not a multiple of 2.");
            var bytes = new byte[text.Length / 2];
            for (int i = 0; i < bytes.Length; i++)
                bytes[i] = (byte)(HexDigit(text[2 * i]) << 4 | HexDigit(text[2 * i + 1]));
            return bytes;
        }

        static int HexDigit(char c) =>
            CharAdditions.IsAsciiHexDigit(c) ? Uri.FromHex(c) : throw new FormatException("The input is not a valid hex string as it contains a non-hex character.");
    }

    public static class ConsoleAdditions
    {
        public static void Write(ReadOnlySpan<char> text) => Console.Write(text.ToString());
        public static void WriteLine(ReadOnlySpan<char> text) => Console.WriteLine(text.ToString());
        public static void Write(string format, ReadOnlySpan<object> values) => Console.Write(format, values.ToArray());
        public static void WriteLine(string format, ReadOnlySpan<object> values) => Console.WriteLine(format, values.ToArray());
    }
}

namespace System.Text
{
    public static class EncodingAdditions
    {
        public static Encoding get_Latin1() => Encoding.GetEncoding("iso-8859-1");
    }
}

namespace System.Text.RegularExpressions
{
    public static class CaptureAdditions
    {
        public static ReadOnlySpan<char> get_ValueSpan(Capture self) => self.Value.AsSpan();
    }

    public static class RegexAdditions
    {
        public static bool IsMatch(Regex self, ReadOnlySpan<char> text) => self.IsMatch(text.ToString());
        public static int Count(Regex self, string text) => self.Matches(text).Count;
        public static int Count(string text, string pattern) => Regex.Matches(text, pattern).Count;
    }
}

namespace System.IO
{
    public static class TextWriterAdditions
    {
        public static void Write(TextWriter self, Text.StringBuilder text) => self.Write(text?.ToString());
        public static void WriteLine(TextWriter self, Text.StringBuilder text) => self.WriteLine(text?.ToString());
        public static void Write(TextWriter self, string format, ReadOnlySpan<object> values) => self.Write(format, values.ToArray());
        public static void WriteLine(TextWriter self, string format, ReadOnlySpan<object> values) => self.WriteLine(format, values.ToArray());
    }

    public static class StreamAdditions
    {
        public static void ReadExactly(Stream self, Span<byte> buffer) => ReadAtLeast(self, buffer, buffer.Length, true);
        public static void ReadExactly(Stream self, byte[] buffer, int offset, int count) => ReadExactly(self, new Span<byte>(buffer, offset, count));

        public static int ReadAtLeast(Stream self, Span<byte> buffer, int minimum, bool throwsAtEnd)
        {
            int total = 0;
            for (int count = -1; total < minimum && count != 0; total += count)
                count = self.Read(buffer.Slice(total));
            return total < minimum && throwsAtEnd ? throw new EndOfStreamException() : total;
        }
    }

    public static class PathAdditions
    {
        public static bool Exists(string path) => File.Exists(path) || Directory.Exists(path);
        public static string Combine(ReadOnlySpan<string> parts) => Path.Combine(parts.ToArray());
        public static string Join(string a, string b) => Path.Join(a.AsSpan(), b.AsSpan());
        public static string Join(string a, string b, string c) => Join(Join(a, b), c);
        public static string Join(string a, string b, string c, string d) => Join(Join(a, b, c), d);
    }

    public static class FileAdditions
    {
        public static void Move(string from, string to, bool overwrites)
        {
            const int CrossDeviceLink = 18;
            try {
                if (overwrites && File.Exists(to))
                    File.Replace(from, to, null);
                else
                    File.Move(from, to);
            } catch (IOException e) when (e.HResult == CrossDeviceLink) {
                File.Copy(from, to, overwrites);
                File.Delete(from);
            }
        }
    }
}

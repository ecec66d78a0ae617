// The handlers that the compiler turns interpolated strings into.
using System.Text;
using Appender = System.Text.StringBuilderAdditions.AppendInterpolatedStringHandler;

namespace System.Runtime.CompilerServices
{
    public struct DefaultInterpolatedStringHandler
    {
        const int LargestSpare = 4096;

        // Taken while it is in use, since formatting one hole may interpolate another string.
        [ThreadStatic] static StringBuilder spare;

        Appender text;

        public DefaultInterpolatedStringHandler(int literalLength, int holeCount) : this(literalLength, holeCount, null) { }

        public DefaultInterpolatedStringHandler(int literalLength, int holeCount, IFormatProvider provider)
        {
            text = new Appender(literalLength, holeCount, spare ?? new StringBuilder(256), provider);
            spare = null;
        }

        public DefaultInterpolatedStringHandler(int literalLength, int holeCount, IFormatProvider provider, Span<char> space)
            : this(literalLength, holeCount, provider) { }

        public void AppendLiteral(string value) => text.AppendLiteral(value);
        public void AppendFormatted(string value) => text.AppendFormatted(value);
        public void AppendFormatted(ReadOnlySpan<char> value) => text.AppendFormatted(value);
        public void AppendFormatted<T>(T value) => text.AppendFormatted(value, null);
        public void AppendFormatted<T>(T value, string format) => text.AppendFormatted(value, format);
        public void AppendFormatted<T>(T value, int width) => text.AppendFormatted(value, width);
        public void AppendFormatted<T>(T value, int width, string format) => text.AppendFormatted(value, width, format);
        public void AppendFormatted(string value, int width, string format) => text.AppendFormatted(value, width, format);
        public void AppendFormatted(object value, int width, string format) => text.AppendFormatted(value, width, format);
        public void AppendFormatted(ReadOnlySpan<char> value, int width, string format) => text.AppendFormatted(value, width, format);

        public override string ToString() => text.Builder?.ToString() ?? "";

        public string ToStringAndClear()
        {
            string result = ToString();
            if (text.Builder?.Capacity <= LargestSpare)
                spare = text.Builder.Clear();
            text = default(Appender);
            return result;
        }
    }
}

namespace System.Text
{
    public static class StringBuilderAdditions
    {
        public struct AppendInterpolatedStringHandler
        {
            internal readonly StringBuilder Builder;
            readonly IFormatProvider provider;
            readonly ICustomFormatter formatter;

            public AppendInterpolatedStringHandler(int literalLength, int holeCount, StringBuilder builder)
                : this(literalLength, holeCount, builder, null) { }

            public AppendInterpolatedStringHandler(int literalLength, int holeCount, StringBuilder builder, IFormatProvider provider)
            {
                Builder = builder;
                this.provider = provider;
                formatter = provider?.GetFormat(typeof(ICustomFormatter)) as ICustomFormatter;
            }

            string Format<T>(T value, string format) =>
                formatter != null ? formatter.Format(format, value, provider)
                : value is IFormattable ? ((IFormattable)value).ToString(format, provider)
                : value?.ToString();

            public void AppendLiteral(string value) => Builder.Append(value);
            public void AppendFormatted(string value) => Builder.Append(formatter == null ? value : Format(value, null));
            public void AppendFormatted(ReadOnlySpan<char> value) => Builder.Append(value);
            public void AppendFormatted<T>(T value) => AppendFormatted(value, null);
            public void AppendFormatted<T>(T value, string format) => Builder.Append(Format(value, format));
            public void AppendFormatted<T>(T value, int width) => AppendFormatted<T>(value, width, null);
            public void AppendFormatted(string value, int width, string format) => AppendFormatted<string>(value, width, format);
            public void AppendFormatted(object value, int width, string format) => AppendFormatted<object>(value, width, format);
            public void AppendFormatted(ReadOnlySpan<char> value, int width, string format) => AppendFormatted(value.ToString(), width);

            public void AppendFormatted<T>(T value, int width, string format)
            {
                string text = Format(value, format) ?? "";
                Builder.Append(width < 0 ? text.PadRight(-width) : text.PadLeft(width));
            }
        }

        // The handler has already appended its text.
        public static StringBuilder Append(StringBuilder self, ref Appender handler) => self;
        public static StringBuilder Append(StringBuilder self, IFormatProvider provider, ref Appender handler) => self;
        public static StringBuilder AppendLine(StringBuilder self, ref Appender handler) => self.AppendLine();
        public static StringBuilder AppendLine(StringBuilder self, IFormatProvider provider, ref Appender handler) => self.AppendLine();

        public static StringBuilder Append(StringBuilder self, ReadOnlyMemory<char> text) => self.Append(text.Span);
        public static StringBuilder AppendFormat(StringBuilder self, string format, ReadOnlySpan<object> values) => self.AppendFormat(format, values.ToArray());
        public static StringBuilder AppendFormat(StringBuilder self, IFormatProvider provider, string format, ReadOnlySpan<object> values) =>
            self.AppendFormat(provider, format, values.ToArray());
        public static StringBuilder AppendJoin(StringBuilder self, string separator, ReadOnlySpan<object> values) => self.AppendJoin(separator, values.ToArray());
        public static StringBuilder AppendJoin(StringBuilder self, string separator, ReadOnlySpan<string> values) => self.AppendJoin(separator, values.ToArray());
        public static StringBuilder AppendJoin(StringBuilder self, char separator, ReadOnlySpan<object> values) => self.AppendJoin(separator, values.ToArray());
        public static StringBuilder AppendJoin(StringBuilder self, char separator, ReadOnlySpan<string> values) => self.AppendJoin(separator, values.ToArray());
    }
}

namespace System.Diagnostics
{
    public static class DebugAdditions
    {
        public struct AssertInterpolatedStringHandler
        {
            internal Appender Text;

            public AssertInterpolatedStringHandler(int literalLength, int holeCount, bool condition, out bool wantsText)
            {
                wantsText = !condition;
                Text = new Appender(literalLength, holeCount, wantsText ? new StringBuilder() : null);
            }

            public void AppendLiteral(string value) => Text.AppendLiteral(value);
            public void AppendFormatted(string value) => Text.AppendFormatted(value);
            public void AppendFormatted<T>(T value) => Text.AppendFormatted(value);
            public void AppendFormatted<T>(T value, string format) => Text.AppendFormatted(value, format);
        }

        // By reflection, since a plain call would be left out of this build.
        public static void Assert(bool condition, ref AssertInterpolatedStringHandler message)
        {
            if (!condition)
                typeof(Debug).GetMethod(nameof(Debug.Fail), new[] { typeof(string) }).Invoke(null, new[] { message.Text.Builder.ToString() });
        }
    }
}

// A date with no time of day, and a time of day with no date.
using System.Globalization;

namespace System
{
    static class DateOrTime
    {
        // Text must have the wanted part and no zone, and the other part only in ISO 8601's form, with a T between.
        public static bool TryParse(string text, IFormatProvider provider, bool wantsDate, out DateTime moment)
        {
            const DateTimeStyles AsWritten = DateTimeStyles.RoundtripKind;
            if (DateTime.TryParse(text, provider, AsWritten | DateTimeStyles.NoCurrentDateDefault, out moment) && moment.Kind == DateTimeKind.Unspecified) {
                bool hasDate = moment == DateTime.Parse(text, provider, AsWritten);
                bool hasTime = !hasDate || moment.TimeOfDay != TimeSpan.Zero || text.Contains(':');
                if (hasDate && hasTime ? Text.RegularExpressions.Regex.IsMatch(text, @"\dT\d") : hasDate == wantsDate)
                    return true;
            }
            moment = default(DateTime);
            return false;
        }

        public static DateTime Parse(string text, IFormatProvider provider, bool wantsDate)
        {
            ArgumentNullExceptionAdditions.ThrowIfNull(text, "s");
            return TryParse(text, provider, wantsDate, out DateTime moment) ? moment
                : throw new FormatException($"String '{text}' was not recognized as a valid {(wantsDate ? "DateOnly" : "TimeOnly")}.");
        }

        // The formats O and R stand for other patterns than they do for a DateTime, and ignore the culture.
        public static string Pattern(string format, string forO, string forR, ref IFormatProvider provider)
        {
            string pattern = format == "o" || format == "O" ? forO : format == "r" || format == "R" ? forR : null;
            provider = pattern == null ? provider : CultureInfo.InvariantCulture;
            return pattern ?? format;
        }
    }

    public struct DateOnly : IComparable, IComparable<DateOnly>, IEquatable<DateOnly>, IFormattable
    {
        public DateOnly(int year, int month, int day) { this = FromDateTime(new DateTime(year, month, day)); }

        public static DateOnly FromDateTime(DateTime moment) => new DateOnly { DayNumber = (int)(moment.Ticks / TimeSpan.TicksPerDay) };
        public static DateOnly FromDayNumber(int number) => MinValue.AddDays(number);
        public static DateOnly MinValue => default(DateOnly);
        public static DateOnly MaxValue => FromDateTime(DateTime.MaxValue);

        DateTime Midnight => new DateTime(DayNumber * TimeSpan.TicksPerDay);

        public int DayNumber { get; private set; }
        public int Year => Midnight.Year;
        public int Month => Midnight.Month;
        public int Day => Midnight.Day;
        public int DayOfYear => Midnight.DayOfYear;
        public DayOfWeek DayOfWeek => Midnight.DayOfWeek;

        public DateOnly AddDays(int days) => FromDateTime(Midnight.AddDays(days));
        public DateOnly AddMonths(int months) => FromDateTime(Midnight.AddMonths(months));
        public DateOnly AddYears(int years) => FromDateTime(Midnight.AddYears(years));

        public DateTime ToDateTime(TimeOnly time) => Midnight.AddTicks(time.Ticks);

        public void Deconstruct(out int year, out int month, out int day)
        {
            year = Year;
            month = Month;
            day = Day;
        }

        public static DateOnly Parse(string text) => Parse(text, null);
        public static DateOnly Parse(string text, IFormatProvider provider) => FromDateTime(DateOrTime.Parse(text, provider, true));
        public static DateOnly ParseExact(string text, string format) => ParseExact(text, format, null, DateTimeStyles.None);
        public static DateOnly ParseExact(string text, string format, IFormatProvider provider, DateTimeStyles style) =>
            FromDateTime(DateTime.ParseExact(text, Pattern(format, ref provider), provider, style));

        public static bool TryParse(string text, out DateOnly date)
        {
            bool isDate = DateOrTime.TryParse(text, null, true, out DateTime moment);
            date = FromDateTime(moment);
            return isDate;
        }

        public override string ToString() => ToString(null, null);
        public string ToString(string format) => ToString(format, null);
        public string ToString(IFormatProvider provider) => ToString(null, provider);

        public string ToString(string format, IFormatProvider provider) =>
            Midnight.ToString(string.IsNullOrEmpty(format) ? "d" : Pattern(format, ref provider), provider);

        static string Pattern(string format, ref IFormatProvider provider) => DateOrTime.Pattern(format, "yyyy-MM-dd", "ddd, dd MMM yyyy", ref provider);

        public int CompareTo(DateOnly other) => DayNumber.CompareTo(other.DayNumber);
        public int CompareTo(object other) =>
            other == null ? 1 : other is DateOnly ? CompareTo((DateOnly)other) : throw new ArgumentException("Object must be of type DateOnly.");
        public bool Equals(DateOnly other) => DayNumber == other.DayNumber;
        public override bool Equals(object other) => other is DateOnly && Equals((DateOnly)other);
        public override int GetHashCode() => DayNumber;

        public static bool operator ==(DateOnly a, DateOnly b) => a.DayNumber == b.DayNumber;
        public static bool operator !=(DateOnly a, DateOnly b) => a.DayNumber != b.DayNumber;
        public static bool operator <(DateOnly a, DateOnly b) => a.DayNumber < b.DayNumber;
        public static bool operator >(DateOnly a, DateOnly b) => a.DayNumber > b.DayNumber;
        public static bool operator <=(DateOnly a, DateOnly b) => a.DayNumber <= b.DayNumber;
        public static bool operator >=(DateOnly a, DateOnly b) => a.DayNumber >= b.DayNumber;
    }

    public struct TimeOnly : IComparable, IComparable<TimeOnly>, IEquatable<TimeOnly>, IFormattable
    {
        public TimeOnly(int hour, int minute) : this(hour, minute, 0) { }
        public TimeOnly(int hour, int minute, int second) : this(hour, minute, second, 0) { }
        public TimeOnly(int hour, int minute, int second, int millisecond) { this = FromDateTime(new DateTime(1, 1, 1, hour, minute, second, millisecond)); }

        public static TimeOnly FromDateTime(DateTime moment) => new TimeOnly { Ticks = moment.TimeOfDay.Ticks };
        public static TimeOnly Parse(string text) => FromDateTime(DateOrTime.Parse(text, null, false));
        public static TimeOnly ParseExact(string text, string format, IFormatProvider provider, DateTimeStyles style) =>
            FromDateTime(DateTime.ParseExact(text, Pattern(format, ref provider), provider, style));

        public long Ticks { get; private set; }
        public int Hour => ToTimeSpan().Hours;
        public int Minute => ToTimeSpan().Minutes;
        public int Second => ToTimeSpan().Seconds;
        public int Millisecond => ToTimeSpan().Milliseconds;

        public TimeSpan ToTimeSpan() => new TimeSpan(Ticks);
        public TimeOnly Add(TimeSpan span) => FromDateTime(new DateTime(Ticks + TimeSpan.TicksPerDay + span.Ticks % TimeSpan.TicksPerDay));
        public TimeOnly AddHours(double hours) => Add(new TimeSpan((long)(hours * TimeSpan.TicksPerHour)));
        public TimeOnly AddMinutes(double minutes) => Add(new TimeSpan((long)(minutes * TimeSpan.TicksPerMinute)));

        public override string ToString() => ToString(null, null);
        public string ToString(string format) => ToString(format, null);

        public string ToString(string format, IFormatProvider provider) =>
            new DateTime(Ticks).ToString(string.IsNullOrEmpty(format) ? "t" : Pattern(format, ref provider), provider);

        static string Pattern(string format, ref IFormatProvider provider) => DateOrTime.Pattern(format, "HH:mm:ss.fffffff", "HH:mm:ss", ref provider);

        public int CompareTo(TimeOnly other) => Ticks.CompareTo(other.Ticks);
        public int CompareTo(object other) =>
            other == null ? 1 : other is TimeOnly ? CompareTo((TimeOnly)other) : throw new ArgumentException("Object must be of type TimeOnly.");
        public bool Equals(TimeOnly other) => Ticks == other.Ticks;
        public override bool Equals(object other) => other is TimeOnly && Equals((TimeOnly)other);
        public override int GetHashCode() => Ticks.GetHashCode();

        public static bool operator ==(TimeOnly a, TimeOnly b) => a.Ticks == b.Ticks;
        public static bool operator !=(TimeOnly a, TimeOnly b) => a.Ticks != b.Ticks;
        public static bool operator <(TimeOnly a, TimeOnly b) => a.Ticks < b.Ticks;
        public static bool operator >(TimeOnly a, TimeOnly b) => a.Ticks > b.Ticks;
        public static bool operator <=(TimeOnly a, TimeOnly b) => a.Ticks <= b.Ticks;
        public static bool operator >=(TimeOnly a, TimeOnly b) => a.Ticks >= b.Ticks;
        public static TimeSpan operator -(TimeOnly a, TimeOnly b) => a.Add(-b.ToTimeSpan()).ToTimeSpan();
    }
}

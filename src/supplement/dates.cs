// A date with no time of day, and a time of day with no date.
using System.Globalization;

namespace System
{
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
        public static DateOnly Parse(string text, IFormatProvider provider) => FromDateTime(DateTime.Parse(text, provider));
        public static DateOnly ParseExact(string text, string format) => FromDateTime(DateTime.ParseExact(text, format, null));
        public static DateOnly ParseExact(string text, string format, IFormatProvider provider, DateTimeStyles style) =>
            FromDateTime(DateTime.ParseExact(text, format, provider, style));

        public static bool TryParse(string text, out DateOnly date)
        {
            bool isDate = DateTime.TryParse(text, out DateTime moment);
            date = FromDateTime(moment);
            return isDate;
        }

        public override string ToString() => ToString(null, null);
        public string ToString(string format) => ToString(format, null);
        public string ToString(IFormatProvider provider) => ToString(null, provider);

        public string ToString(string format, IFormatProvider provider) =>
            format == "o" || format == "O" ? Midnight.ToString("yyyy-MM-dd", CultureInfo.InvariantCulture)
            : format == "r" || format == "R" ? Midnight.ToString("ddd, dd MMM yyyy", CultureInfo.InvariantCulture)
            : Midnight.ToString(string.IsNullOrEmpty(format) ? "d" : format, provider);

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

    public struct TimeOnly : IComparable<TimeOnly>, IEquatable<TimeOnly>, IFormattable
    {
        public TimeOnly(int hour, int minute) : this(hour, minute, 0) { }
        public TimeOnly(int hour, int minute, int second) : this(hour, minute, second, 0) { }
        public TimeOnly(int hour, int minute, int second, int millisecond) { this = FromDateTime(new DateTime(1, 1, 1, hour, minute, second, millisecond)); }

        public static TimeOnly FromDateTime(DateTime moment) => new TimeOnly { Ticks = moment.TimeOfDay.Ticks };
        public static TimeOnly Parse(string text) => FromDateTime(DateTime.Parse(text));
        public static TimeOnly ParseExact(string text, string format, IFormatProvider provider, DateTimeStyles style) =>
            FromDateTime(DateTime.ParseExact(text, format, provider, style));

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
            format == "o" || format == "O" ? new DateTime(Ticks).ToString("HH:mm:ss.fffffff", CultureInfo.InvariantCulture)
            : format == "r" || format == "R" ? new DateTime(Ticks).ToString("HH:mm:ss", CultureInfo.InvariantCulture)
            : new DateTime(Ticks).ToString(string.IsNullOrEmpty(format) ? "t" : format, provider);

        public int CompareTo(TimeOnly other) => Ticks.CompareTo(other.Ticks);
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

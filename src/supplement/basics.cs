// Checks of arguments, enums, the process, times and random numbers.
using System.Collections.Generic;
using System.Diagnostics;
using System.Runtime.InteropServices;

namespace System
{
    public static class ArgumentNullExceptionAdditions
    {
        public static void ThrowIfNull(object argument, string name)
        {
            if (argument == null)
                throw new ArgumentNullException(name);
        }
    }

    public static class ArgumentExceptionAdditions
    {
        public static void ThrowIfNullOrEmpty(string argument, string name)
        {
            ArgumentNullExceptionAdditions.ThrowIfNull(argument, name);
            if (argument.Length == 0)
                throw new ArgumentException("The value cannot be an empty string.", name);
        }

        public static void ThrowIfNullOrWhiteSpace(string argument, string name)
        {
            ArgumentNullExceptionAdditions.ThrowIfNull(argument, name);
            if (string.IsNullOrWhiteSpace(argument))
                throw new ArgumentException("The value cannot be an empty string or composed entirely of whitespace.", name);
        }
    }

    public static class ArgumentOutOfRangeExceptionAdditions
    {
        static int Order<T>(T value, T other) => Comparer<T>.Default.Compare(value, other);
        static bool Same<T>(T value, T other) => EqualityComparer<T>.Default.Equals(value, other);

        static void Require<T>(bool holds, T value, string name, string rule, T other = default(T))
        {
            if (!holds)
                throw new ArgumentOutOfRangeException(name, value, $"{name} ('{value}') must {string.Format(rule, other)}.");
        }

        public static void ThrowIfZero<T>(T value, string name) => Require(!Same(value, default(T)), value, name, "be a non-zero value");
        public static void ThrowIfNegative<T>(T value, string name) => Require(Order(value, default(T)) >= 0, value, name, "be a non-negative value");
        public static void ThrowIfNegativeOrZero<T>(T value, string name) => Require(Order(value, default(T)) > 0, value, name, "be a non-negative and non-zero value");
        public static void ThrowIfEqual<T>(T value, T other, string name) => Require(!Same(value, other), value, name, "not be equal to '{0}'", other);
        public static void ThrowIfNotEqual<T>(T value, T other, string name) => Require(Same(value, other), value, name, "be equal to '{0}'", other);
        public static void ThrowIfGreaterThan<T>(T value, T other, string name) => Require(Order(value, other) <= 0, value, name, "be less than or equal to '{0}'", other);
        public static void ThrowIfGreaterThanOrEqual<T>(T value, T other, string name) => Require(Order(value, other) < 0, value, name, "be less than '{0}'", other);
        public static void ThrowIfLessThan<T>(T value, T other, string name) => Require(Order(value, other) >= 0, value, name, "be greater than or equal to '{0}'", other);
        public static void ThrowIfLessThanOrEqual<T>(T value, T other, string name) => Require(Order(value, other) > 0, value, name, "be greater than '{0}'", other);
    }

    public static class ObjectDisposedExceptionAdditions
    {
        public static void ThrowIf(bool isDisposed, object instance) => ThrowIf(isDisposed, instance?.GetType());

        public static void ThrowIf(bool isDisposed, Type type)
        {
            if (isDisposed)
                throw new ObjectDisposedException(type?.FullName);
        }
    }

    public static class EnumAdditions
    {
        public static T[] GetValues<T>() => (T[])Enum.GetValues(typeof(T));
        public static string[] GetNames<T>() => Enum.GetNames(typeof(T));
        public static string GetName<T>(T value) => Enum.GetName(typeof(T), value);
        public static bool IsDefined<T>(T value) => Enum.IsDefined(typeof(T), value);
        public static T Parse<T>(ReadOnlySpan<char> text) where T : struct => Enum.Parse<T>(text.ToString());
        public static bool TryParse<T>(ReadOnlySpan<char> text, out T value) where T : struct => Enum.TryParse(text.ToString(), out value);
        public static bool TryParse<T>(ReadOnlySpan<char> text, bool ignoresCase, out T value) where T : struct =>
            Enum.TryParse(text.ToString(), ignoresCase, out value);
    }

    public static class TypeAdditions
    {
        public static bool IsAssignableTo(Type self, Type target) => target?.IsAssignableFrom(self) ?? false;
    }

    public static class ArrayAdditions
    {
        public static int get_MaxLength() => 0x7FFFFFC7;
        public static void Clear(Array array) => Array.Clear(array, array.GetLowerBound(0), array.Length);
    }

    public static class GCAdditions
    {
        public static T[] AllocateUninitializedArray<T>(int length, bool isPinned) => AllocateArray<T>(length, isPinned);
        public static T[] AllocateArray<T>(int length, bool isPinned) =>
            isPinned ? throw new PlatformNotSupportedException("ilk has no heap of pinned objects.") : new T[length];
    }

    public static class EnvironmentAdditions
    {
        public static int get_ProcessId() => Process.GetCurrentProcess().Id;
        public static long get_TickCount64() => Stopwatch.GetTimestamp() / (Stopwatch.Frequency / 1000);
    }

    public static class OperatingSystemAdditions
    {
        public static bool IsOSPlatform(string name) => RuntimeInformation.IsOSPlatform(OSPlatform.Create(name.ToUpperInvariant()));
        public static bool IsLinux() => IsOSPlatform("Linux");
        public static bool IsWindows() => IsOSPlatform("Windows");
        public static bool IsMacOS() => IsOSPlatform("OSX");
        public static bool IsFreeBSD() => IsOSPlatform("FreeBSD");
        public static bool IsAndroid() => IsOSPlatform("Android");
        public static bool IsBrowser() => IsOSPlatform("Browser");
        public static bool IsIOS() => IsOSPlatform("iOS");
        public static bool IsTvOS() => IsOSPlatform("tvOS");
    }

    public static class TimeSpanAdditions
    {
        const long TicksPerMicrosecond = 10;

        public static TimeSpan FromDays(int days) => FromUnits(days, TimeSpan.TicksPerDay);
        public static TimeSpan FromHours(int hours) => FromUnits(hours, TimeSpan.TicksPerHour);
        public static TimeSpan FromMinutes(long minutes) => FromUnits(minutes, TimeSpan.TicksPerMinute);
        public static TimeSpan FromSeconds(long seconds) => FromUnits(seconds, TimeSpan.TicksPerSecond);
        public static TimeSpan FromMilliseconds(long milliseconds) => FromUnits(milliseconds, TimeSpan.TicksPerMillisecond);
        public static TimeSpan FromMilliseconds(long milliseconds, long microseconds) => FromMilliseconds(milliseconds) + FromMicroseconds(microseconds);
        public static TimeSpan FromSeconds(long seconds, long milliseconds, long microseconds) => FromSeconds(seconds) + FromMilliseconds(milliseconds, microseconds);
        public static TimeSpan FromMinutes(long minutes, long seconds, long milliseconds, long microseconds) =>
            FromMinutes(minutes) + FromSeconds(seconds, milliseconds, microseconds);
        public static TimeSpan FromHours(int hours, long minutes, long seconds, long milliseconds, long microseconds) =>
            FromHours(hours) + FromMinutes(minutes, seconds, milliseconds, microseconds);
        public static TimeSpan FromMicroseconds(long microseconds) => FromUnits(microseconds, TicksPerMicrosecond);
        public static double get_TotalMicroseconds(ref TimeSpan self) => (double)self.Ticks / TicksPerMicrosecond;
        public static double get_TotalNanoseconds(ref TimeSpan self) => self.Ticks * 100.0;

        static TimeSpan FromUnits(long count, long ticksPerUnit) =>
            count > long.MaxValue / ticksPerUnit || count < long.MinValue / ticksPerUnit
                ? throw new ArgumentOutOfRangeException(null, "TimeSpan overflowed because the duration is too long.")
                : new TimeSpan(count * ticksPerUnit);
    }

    public static class RandomAdditions
    {
        // Every thread draws from a generator of its own.
        sealed class SharedRandom : Random
        {
            [ThreadStatic] static Random own;

            static Random Own => own ?? (own = new Random(Guid.NewGuid().GetHashCode()));

            protected override double Sample() => Own.NextDouble();
            public override int Next() => Own.Next();
            public override int Next(int low, int limit) => Own.Next(low, limit);
            public override void NextBytes(byte[] bytes) => Own.NextBytes(bytes);
        }

        static readonly Random shared = new SharedRandom();

        public static Random get_Shared() => shared;
        public static float NextSingle(Random self) => self.Next(1 << 24) / (float)(1 << 24);
        public static long NextInt64(Random self) => NextInt64(self, 0, long.MaxValue);
        public static long NextInt64(Random self, long limit) => NextInt64(self, 0, limit);

        // Draws just enough bits for the range until they fall within it.
        public static long NextInt64(Random self, long low, long limit)
        {
            ArgumentOutOfRangeExceptionAdditions.ThrowIfGreaterThan(low, limit, "minValue");
            ulong range = (ulong)(limit - low), drawn = 0;
            while (range > 1) {
                drawn = (uint)self.Next(1 << 22) | (ulong)(uint)self.Next(1 << 22) << 22 | (ulong)(uint)self.Next(1 << 20) << 44;
                drawn >>= Numerics.BitOperations.LeadingZeroCount(range - 1);
                if (drawn < range)
                    break;
            }
            return low + (long)drawn;
        }

        public static void Shuffle<T>(Random self, T[] items) => Shuffle(self, new Span<T>(items));

        public static void Shuffle<T>(Random self, Span<T> items)
        {
            for (int i = 0; i < items.Length - 1; i++) {
                int other = self.Next(i, items.Length);
                T item = items[i];
                items[i] = items[other];
                items[other] = item;
            }
        }
    }
}

namespace System.Diagnostics
{
    public static class StopwatchAdditions
    {
        public static TimeSpan GetElapsedTime(long start) => GetElapsedTime(start, Stopwatch.GetTimestamp());
        public static TimeSpan GetElapsedTime(long start, long end) => new TimeSpan((long)((end - start) * ((double)TimeSpan.TicksPerSecond / Stopwatch.Frequency)));
    }

    public sealed class UnreachableException : Exception
    {
        public UnreachableException() : this(null, null) { }
        public UnreachableException(string message) : this(message, null) { }
        public UnreachableException(string message, Exception inner)
            : base(message ?? "The program executed an instruction that was thought to be unreachable.", inner) { }
    }
}

namespace System.Security.Cryptography
{
    public static class MD5Additions
    {
        public static byte[] HashData(byte[] data) => MD5.Create().ComputeHash(data);
        public static byte[] HashData(ReadOnlySpan<byte> data) => HashData(data.ToArray());
    }

    public static class SHA1Additions
    {
        public static byte[] HashData(byte[] data) => SHA1.Create().ComputeHash(data);
        public static byte[] HashData(ReadOnlySpan<byte> data) => HashData(data.ToArray());
    }

    public static class SHA256Additions
    {
        public static byte[] HashData(byte[] data) => SHA256.Create().ComputeHash(data);
        public static byte[] HashData(ReadOnlySpan<byte> data) => HashData(data.ToArray());
    }
}

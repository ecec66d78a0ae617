// Checked conversions from floating point throw outside the target's range, after truncating.
using System;

static class Program
{
    static string Try(Func<object> convert)
    {
        try
        {
            return convert().ToString();
        }
        catch (OverflowException)
        {
            return "-";
        }
    }

    static void Main()
    {
        double[] values =
        {
            0.9, -0.9, -1, 127.9, 128, -128.9, -129, 255.9, 256, 32767.9, -32769, 65535.9, 65536, 2147483647.9, 2147483648,
            -2147483648.9, -2147483649, 4294967295.9, 4294967296, 9223372036854774784, 9223372036854775808.0,
            -9223372036854775808.0, -9223372036854777856.0, 18446744073709549568.0, 18446744073709551616.0,
            double.PositiveInfinity, double.NaN,
        };
        foreach (double d in values)
        {
            float f = (float)d;
            Console.WriteLine(string.Join(" ",
                Try(() => checked((sbyte)d)), Try(() => checked((byte)d)), Try(() => checked((short)d)),
                Try(() => checked((ushort)d)), Try(() => checked((int)d)), Try(() => checked((uint)d)),
                Try(() => checked((long)d)), Try(() => checked((ulong)d)), Try(() => checked((int)f)),
                Try(() => checked((ulong)f))));
        }
        foreach (double d in new[] { 0.5, 3e9, 4294967295.5, 1e19 })
            Console.WriteLine((d < 5e9 ? (uint)d : 0) + " " + (ulong)d + " " + (ulong)(float)d);
    }
}

// expect: 0 0 0 0 0 0 0 0 0 0
// expect: 0 0 0 0 0 0 0 0 0 0
// expect: -1 - -1 - -1 - -1 - -1 -
// expect: 127 127 127 127 127 127 127 127 127 127
// expect: - 128 128 128 128 128 128 128 128 128
// expect: -128 - -128 - -128 - -128 - -128 -
// expect: - - -129 - -129 - -129 - -129 -
// expect: - 255 255 255 255 255 255 255 255 255
// expect: - - 256 256 256 256 256 256 256 256
// expect: - - 32767 32767 32767 32767 32767 32767 32767 32767
// expect: - - - - -32769 - -32769 - -32769 -
// expect: - - - 65535 65535 65535 65535 65535 65535 65535
// expect: - - - - 65536 65536 65536 65536 65536 65536
// expect: - - - - 2147483647 2147483647 2147483647 2147483647 - 2147483648
// expect: - - - - - 2147483648 2147483648 2147483648 - 2147483648
// expect: - - - - -2147483648 - -2147483648 - -2147483648 -
// expect: - - - - - - -2147483649 - -2147483648 -
// expect: - - - - - 4294967295 4294967295 4294967295 - 4294967296
// expect: - - - - - - 4294967296 4294967296 - 4294967296
// expect: - - - - - - 9223372036854774784 9223372036854774784 - 9223372036854775808
// expect: - - - - - - - 9223372036854775808 - 9223372036854775808
// expect: - - - - - - -9223372036854775808 - - -
// expect: - - - - - - - - - -
// expect: - - - - - - - 18446744073709549568 - -
// expect: - - - - - - - - - -
// expect: - - - - - - - - - -
// expect: - - - - - - - - - -
// expect: 0 0 0
// expect: 3000000000 3000000000 3000000000
// expect: 4294967295 4294967295 4294967296
// expect: 0 10000000000000000000 9999999980506447872

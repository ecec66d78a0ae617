// Division by a constant is done by multiplying and shifting. It must agree with the divide instruction.
using System;
using System.Runtime.CompilerServices;

static class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Differs(long n, long divisor, long quotient, long remainder) => n / divisor == quotient && n % divisor == remainder ? 0 : 1;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Differs(ulong n, ulong divisor, ulong quotient, ulong remainder) => n / divisor == quotient && n % divisor == remainder ? 0 : 1;

    static int Differences(int n) =>
        Differs(n, 1, n / 1, n % 1) +
        Differs(n, 2, n / 2, n % 2) +
        Differs(n, -2, n / -2, n % -2) +
        Differs(n, 3, n / 3, n % 3) +
        Differs(n, -3, n / -3, n % -3) +
        Differs(n, 7, n / 7, n % 7) +
        Differs(n, -7, n / -7, n % -7) +
        Differs(n, 10, n / 10, n % 10) +
        Differs(n, 16, n / 16, n % 16) +
        Differs(n, 641, n / 641, n % 641) +
        Differs(n, 65536, n / 65536, n % 65536) +
        Differs(n, 1000000007, n / 1000000007, n % 1000000007) +
        Differs(n, 0x40000000, n / 0x40000000, n % 0x40000000) +
        Differs(n, int.MaxValue, n / int.MaxValue, n % int.MaxValue) +
        Differs(n, int.MinValue, n / int.MinValue, n % int.MinValue);

    static int Differences(uint n) =>
        Differs((ulong)n, 1u, n / 1u, n % 1u) +
        Differs((ulong)n, 2u, n / 2u, n % 2u) +
        Differs((ulong)n, 3u, n / 3u, n % 3u) +
        Differs((ulong)n, 7u, n / 7u, n % 7u) +
        Differs((ulong)n, 10u, n / 10u, n % 10u) +
        Differs((ulong)n, 14u, n / 14u, n % 14u) +
        Differs((ulong)n, 19u, n / 19u, n % 19u) +
        Differs((ulong)n, 65521u, n / 65521u, n % 65521u) +
        Differs((ulong)n, 0x7FFFFFFFu, n / 0x7FFFFFFFu, n % 0x7FFFFFFFu) +
        Differs((ulong)n, 0x80000000u, n / 0x80000000u, n % 0x80000000u) +
        Differs((ulong)n, 0x80000001u, n / 0x80000001u, n % 0x80000001u) +
        Differs((ulong)n, 0xFFFFFFFFu, n / 0xFFFFFFFFu, n % 0xFFFFFFFFu);

    static int Differences(long n) =>
        Differs(n, 1, n / 1, n % 1) +
        Differs(n, 2, n / 2, n % 2) +
        Differs(n, -4, n / -4, n % -4) +
        Differs(n, 3, n / 3, n % 3) +
        Differs(n, 7, n / 7, n % 7) +
        Differs(n, -7, n / -7, n % -7) +
        Differs(n, 10, n / 10, n % 10) +
        Differs(n, 15, n / 15, n % 15) +
        Differs(n, 1000000007, n / 1000000007, n % 1000000007) +
        Differs(n, 0x80000000L, n / 0x80000000L, n % 0x80000000L) +
        Differs(n, 0x100000000, n / 0x100000000, n % 0x100000000) +
        Differs(n, 10000000000, n / 10000000000, n % 10000000000) +
        Differs(n, long.MaxValue, n / long.MaxValue, n % long.MaxValue) +
        Differs(n, long.MinValue, n / long.MinValue, n % long.MinValue);

    static int Differences(ulong n) =>
        Differs(n, 1, n / 1, n % 1) +
        Differs(n, 2, n / 2, n % 2) +
        Differs(n, 3, n / 3, n % 3) +
        Differs(n, 7, n / 7, n % 7) +
        Differs(n, 10, n / 10, n % 10) +
        Differs(n, 14, n / 14, n % 14) +
        Differs(n, 1000000007, n / 1000000007, n % 1000000007) +
        Differs(n, 0x100000000, n / 0x100000000, n % 0x100000000) +
        Differs(n, 0x8000000000000000, n / 0x8000000000000000, n % 0x8000000000000000) +
        Differs(n, 10000000000000000000, n / 10000000000000000000, n % 10000000000000000000) +
        Differs(n, ulong.MaxValue, n / ulong.MaxValue, n % ulong.MaxValue);

    static void Main()
    {
        int signed32 = 0, unsigned32 = 0, signed64 = 0, unsigned64 = 0, count = 0;
        for (ulong pattern = 1, round = 0; round < 12; round++, pattern = pattern * 6364136223846793005 + 1)
            for (int shift = 0; shift < 64; shift++)
                for (long offset = -1; offset <= 1; offset++)
                    for (long sign = -1; sign <= 1; sign += 2, count++)
                    {
                        long n = sign * (long)(round == 0 ? 1UL << shift : pattern >> shift) + offset;
                        signed32 += Differences((int)n);
                        unsigned32 += Differences((uint)n);
                        signed64 += Differences(n);
                        unsigned64 += Differences((ulong)n);
                    }
        Console.WriteLine($"{count} values, differences: {signed32} {unsigned32} {signed64} {unsigned64}");
    }
}

// expect: 4608 values, differences: 0 0 0 0

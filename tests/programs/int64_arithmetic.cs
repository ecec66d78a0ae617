// Each operation on every pair of edge values: a digest of the results, then the counts of each exception.
using System;

static class Program
{
    static readonly long[] Values =
    {
        0, 1, -1, 2, -7, 32, 63, 64, 65, int.MaxValue, int.MinValue, 0x80000000, 0xFFFFFFFF, 0x100000000, 3037000500,
        0x123456789ABCDEF0, long.MaxValue, long.MinValue, long.MinValue + 1,
    };

    static void Check(string name, Func<long, long, long> operation)
    {
        long digest = 0;
        int overflows = 0, zeroDivisions = 0;
        foreach (long a in Values)
            foreach (long b in Values)
                try
                {
                    digest = (digest << 5 | (long)((ulong)digest >> 59)) * 31 + operation(a, b);
                }
                catch (DivideByZeroException)
                {
                    zeroDivisions++;
                }
                catch (OverflowException)
                {
                    overflows++;
                }
        Console.WriteLine("{0}: {1:x} {2} {3}", name, digest, overflows, zeroDivisions);
    }

    static ulong Add(ulong a, ulong b) => checked(a + b);
    static ulong Subtract(ulong a, ulong b) => checked(a - b);
    static ulong Multiply(ulong a, ulong b) => checked(a * b);

    static void Main()
    {
        Check("a + b", (a, b) => a + b);
        Check("a - b", (a, b) => a - b);
        Check("a * b", (a, b) => a * b);
        Check("a / b", (a, b) => a / b);
        Check("a % b", (a, b) => a % b);
        Check("a & b", (a, b) => a & b);
        Check("a | b", (a, b) => a | b);
        Check("a ^ b", (a, b) => a ^ b);
        Check("a & ~b", (a, b) => a & ~b);
        Check("-a", (a, b) => -a);
        Check("a << (int)b", (a, b) => a << (int)b);
        Check("a >> (int)b", (a, b) => a >> (int)b);
        Check("(long)((ulong)a >> (int)b)", (a, b) => (long)((ulong)a >> (int)b));
        Check("(long)((ulong)a / (ulong)b)", (a, b) => (long)((ulong)a / (ulong)b));
        Check("(long)((ulong)a % (ulong)b)", (a, b) => (long)((ulong)a % (ulong)b));
        Check("checked(a + b)", (a, b) => checked(a + b));
        Check("checked(a - b)", (a, b) => checked(a - b));
        Check("checked(a * b)", (a, b) => checked(a * b));
        Check("checked(-a)", (a, b) => checked(-a));
        Check("checked(a + 1)", (a, b) => checked(a + 1));
        Check("checked(a * 3)", (a, b) => checked(a * 3));
        Check("checked(a * -1)", (a, b) => checked(a * -1));
        Check("(long)(Add((ulong)a, (ulong)b))", (a, b) => (long)(Add((ulong)a, (ulong)b)));
        Check("(long)(Subtract((ulong)a, (ulong)b))", (a, b) => (long)(Subtract((ulong)a, (ulong)b)));
        Check("(long)(Multiply((ulong)a, (ulong)b))", (a, b) => (long)(Multiply((ulong)a, (ulong)b)));
        Check("a < b ? 1 : 0", (a, b) => a < b ? 1 : 0);
        Check("a <= b ? a : b", (a, b) => a <= b ? a : b);
        Check("(ulong)a < (ulong)b ? 1 : 0", (a, b) => (ulong)a < (ulong)b ? 1 : 0);
        Check("(ulong)a >= (ulong)b ? a : b", (a, b) => (ulong)a >= (ulong)b ? a : b);
        Check("a == b ? 7 : -7", (a, b) => a == b ? 7 : -7);
        Check("a < 0 ? -a : a", (a, b) => a < 0 ? -a : a);
        Check("(a & b) == 0 ? 1 : 0", (a, b) => (a & b) == 0 ? 1 : 0);
        Check("a - b > 0 ? 1 : 0", (a, b) => a - b > 0 ? 1 : 0);
        Check("a + 1 > a ? 1 : 0", (a, b) => a + 1 > a ? 1 : 0);
        Check("a + b * 8 + 12", (a, b) => a + b * 8 + 12);
        Check("a * 9 - b * 5", (a, b) => a * 9 - b * 5);
        Check("a * 0 + b * -1", (a, b) => a * 0 + b * -1);
        Check("a - a + (b ^ b)", (a, b) => a - a + (b ^ b));
        Check("a + 100 - b - 200", (a, b) => a + 100 - b - 200);
        Check("a << 3 >> 3", (a, b) => a << 3 >> 3);
        Check("a << 63 >> 63", (a, b) => a << 63 >> 63);
        Check("a << 54 << 20", (a, b) => a << 54 << 20);
        Check("a >> 54 >> 20", (a, b) => a >> 54 >> 20);
        Check("a & a - 1", (a, b) => a & a - 1);
        Check("a & -a", (a, b) => a & -a);
        Check("(long)((ulong)a << 7 | (ulong)a >> 57)", (a, b) => (long)((ulong)a << 7 | (ulong)a >> 57));
        Check("(long)((ulong)a << (int)b | (ulong)a >> 64 - (int)b)", (a, b) => (long)((ulong)a << (int)b | (ulong)a >> 64 - (int)b));
        Check("a / -1", (a, b) => a / -1);
        Check("a % -1", (a, b) => a % -1);
        Check("a & 0xFFFFFFFF", (a, b) => a & 0xFFFFFFFF);
        Check("a + 0x80000000", (a, b) => a + 0x80000000);
        Check("a ^ -0x80000001L", (a, b) => a ^ -0x80000001L);
        Check("a * 0x100000001", (a, b) => a * 0x100000001);
        Check("a > 0x7FFFFFFF ? 1 : 0", (a, b) => a > 0x7FFFFFFF ? 1 : 0);
        Check("(int)a + (int)(b >> 32)", (a, b) => (int)a + (int)(b >> 32));
    }
}

// expect: a + b: 8b5fdbcdabbf463 0 0
// expect: a - b: 4c1fac01ef07ab53 0 0
// expect: a * b: f591ee547930bf40 0 0
// expect: a / b: 7c4cbe662e7ceb1e 1 19
// expect: a % b: 7a55af623e17c4d1 1 19
// expect: a & b: 750e783fcab44e3b 0 0
// expect: a | b: 49035ab963b72bf5 0 0
// expect: a ^ b: 5438e13c4b3a45c 0 0
// expect: a & ~b: 7d78bae924719878 0 0
// expect: -a: b575552b3cd147da 0 0
// expect: a << (int)b: f059fdb28e3a54d3 0 0
// expect: a >> (int)b: 10345e41b004d350 0 0
// expect: (long)((ulong)a >> (int)b): 7e356e130993224 0 0
// expect: (long)((ulong)a / (ulong)b): e75d1f94cc2e4010 0 19
// expect: (long)((ulong)a % (ulong)b): c5cfe2bdc441af68 0 19
// expect: checked(a + b): 6efa6f7a9f801370 39 0
// expect: checked(a - b): 7ccfdedfed5cc7e6 57 0
// expect: checked(a * b): 84bfb86841d240f2 121 0
// expect: checked(-a): c5c005f5147ac4 19 0
// expect: checked(a + 1): 202cf51efc0d33f1 19 0
// expect: checked(a * 3): 817a9d0b334907ce 57 0
// expect: checked(a * -1): c5c005f5147ac4 19 0
// expect: (long)(Add((ulong)a, (ulong)b)): 30dd6bc7c408d3dd 87 0
// expect: (long)(Subtract((ulong)a, (ulong)b)): 8dbe709ef52297f9 171 0
// expect: (long)(Multiply((ulong)a, (ulong)b)): 899f7211ca081081 186 0
// expect: a < b ? 1 : 0: 84560014b33500be 0 0
// expect: a <= b ? a : b: 123cb6f27f351d43 0 0
// expect: (ulong)a < (ulong)b ? 1 : 0: 835ff06157431364 0 0
// expect: (ulong)a >= (ulong)b ? a : b: 28467350493ee6ac 0 0
// expect: a == b ? 7 : -7: 85abd702e8591a24 0 0
// expect: a < 0 ? -a : a: 11b4d91ad5b29ca2 0 0
// expect: (a & b) == 0 ? 1 : 0: c8c8b944c86b68ba 0 0
// expect: a - b > 0 ? 1 : 0: bf6e2fa7ee2e89ac 0 0
// expect: a + 1 > a ? 1 : 0: 3ee6621d9830e8b1 0 0
// expect: a + b * 8 + 12: 6ff1ce61ef3f1fb5 0 0
// expect: a * 9 - b * 5: 8394305cfbbb11d 0 0
// expect: a * 0 + b * -1: bd17b0bb3e1477ef 0 0
// expect: a - a + (b ^ b): 0 0 0
// expect: a + 100 - b - 200: 4b9803fa24001671 0 0
// expect: a << 3 >> 3: e0dbaa2ec013cf40 0 0
// expect: a << 63 >> 63: bb2aff6e72ab8fc9 0 0
// expect: a << 54 << 20: 0 0 0
// expect: a >> 54 >> 20: b5400e73d3ae6537 0 0
// expect: a & a - 1: 6a2ebfbf4d91ce9e 0 0
// expect: a & -a: 5deadc02b39c8e9b 0 0
// expect: (long)((ulong)a << 7 | (ulong)a >> 57): 74f4b834536df709 0 0
// expect: (long)((ulong)a << (int)b | (ulong)a >> 64 - (int)b): 4d3121f044e7e3e6 0 0
// expect: a / -1: c5c005f5147ac4 19 0
// expect: a % -1: 0 19 0
// expect: a & 0xFFFFFFFF: 12b6619d23ba0753 0 0
// expect: a + 0x80000000: 4a07810c21f348a0 0 0
// expect: a ^ -0x80000001L: cff85cfd3ad391f8 0 0
// expect: a * 0x100000001: 3b46094402f8e37e 0 0
// expect: a > 0x7FFFFFFF ? 1 : 0: 99d648d8ec585c87 0 0
// expect: (int)a + (int)(b >> 32): 6e32c83d85632a18 0 0

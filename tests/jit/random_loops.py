#!/usr/bin/env python3
"""Usage: random_loops.py SEED COUNT

Prints a C# program of COUNT random loops over arrays, fields and statics. It calls each with ordinary arguments until
it is optimised, then with ones that are null, too short, shared or near overflow, and prints a digest of all that each
call returned, threw and left in memory.
"""
import random
import sys

INTEGER_ARRAYS = {"a": "int", "b": "int", "o.items": "int", "shared": "int", "rows[k]": "int", "bytes": "byte",
                  "shorts": "short", "words": "uint", "longs": "long"}
CELLS = ["s", "t", "o.count", "p.count", "total", "cell", "big.c", "big.j"]
CONSTANTS = ["0", "1", "2", "3", "7", "-1", "-5", "16", "31", "33", "255", "1000", "int.MaxValue", "int.MinValue"]
RELATIONS = ["<", "<=", ">", ">=", "==", "!="]
HEADS = [
    "int i = lo; i < hi; i++", "int i = hi - 1; i >= 2; i--",
    "int i = lo; i <= hi; i++", "int i = 2; i < hi; i++", "int i = lo; i < a.Length - 2; i++",
    "int i = hi; i > lo; i--", "int i = hi; i >= lo; i--", "int i = lo; i < hi; i += 2", "int i = hi; i >= lo; i -= 3",
    "int i = lo; (uint)i < (uint)hi; i++", "int i = lo, j = hi; i < j; i++, j--", "int i = lo; i + 1 < hi; i++",
    "int i = 2; i < 6; i++", "int i = 9; i >= 2; i -= 2", "int i = lo; i != hi; i++", "int i = lo; i < o.count2; i++",
    "int i = lo; i < hi; i = checked(i + 1)",
]


class Method:
    """Each method draws on a few of the possibilities, so that many are simple enough for every pass."""

    def __init__(self, rng):
        self.rng = rng
        self.arrays = rng.sample(sorted(INTEGER_ARRAYS), rng.randint(1, 3))
        self.is_plain = rng.random() < 0.45

    def pick(self, *choices):
        return self.rng.choice(choices)

    def index(self):
        near = self.pick("i", "i", "i", "i + 1", "i - 1", "i + 2", "i + k")
        if self.is_plain or self.rng.random() < 0.6:
            return near
        return self.pick("2 * i", "hi - i + 2", "i * k", "k", "3", "s & 15", "i + i + 1", "i * k + lo", "i / 2")

    def element(self):
        """An element as C# names it, and its type."""
        if self.rng.random() < 0.15:
            return self.pick(f"grid[k, {self.index()}]", f"grid[{self.index()}, k]", f"rows[{self.index()}][k]"), "int"
        array = self.pick(*self.arrays)
        return f"{array}[{self.index()}]", INTEGER_ARRAYS[array]

    def test(self, depth):
        left, right = self.integer(depth), self.integer(depth)
        return self.pick(f"{left} {self.pick(*RELATIONS)} {right}", f"(uint){left} {self.pick(*RELATIONS)} (uint){right}",
                         f"(u = {left}) >= {self.pick('-5', '3')} && u {self.pick('<', '<=')} 60", f"{left} % 4 == 0",
                         self.pick("k > 0", "p != null", "i > lo", "i != k", "k == 77"))

    def integer(self, depth):
        if depth == 0:
            leaf = self.pick("i", "k", "(%s + zero)" % self.pick(*CONSTANTS), *[f"(int){self.element()[0]}"] * 4)
            return leaf if self.is_plain else self.pick(leaf, leaf, self.pick(*CELLS))
        left, right = self.integer(depth - 1), self.integer(self.rng.randrange(depth))
        forms = [f"({left} {self.pick(*'+-*&|^')} {right})", f"({left} {self.pick('<<', '>>')} {self.pick('k', '3')})",
                 f"({left} {self.pick(*'+*')} {self.pick(*CONSTANTS)})", f"(int)({self.pick('byte', 'sbyte', 'short')}){left}",
                 f"({self.test(0)} ? {left} : {right})", f"({self.pick(*'-~')}{left})", f"Math.Max({left}, {right})"]
        if not self.is_plain:
            forms += [f"({left} {self.pick(*'/%')} d)", f"(int)((uint){left} {self.pick(*'/%')} (uint)d)",
                      f"({left} / ({right} | 1) + {left} % ({right} | 1))", f"(lo {self.pick(*'/%')} {self.pick('i', right)})",
                      f"(int)((uint)d {self.pick(*'/%')} (uint){self.pick('i', right)})", f"o.Scale({left})", f"f({left})"]
        return self.pick(*forms)

    def real(self):
        left, right = f"x[{self.index()}]", self.pick("r", "o.weight", "0.5", f"x[{self.index()}]")
        return self.pick(f"{left} {self.pick(*'+-*')} {right}", f"{left} {self.pick(*RELATIONS)} {right} ? {left} : {right}",
                         f"{left} {self.pick(*RELATIONS)} {right} ? {right} : {left}", f"Math.Pow(2, k & 7) + Math.Sqrt({left})")

    def statement(self, depth):
        target, kind = self.element()
        value = self.integer(self.rng.randint(0, 2))
        forms = [f"{target} = ({kind}){value};", f"{target} = ({kind}){value};", f"s {self.pick(*'+-^')}= {value};",
                 f"wide += {self.pick('', '(uint)')}{value};", f"if ({self.test(0)}) t++;",
                 f"if ((int){self.element()[0]} == {self.pick('k - 2', 'k + 98', '(int)a[i + 1]')}) break;",
                 f"singles[{self.index()}] = {value} * 0.5f;", f"x[{self.index()}] = {self.real()};"]
        if not self.is_plain and depth > 0:
            forms += [f"{self.pick(*CELLS)} += {value};", f"{self.pick('r', 'o.weight')} = {self.real()};",
                      f"if ({self.test(1)}) {{ {self.statement(depth - 1)} }}",
                      f"if ({self.test(0)}) {{ {self.statement(depth - 1)} }} else {{ {self.statement(depth - 1)} }}",
                      f"if (i == 61 || k == 5) {self.pick('break', 'Disturb(o)', 'Disturb(p)', 'a = b', 'o.items = b')};",
                      self.pick("big = big.Turned();", "bigs[i & 3] = big;", "big = bigs[i & 3];", "o.small++;",
                                f"quads[i & 7] = quads[{self.pick('i & 7', 'k')}] * {value} + quads[i + 1 & 7];",
                                f"foreach (int v in list) s += v + {value};")]
        return self.pick(*forms)

    def loop(self):
        # The first statement throws before a counter that has missed its bound can go far.
        body = " ".join([f"{self.pick('w ^=', 'u =')} (int){self.pick(*self.arrays)}[i];"] + [self.statement(1) for _ in range(self.pick(1, 1, 2, 3))])
        return self.pick(*[f"for ({self.pick(*HEADS)}) {{ {body} }}"] * 5,
                         f"{{ int i = lo; do {{ {body} }} while (++i < hi); t += i; }}",
                         f"for (int n = 0; n < hi % 3 + 1; n++) for ({self.pick(*HEADS)}) {{ {body} }}")

    def text(self, number):
        loop = self.loop()
        loop = self.pick(loop, loop, loop, f"try {{ {loop} }} catch (IndexOutOfRangeException) {{ t--; }}",
                         f"try {{ {loop} }} finally {{ total += s; }}")
        return f"""
    static long Loop{number}(int[] a, int[] b, Thing o, Thing p, ref int cell, int lo, int hi, int k, int d)
    {{
        int s = 1, t = 0, u = 0, w = 0, zero = 0; long wide = 0; double r = 1; Big big = bigs[1];
        unchecked {{ {loop} }}
        return s + 3L * t + 5L * w + 7 * wide + Bits(r) + big.c + big.e;
    }}"""


FRAME = """
#pragma warning disable 162, 219, 1718
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

class Thing { public int[] items; public int count, count2; public sbyte small; public double weight; public virtual int Scale(int n) { return n + count2; } }
class Other : Thing { public override int Scale(int n) { count++; return n * 3; } }
struct Big
{
    public byte a; public short b; public int c; public double d; public long e, f; public int g, h, i, j;
    public Big Turned() { Big next = this; next.c = j + a; next.j = c ^ g; next.a++; next.e += c; return next; }
}

struct Quad
{
    public int a, b, c, d;
    public static Quad operator *(Quad q, int n) { return new Quad { a = q.a * n, b = q.b * n, c = q.c * n, d = q.d * n }; }
    public static Quad operator +(Quad p, Quad q) { return new Quad { a = p.a + q.a, b = p.b + q.b, c = p.c + q.c, d = p.d + q.d }; }
}

class Program
{
    const int Size = 72;
    delegate long Subject(int[] a, int[] b, Thing o, Thing p, ref int cell, int lo, int hi, int k, int d);
    static int total;
    static int[] shared = new int[Size];
    static byte[] bytes = new byte[Size];
    static short[] shorts = new short[Size - 1];
    static uint[] words = new uint[Size];
    static long[] longs = new long[Size + 1];
    static double[] x = new double[Size];
    static float[] singles = new float[Size];
    static int[][] rows = new int[Size][];
    static int[,] grid;
    static Big[] bigs = new Big[4];
    static Quad[] quads = new Quad[8];
    static List<int> list = new List<int> { 4, 5 };
    static Func<int, int> f;
    static uint seed;

    static int Next() { seed = seed * 1664525 + 1013904223; return (int)seed >> (int)(seed >> 8 & 24); }
    static T Any<T>(T usual, params T[] others) { Next(); return seed >> 28 < 12 ? usual : others[(seed >> 8) % others.Length]; }
    static long Bits(double r) { return double.IsNaN(r) ? 1 : BitConverter.DoubleToInt64Bits(r); }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Disturb(Thing o) { total++; o.count--; o.weight++; o.items = shared; shared[3]++; }

    static int[] Filled(int length)
    {
        var made = new int[length];
        for (int i = 0; i < length; i++) made[i] = Next();
        return made;
    }

    static void Refill()
    {
        total = 0;
        shared = Filled(Size);
        for (int i = 0; i < Size; i++) {
            bytes[i] = (byte)Next(); shorts[i % shorts.Length] = (short)Next(); words[i] = (uint)Next();
            longs[i] = (long)Next() * Next(); x[i] = Any(Next() / 8.0, double.NaN, 0.0, -0.0, 0.5); rows[i] = Filled(i < 8 ? Size : 8);
        }
        for (int i = 0; i < quads.Length; i++) quads[i] = new Quad { a = Next(), b = Next(), c = Next(), d = Next() };
        for (int i = 0; i < bigs.Length; i++) bigs[i] = new Big { a = (byte)Next(), c = Next(), g = Next(), j = Next() };
    }

    static long Digest(long hash, Array values)
    {
        var raw = new long[Buffer.ByteLength(values) / 8 + 1];
        Buffer.BlockCopy(values, 0, raw, 0, Buffer.ByteLength(values));
        foreach (long word in raw) hash = hash * 1000003 + word;
        return hash;
    }

    static long Try(Subject subject, bool isOdd)
    {
        Refill();
        int[] a = Filled(Size), b = Filled(Size);
        Thing o = new Thing { items = Filled(Size), count2 = 30, weight = 2 }, p = new Thing { items = b };
        grid = new int[Size, Size];
        f = n => n - 9;
        long hash = 0;
        try {
            if (isOdd) {
                grid = Any(grid, new int[9, 9], (int[,])Array.CreateInstance(typeof(int), new[] { 30, 30 }, new[] { -2, 3 }));
                f = Any(f, n => total++);
                o.items = Any(o.items, a, new int[0]);
                hash = subject(Any(a, null, Filled(11), shared), Any(b, a, null, Filled(23)), Any(o, null, new Other { items = a, count2 = 80 }), Any(p, o, null),
                               ref Any(a, b, shared)[5], Any(2, 0, -1, 24, 25, 70, int.MinValue, int.MaxValue),
                               Any(45, 2, 3, 0, 69, 70, 71, 72, 73, -1, int.MaxValue, int.MinValue), Any(2, 0, -1, 5, 77, 1 << 30),
                               Any(7, 0, 1, -1, -9, 64, int.MinValue, int.MaxValue));
            } else {
                for (int call = 0; call < 1500; call++) hash += subject(a, b, o, p, ref p.count, 2, 30, 2, 7);
            }
        } catch (Exception e) {
            hash = e is ArithmeticException ? 1 : e.GetType().Name.Length;
        }
        foreach (Array values in new Array[] { a, b, shared, bytes, shorts, words, longs, singles, o.items ?? a, rows[2], rows[5], grid })
            hash = Digest(hash, values);
        foreach (Quad q in quads) hash = hash * 31 + q.a + 3L * q.b + 5L * q.c + 7L * q.d;
        foreach (double r in x) hash = hash * 31 + Bits(r);
        return hash + total + 3L * o.count + 5L * p.count + o.small + Bits(o.weight) + bigs[2].c + bigs[3].e;
    }

    static void Main()
    {
        Subject[] subjects = { SUBJECTS };
        var digests = new long[subjects.Length];
        for (int round = 0; round < 25; round++)
            for (int i = 0; i < subjects.Length; i++) digests[i] = digests[i] * 33 + Try(subjects[i], round > 0);
        for (int i = 0; i < subjects.Length; i++) Console.WriteLine("Loop" + i + " " + digests[i]);
    }
METHODS
}"""


def main():
    rng = random.Random(int(sys.argv[1]))
    numbers = range(int(sys.argv[2]))
    methods = "\n".join(Method(rng).text(number) for number in numbers)
    print(FRAME.replace("SUBJECTS", ", ".join(f"Loop{number}" for number in numbers)).replace("METHODS", methods))


main()

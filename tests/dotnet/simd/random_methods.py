#!/usr/bin/env python3
"""Usage: random_methods.py SEED COUNT

Prints a C# program of COUNT random methods in today's style: vectors whose lanes and fields are read and written, spans and
their slices, small copies and comparisons, nullables, and variables that only a rare path uses. It calls each until it is
optimised, then with arguments that are short, overlapping or out of range, and prints a digest for each.
"""
import random
import sys

VECTORS = {"Vector128<int>": ["p", "q", "pair.A", "heap.P"], "Vector256<short>": ["w", "z", "heap.W"],
           "Vector256<long>": ["big"], "Vector128<byte>": ["octets"], "Vector<uint>": ["any"],
           "Vector2": ["flat"], "Vector3": ["at", "to", "pair.B", "heap.At", "points[k & 3]"], "Vector4": ["quad", "rows.Y"]}
FIELDS = ["flat.X", "flat.Y", "at.X", "at.Z", "to.Y", "pair.B.Z", "heap.At.Y", "quad.W", "quad.X", "points[i & 3].Z", "rows.Y.Z"]
WORDS = ['""', '"a"', '"ab"', '"abc"', '"abcdefg"', '"abcdefgh"', '"abcdefghi"', '"abcdefghijklmnopqrs"',
         '"abcdefghijklmnopqrstuvwxyz012345"', '"abcdefghijklmnopqrstuvwxyz0123456"']
RELATIONS = ["<", "<=", ">", ">=", "==", "!="]
HEADS = ["int i = 0; i <= s.Length - 4; i += 4", "int i = 0; i < s.Length - 3; i += 2", "int i = k % 9; i <= a.Length - 8; i += 8",
         "int i = 0; i + 4 <= a.Length; i += 3", "int i = s.Length - 4; i >= 0; i -= 4", "int i = 0; i < 5; i++",
         "int i = 0; i <= a.Length - 3; i += 5", "int i = k; (uint)i <= (uint)s.Length; i++"]


class Method:
    def __init__(self, rng):
        self.rng = rng

    def pick(self, *choices):
        """A choice may be a function, which is called only if it is chosen."""
        choice = self.rng.choice(choices)
        return choice() if callable(choice) else choice

    def vector(self, kind, depth):
        if depth == 0:
            return self.pick(*VECTORS[kind])
        one, other = (lambda: self.vector(kind, depth - 1)), (lambda: self.vector(kind, self.rng.randrange(depth)))
        number = lambda: self.integer(depth - 1)
        forms = [lambda: f"({one()} {self.pick(*'+-*')} {other()})", lambda: f"Passed({one()}, {other()}, {number()})",
                 lambda: f"({self.test(depth - 1)} ? {one()} : {other()})", lambda: f"(({kind})Boxed({one()}))", f"default({kind})"]
        if "<" not in kind:
            parts = lambda: ", ".join(self.real(depth - 1) for _ in range(int(kind[-1])))
            forms += [lambda: f"new {kind}({parts()})", lambda: f"({one()} * {self.real(depth - 1)})",
                      lambda: f"{kind}.{self.pick('Min', 'Max')}({one()}, {other()})", lambda: f"(-{one()})",
                      lambda: f"Unsafe.As<Vector4, {kind}>(ref quad)", lambda: f"{self.vector('Vector4', depth - 1)}.AsVector128().As{kind}()"]
            return self.pick(*forms)
        maker, element = kind[:-1].split("<")
        forms += [lambda: f"({one()} {self.pick(*'&|^')} {self.pick('', '~')}{other()})",
                  lambda: f"({one()} {self.pick('<<', '>>', '>>>')} {self.pick('k', '3')})",
                  lambda: f"{maker}.Create(({element}){number()})", lambda: f"{one()}.WithElement({self.pick('1', 'k & 3')}, ({element}){number()})",
                  lambda: f"{maker}.ConditionalSelect({maker}.{self.pick('Equals', 'LessThan')}({one()}, {other()}), {other()}, {other()})",
                  lambda: f"{maker}.Create(MemoryMarshal.Cast<int, {element}>({self.span()}))"]
        if maker != "Vector":
            forms.append(lambda: f"{maker}.Shuffle({one()}, {self.pick(f'{kind}.Indices >> 1', other, f'{other()} >>> 4')})")
        if kind == "Vector128<int>":
            forms.append(lambda: f"{self.vector('Vector256<short>', depth - 1)}.{self.pick('GetLower', 'GetUpper')}().AsInt32()")
        return self.pick(*forms)

    def span(self):
        return self.pick("s.Slice(i)", "a.AsSpan(i)", "s.Slice(i, 4)", "s[i..]", "s", "a.AsSpan(k)")

    def real(self, depth):
        forms = [*FIELDS, "(float)(k & 7)", "0.5f"]
        if depth > 0:
            forms += [lambda: f"Vector3.Dot({self.vector('Vector3', depth - 1)}, {self.vector('Vector3', 0)})"] * 3
        return self.pick(*forms)

    def test(self, depth):
        number = lambda: self.integer(depth)
        kind = self.pick("Vector128<int>", "Vector256<short>", "Vector128<byte>")
        some = lambda: self.vector(kind, depth)
        mask = lambda: f"{kind.split('<')[0]}.{self.pick('Equals', 'GreaterThan')}({some()}, {some()})"
        return self.pick(lambda: f"{number()} {self.pick(*RELATIONS)} {self.pick(number, '3', '0')}",
                         lambda: f"{self.pick('Order', 'UnsignedOrder')}({number()}, {number()}) {self.pick(*RELATIONS)} {self.pick('0', '0', '1', '-1')}",
                         lambda: f"{self.pick(some, mask, f'({mask()} | {mask()})')} {self.pick('==', '!=')} {kind}.Zero",
                         lambda: f"{self.vector('Vector3', depth)} == {self.vector('Vector3', 0)}",
                         lambda: f"text == {self.pick(*WORDS)}", lambda: f"text.AsSpan().{self.pick('StartsWith', 'SequenceEqual')}({self.pick(*WORDS)})",
                         lambda: f"Find({number()}) is {self.pick('null', 'string', 'int', 'Holder')}",
                         lambda: f"IsSmall({number()})", lambda: f"s.Length - i {self.pick(*RELATIONS)} {self.pick('4', '0', '5')}")

    def integer(self, depth):
        if depth == 0:
            return self.pick("i", "k", "n", "s[i]", "s[i + 3]", "a[i + 2]", "p[2]", "w[k & 15]", "octets[11]", "(s.Length - i)")
        one = lambda: self.integer(depth - 1)
        return self.pick(lambda: f"({one()} {self.pick(*'+-*^')} {one()})", lambda: f"({self.test(depth - 1)} ? {one()} : {one()})",
                         lambda: f"Vector128.Sum({self.vector('Vector128<int>', depth - 1)})", lambda: f"(int){self.real(depth - 1)}",
                         lambda: f"(int){self.vector('Vector256<short>', depth - 1)}.ExtractMostSignificantBits()",
                         lambda: f"((Find({one()}) as int?) ?? -1)", lambda: f"((int?)Boxed({self.test(0)} ? {one()} : (int?)null) ?? 9)",
                         lambda: f"(int)((uint){one()} {self.pick(*'/%')} {self.pick('7', '14', '1000000007', '4294967291')}u)",
                         lambda: f"(int)((ulong)(n * 0x9E3779B97F4A7C1L) / {self.pick('14', '1000000000', '(uint)k')})",
                         lambda: f"(int)((long)(uint){one()} % (uint)(k + 1))", lambda: f"BitOperations.TrailingZeroCount({one()})",
                         "Unsafe.As<Vector256<short>, Halves>(ref z).Third", "(int)Unsafe.As<Vector2, long>(ref Tidied(ref flat))")

    def statement(self, depth):
        kind = self.pick(*VECTORS)
        size = self.pick(1, 3, 4, 7, 8, 13, 16, 23, 33, 64)
        forms = [lambda: f"{self.pick(*VECTORS[kind])} = {self.vector(kind, 2)};"] * 4
        forms += [lambda: f"{self.pick(*FIELDS)} = {self.real(1)};", lambda: f"n += {self.integer(2)};", lambda: f"n ^= {self.integer(1)};",
                  lambda: f"{self.vector('Vector128<int>', 1)}.CopyTo({self.span()});", lambda: f"Unsafe.As<Vector256<short>, Halves>(ref z).Third = {self.integer(0)};",
                  lambda: f"MemoryMarshal.AsBytes({self.span()})[..{size}].{self.pick('Clear()', 'CopyTo(MemoryMarshal.AsBytes(s)[k..])')};",
                  "heap = new Holder { P = q, W = w, At = to };", "pair = Swapped(pair, at);", "rows = Turned(rows);",
                  lambda: f"if (k == {self.pick(5, 6)}) Note(ref rare, {self.integer(0)});", "if (k == 6) n += rare.Count;",
                  lambda: f'if (k == 7) throw new InvalidOperationException($"{{{self.integer(0)}}} at {{i}}");']
        if depth > 0:
            inner = lambda: self.statement(depth - 1)
            forms += [lambda: f"if ({self.test(1)}) {{ {inner()} }} else {{ {inner()} }}"] * 3
            forms += [lambda: f"try {{ {inner()} {inner()} }} catch (ArgumentException) {{ {inner()} }}", lambda: f"if ({self.test(0)}) break;"]
        return self.pick(*forms)

    def text(self, number):
        body = "\n            ".join(self.statement(2) for _ in range(self.rng.randint(1, 4)))
        results = " + ".join(f"{weight} * Digest({self.pick(*names)})" for weight, names in enumerate(VECTORS.values(), 2))
        return f"""
    static long Method{number}(Span<int> s, int[] a, string text, int k, Vector128<int> p, Vector256<short> w, Vector3 at)
    {{
        int n = k; Rare rare = default; Holder heap = new(); Pair pair = new() {{ B = at }}; Rows rows = default;
        Vector128<int> q = Vector128.Create(3, -1, k, 9); Vector256<short> z = w + w; Vector256<long> big = w.AsInt64();
        Vector128<byte> octets = p.AsByte(); Vector<uint> any = default; Vector2 flat = new(k, 2); Vector3 to = Up; Vector4 quad = new(at, 1);
        for ({self.pick(*HEADS)})
        {{
            {body}
        }}
        return n + {results};
    }}"""


FRAME = """
using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;

class Holder { public Vector128<int> P; public Vector256<short> W; public Vector3 At; }
struct Pair { public Vector128<int> A; public Vector3 B; }
struct Rows { public Vector4 X, Y, Z; public int Turns; }
struct Halves { public long First, Second; public int Third; }
struct Rare { public int Count; public string Last; }
delegate long Method(Span<int> s, int[] a, string text, int k, Vector128<int> p, Vector256<short> w, Vector3 at);

static class Program
{
    static readonly Vector3 Up = new(0, 1, -0f);
    static readonly Vector3[] points = new Vector3[4];
    static readonly string[] texts = [@WORDS, "abcdefghijklmnopqrstuvwxyz012346", "abd", "Abcdefghi"];

    [MethodImpl(MethodImplOptions.NoInlining)] static T Passed<T>(T one, T other, int which) => which % 2 == 0 ? one : other;
    [MethodImpl(MethodImplOptions.NoInlining)] static Pair Swapped(Pair pair, Vector3 b) => new() { A = ~pair.A, B = b - pair.B };
    [MethodImpl(MethodImplOptions.NoInlining)] static void Note(ref Rare rare, int n) => rare.Count += n + (rare.Last ??= "x").Length;
    static Rows Turned(Rows rows) => new() { X = rows.Y, Y = rows.Z + Vector4.One, Z = rows.X, Turns = rows.Turns + 1 };
    static object Boxed<T>(T value) => value;
    static int Order(int a, int b) => a.CompareTo(b);
    static int UnsignedOrder(int a, int b) => ((uint)a).CompareTo((uint)b);
    static bool IsSmall(int n) { if (n < 0) return false; if (n == 3) return true; return n > 20 && n < 40; }
    static object Find(int n) => (n & 3) switch { 0 => null, 1 => "one", 2 => n, _ => new Holder() };

    // Which NaN an operation gives is not defined.
    static ref Vector2 Tidied(ref Vector2 v) { v = v == v ? v : default; return ref v; }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Digest<T>(T value) where T : struct
    {
        long digest = 0;
        foreach (int bits in MemoryMarshal.Cast<T, int>(new Span<T>(ref value)))
            digest = digest * 31 + (!typeof(T).IsGenericType && float.IsNaN(BitConverter.Int32BitsToSingle(bits)) ? 1 : bits);
        return digest;
    }
@METHODS

    static long Call(Method method, Random random, bool is_odd)
    {
        int[] a = new int[is_odd ? random.Next(24) : 40], b = is_odd && random.Next(2) == 0 ? a : new int[36];
        for (int i = 0; i < a.Length; i++)
            b[i % b.Length] = a[i] = random.Next(-2, 44);
        int k = is_odd ? random.Next(12) switch { 9 => -1, 10 => int.MaxValue, 11 => int.MinValue, var small => small } : random.Next(1, 4);
        long digest;
        try
        {
            digest = method(b.AsSpan(0, is_odd ? random.Next(Math.Min(a.Length, b.Length) + 1) : 20), a, texts[random.Next(texts.Length)], k,
                            Vector128.Create(random.Next(5), 1, k, -7), Vector256<short>.Indices * (short)k, new(1, k & 3, -2));
        }
        catch (Exception e)
        {
            digest = e is InvalidOperationException ? e.Message.Length : e.GetType().Name.Length;
        }
        foreach (int element in b)
            digest = digest * 33 + element;
        return digest;
    }

    static void Main()
    {
        foreach (Method method in new Method[] { @NAMES })
        {
            Random random = new(1);
            long digest = 0;
            for (int round = 0; round < 1300; round++)
                digest = digest * 7 + Call(method, random, round >= 1200);
            Console.WriteLine($"{method.Method.Name} {digest}");
        }
    }
}
"""


def main():
    seed, count = map(int, sys.argv[1:])
    methods = (Method(random.Random(f"{seed} {number}")).text(number) for number in range(count))
    print(FRAME.replace("@WORDS", ", ".join(WORDS)).replace("@NAMES", ", ".join(f"Method{n}" for n in range(count)))
          .replace("@METHODS", "\n".join(methods)))


main()

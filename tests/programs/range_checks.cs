// Loops that look safe but are not. Each must throw at the right step, with the earlier steps done.
using System;

static class Program
{
    static int[] replaceable;
    static int zero = 0;

    static void Try(string name, Action<int[], int> loop, int n = 0)
    {
        var a = new int[6];
        string outcome = "ok";
        try
        {
            loop(a, n + zero);
        }
        catch (Exception e)
        {
            outcome = e.GetType().Name;
        }
        Console.WriteLine($"{name}: {string.Join("", a)} {outcome}");
    }

    static void Shrink() => replaceable = new int[2];

    static void Main()
    {
        Try("whole", (a, n) => { for (int i = 0; i < a.Length; i++) a[i] = i; });
        Try("inclusive", (a, n) => { for (int i = 0; i <= a.Length; i++) a[i] = 1; });
        Try("bound too high", (a, n) => { for (int i = 0; i < n; i++) a[i] = 1; }, 7);
        Try("negative start", (a, n) => { for (int i = n; i < a.Length; i++) a[i] = 1; }, -1);
        Try("one ahead", (a, n) => { for (int i = 0; i < a.Length; i++) a[i + 1] = 1; });
        Try("one behind", (a, n) => { for (int i = a.Length - 1; i >= 0; i--) a[i - 1] = 1; });
        Try("down from length", (a, n) => { for (int i = a.Length; i > 0; i--) a[i] = 1; });
        Try("down too far", (a, n) => { for (int i = a.Length - 1; i >= n; i--) a[i] = 1; }, -1);
        Try("wrong way", (a, n) => { for (int i = 2; i < a.Length; i--) a[i] = 1; });
        Try("step wraps", (a, n) => { for (int i = 1; i < a.Length; i += int.MaxValue) a[i] = 1; });
        Try("variable step", (a, n) => { for (int i = 3; i < a.Length; i += n) a[i] = 1; }, -2);
        Try("stepped first", (a, n) => { for (int i = 0; i < a.Length;) a[++i] = 1; });
        Try("stepped twice", (a, n) => { for (int i = 1; i < a.Length; i++) { a[i++] = 1; a[i] = 2; } });
        Try("not equal", (a, n) => { for (int i = 1; i != a.Length; i += 2) a[i] = 1; });
        Try("tested last", (a, n) => { int i = n; do a[i] = 1; while (++i < a.Length); }, 6);
        Try("bound wraps", (a, n) => { for (int i = 0; i < n - 1; i++) a[i] = 1; }, int.MinValue);
        Try("offset wraps", (a, n) => { if (n >= 0 && n + 2 < a.Length) a[n + 2] = 1; }, int.MaxValue);
        Try("other array", (a, n) => { var b = new int[n]; for (int i = 0; i < a.Length; i++) a[i] = b[i] + 1; }, 3);
        Try("swapped array", (a, n) => { for (int i = 0; i < a.Length; i++) { if (i == 3) a = new int[1]; a[i] = 1; } });
        Try("replaced field", (a, n) => { replaceable = a; for (int i = 0; i < replaceable.Length; i++) { if (i == 3) Shrink(); replaceable[i] = 1; } });
        Try("null, not entered", (a, n) => { int[] b = n == 0 ? null : a; for (int i = 0; i < n; i++) a[i] = b.Length; });
        Try("null, entered", (a, n) => { int[] b = n == 0 ? null : a; for (int i = 0; i < 6; i++) { a[i] = 1; a[i] = b[0]; } });
        Try("invariant division", (a, n) => { for (int i = 0; i < 6; i++) a[i] = i < 4 ? 1 : 6 / n; });
        Try("leaves early", (a, n) => { for (int i = 0; i < n; i++) { if (i == 4) break; a[i] = 1; } }, 100);
        Try("remainder", (a, n) => a[n % a.Length] = 1, -7);
        Try("mask", (a, n) => a[n & 7] = 1, 14);
        Try("shift", (a, n) => a[n >> 30] = 1, -1);
        Try("signed test", (a, n) => { if (n < a.Length) a[n] = 1; }, -1);
        Try("unsigned test", (a, n) => { if ((uint)n <= (uint)a.Length) a[n] = 1; }, 6);
        Try("constants", (a, n) => { a[4] = 1; a[2] = 2; a[6] = 3; a[0] = 4; });
        Try("long index", (a, n) => a[(IntPtr.Size == 8 ? 1L << 32 : 1L << 30) + n] = 1, 1);
        Try("uint index", (a, n) => a[(uint)n] = 1, -1);
        Try("narrowed index", (a, n) => a[(int)(((long)n << 32) + n)] = 1, 2);
        Try("string", (a, n) => { for (int i = 0; i < a.Length; i++) a[i] = "123"[i] - '0'; });
        Try("triangle", (a, n) => { for (int i = 0; i < a.Length; i++) for (int j = 0; j <= i; j++) a[i + j]++; });
        Try("carried", (a, n) => { a[0] = 1; for (int i = 1; i < a.Length; i++) a[i] = a[i - 1] + 1; });
    }
}

// expect: whole: 012345 ok
// expect: inclusive: 111111 IndexOutOfRangeException
// expect: bound too high: 111111 IndexOutOfRangeException
// expect: negative start: 000000 IndexOutOfRangeException
// expect: one ahead: 011111 IndexOutOfRangeException
// expect: one behind: 111110 IndexOutOfRangeException
// expect: down from length: 000000 IndexOutOfRangeException
// expect: down too far: 111111 IndexOutOfRangeException
// expect: wrong way: 111000 IndexOutOfRangeException
// expect: step wraps: 010000 IndexOutOfRangeException
// expect: variable step: 010100 IndexOutOfRangeException
// expect: stepped first: 011111 IndexOutOfRangeException
// expect: stepped twice: 012121 IndexOutOfRangeException
// expect: not equal: 010101 IndexOutOfRangeException
// expect: tested last: 000000 IndexOutOfRangeException
// expect: bound wraps: 111111 IndexOutOfRangeException
// expect: offset wraps: 000000 IndexOutOfRangeException
// expect: other array: 111000 IndexOutOfRangeException
// expect: swapped array: 111000 IndexOutOfRangeException
// expect: replaced field: 111000 IndexOutOfRangeException
// expect: null, not entered: 000000 ok
// expect: null, entered: 100000 NullReferenceException
// expect: invariant division: 111100 DivideByZeroException
// expect: leaves early: 111100 ok
// expect: remainder: 000000 IndexOutOfRangeException
// expect: mask: 000000 IndexOutOfRangeException
// expect: shift: 000000 IndexOutOfRangeException
// expect: signed test: 000000 IndexOutOfRangeException
// expect: unsigned test: 000000 IndexOutOfRangeException
// expect: constants: 002010 IndexOutOfRangeException
// expect: long index: 000000 IndexOutOfRangeException
// expect: uint index: 000000 IndexOutOfRangeException
// expect: narrowed index: 001000 ok
// expect: string: 123000 IndexOutOfRangeException
// expect: triangle: 112221 IndexOutOfRangeException
// expect: carried: 123456 ok

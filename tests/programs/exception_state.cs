// A handler sees each variable as it was at the throw, and the frames above it get their registers back.
using System;
using System.Runtime.CompilerServices;

struct Pair
{
    public int Number;
    public string Text;
}

class Failure<T> : Exception
{
}

static class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Burn(long a, long b, int depth)
    {
        long c = a * 3, d = b * 5, e = a ^ b, f = a - b, g = a * b;
        if (depth == 0)
            throw new InvalidOperationException();
        return Burn(c, d, depth - 1) + c * d + e * f + g;
    }

    static void Swallow()
    {
        try { Burn(11, 13, 4); }
        catch (InvalidOperationException) { }
    }

    static string Progress(int failAt, int[] array, object text)
    {
        int step = 0;
        double real = 0.5;
        var pair = new Pair();
        try
        {
            step = 1;
            pair.Number = 10 / (failAt - 1);
            step = 2;
            real *= 4;
            pair.Text = (string)text;
            step = 3;
            real += array[0];
            failAt = checked(failAt * 0x20000000);
            step = 4;
        }
        catch (Exception e) when ((step += 10) > 0)
        {
            pair.Text += e.GetType().Name;
        }
        finally
        {
            step += 100;
        }
        return $"{step} {real} {pair.Number} {pair.Text} {failAt}";
    }

    static string Registers(long seed)
    {
        long a = seed + 1, b = seed * 2, c = seed ^ 3, d = seed - 4, e = seed << 5, f = -seed;
        double x = seed, y = seed * 2;
        for (int i = 0; i < 3; i++)
        {
            Swallow();
            try
            {
                a += b;
                x += y;
                c += Burn(d, e, i);
            }
            catch (InvalidOperationException)
            {
                f += a;
            }
        }
        return $"{a} {b} {c} {d} {e} {f} {x} {y}";
    }

    static string Catches<TException>(Exception thrown) where TException : Exception
    {
        try { throw thrown; }
        catch (TException) { return "yes"; }
        catch (Exception) { return "no"; }
    }

    static unsafe int WithStackMemory(int count)
    {
        int* numbers = stackalloc int[count];
        try
        {
            numbers[count - 1] = 42;
            Burn(1, 2, 3);
        }
        catch (InvalidOperationException)
        {
            Swallow();
        }
        return numbers[count - 1];
    }

    static void Main()
    {
        Console.WriteLine(Progress(1, new[] { 1 }, "a"));
        Console.WriteLine(Progress(2, new[] { 1 }, 5));
        Console.WriteLine(Progress(2, null, "b"));
        Console.WriteLine(Progress(2, new int[0], "c"));
        Console.WriteLine(Progress(6, new[] { 1 }, "d"));
        Console.WriteLine(Progress(3, new[] { 1 }, "e"));
        Console.WriteLine(Registers(1000));
        Console.WriteLine(string.Join(" ", Catches<Failure<int>>(new Failure<int>()), Catches<Failure<object>>(new Failure<string>()), Catches<NullReferenceException>(null)));
        Console.WriteLine(WithStackMemory(100));
    }
}

// expect: 111 0.5 0 DivideByZeroException 1
// expect: 112 2 10 InvalidCastException 2
// expect: 113 2 10 bNullReferenceException 2
// expect: 113 2 10 cIndexOutOfRangeException 2
// expect: 113 3 2 dOverflowException 6
// expect: 104 3 5 e 1610612736
// expect: 7001 2000 1003 996 32000 14003 7000 2000
// expect: yes no yes
// expect: 42

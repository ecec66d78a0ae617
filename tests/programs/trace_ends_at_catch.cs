// A stack trace ends at the method that caught the exception, even if that method is inlined.
using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;

static class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Fail() { throw new Exception(); }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static Exception Inner(bool rethrows)
    {
        try { Fail(); }
        catch (Exception e) { if (rethrows) throw; return e; }
        return null;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static Exception Outer(bool rethrows)
    {
        try { return Inner(rethrows); }
        catch (Exception e) { return e; }
    }

    static void Show(Exception e)
    {
        Console.WriteLine(string.Join(" ", Array.ConvertAll(new StackTrace(e).GetFrames(), frame => frame.GetMethod().Name)));
    }

    static void Main()
    {
        Show(Outer(false)); // expect: Fail Inner
        Show(Outer(true));  // expect: Fail Inner Outer
    }
}

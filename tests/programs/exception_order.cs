// Filters run before any finally block, and each way out of a region runs the blocks that it passes.
using System;

static class Program
{
    static string trail;

    static bool Note(object step, bool result = true)
    {
        trail += " " + step;
        return result;
    }

    static void Throw(string message)
    {
        try { throw new InvalidOperationException(message); }
        finally { Note("unwind-" + message); }
    }

    static bool ThrowingFilter()
    {
        Throw("filter");
        return true;
    }

    static bool CatchingFilter()
    {
        try { Throw("inside"); }
        catch (Exception e) when (Note("inner-filter")) { Note(e.Message); }
        return true;
    }

    static int ReturnThroughFinally()
    {
        int n = 1;
        try
        {
            try { return n; }
            finally { Note(++n); }
        }
        finally { Note(++n); }
    }

    static void Recurse(int depth)
    {
        try
        {
            if (depth == 0)
                Throw("deep");
            Recurse(depth - 1);
        }
        catch (Exception) when (Note("f" + depth, depth == 2)) { Note("caught" + depth); }
        finally { Note("x" + depth); }
    }

    static void Run(string name, Action action)
    {
        trail = name + ":";
        try { action(); }
        catch (Exception e) { Note("escaped-" + e.Message); }
        Console.WriteLine(trail);
    }

    static void Main()
    {
        Run("two passes", () => Recurse(3));
        Run("first match", () =>
        {
            try { Throw("a"); }
            catch (ArgumentException) { Note("wrong"); }
            catch (SystemException) { Note("base"); }
            catch { Note("any"); }
        });
        Run("filter throws", () =>
        {
            try { Throw("a"); }
            catch (Exception) when (ThrowingFilter()) { Note("wrong"); }
            catch (Exception e) { Note(e.Message); }
        });
        Run("filter catches", () =>
        {
            try { Throw("a"); }
            catch (Exception e) when (CatchingFilter()) { Note(e.Message); }
        });
        Run("finally replaces", () =>
        {
            try { Throw("a"); }
            finally { Throw("b"); }
        });
        Run("finally catches its own", () =>
        {
            try { Throw("a"); }
            finally
            {
                try { Throw("b"); }
                catch (Exception e) { Note(e.Message); }
            }
        });
        Run("catch throws", () =>
        {
            try { Throw("a"); }
            catch (InvalidOperationException) { Throw("b"); }
            catch (Exception) { Note("wrong"); }
            finally { Note("finally"); }
        });
        Run("rethrow after another", () =>
        {
            try { Throw("a"); }
            catch
            {
                try { Throw("b"); }
                catch { Note("inner"); }
                throw;
            }
        });
        Run("finally throws on the normal path", () =>
        {
            try
            {
                try { return; }
                finally { Throw("a"); }
            }
            catch (Exception) { Note("caught"); }
            Note("after");
        });
        Run("return", () => Note(ReturnThroughFinally()));
        Run("loop exits", () =>
        {
            for (int i = 0; i < 5; i++)
                try
                {
                    try
                    {
                        if (i == 0) continue;
                        if (i == 1) Throw("a");
                        if (i == 3) break;
                        Note("body");
                    }
                    catch { continue; }
                    finally { Note("in" + i); }
                }
                finally { Note("out" + i); }
        });
        Run("retry", () =>
        {
            int tries = 0;
        again:
            try { if (++tries < 3) Throw("t" + tries); }
            catch { goto again; }
            finally { Note(tries); }
        });
    }
}

// expect: two passes: f0 f1 f2 unwind-deep x0 x1 caught2 x2 x3
// expect: first match: unwind-a base
// expect: filter throws: unwind-filter unwind-a a
// expect: filter catches: inner-filter unwind-inside inside unwind-a a
// expect: finally replaces: unwind-a unwind-b escaped-b
// expect: finally catches its own: unwind-a unwind-b b escaped-a
// expect: catch throws: unwind-a unwind-b finally escaped-b
// expect: rethrow after another: unwind-a unwind-b inner escaped-a
// expect: finally throws on the normal path: unwind-a caught after
// expect: return: 2 3 1
// expect: loop exits: in0 out0 unwind-a in1 out1 body in2 out2 in3 out3
// expect: retry: unwind-t1 unwind-t2 3

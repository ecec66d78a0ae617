// Hooks in C# that throw: on entering, on leaving, and while another exception unwinds.
using System;

static class Hooks
{
    static void Before(string name, object[] arguments)
    {
        Console.WriteLine($"before {name} {arguments[0]}");
        if ("before".Equals(arguments[0]))
            throw new FormatException("from before");
    }

    static void After(string name, object result)
    {
        Console.WriteLine($"after {name} {Target.Echo("unseen")}");
        if (name == "Target::Fail" || "after".Equals(result))
            throw new FormatException("from after");
    }
}

static class Target
{
    public static string Echo(string text) => text;

    // Its handler must not see what its own hook throws.
    public static string Fail(string text)
    {
        try {
            throw new InvalidOperationException();
        } catch (FormatException) {
            return "caught too early";
        }
    }

    public static string Outer(string text) => Fail(text);
}

static class Program
{
    static void Try(Func<string, string> call, string text)
    {
        try {
            call(text);
        } catch (Exception e) {
            Console.WriteLine(e.Message);
        }
    }

    static void Main()
    {
        Try(Target.Echo, "before");
        // expect: before Target::Echo before
        // expect: from before
        Try(Target.Echo, "after");
        // expect: before Target::Echo after
        // expect: after Target::Echo unseen
        // expect: from after
        Try(Target.Outer, "x");
        // expect: before Target::Outer x
        // expect: before Target::Fail x
        // expect: after Target::Fail unseen
        // expect: after Target::Outer unseen
        // expect: from after
    }
}

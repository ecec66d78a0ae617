// A reference that only the program can resolve is asked for whatever needs it first, and is never taken for missing.
using System;
using System.IO;
using System.Reflection;
using System.Runtime.Loader;

// Each part has a context of its own, so that no part finds another without asking.
class Part(Func<string, Assembly> find) : AssemblyLoadContext
{
    protected override Assembly Load(AssemblyName name) => name.Name.Length == 1 ? find(name.Name) : null;
}

static class Program
{
    static void Run(string method)
    {
        var parts = new Assembly[3];
        Assembly Find(string name) => parts[name[0] - 'A'] ??=
            new Part(Find).LoadFromAssemblyPath(Path.Combine(AppContext.BaseDirectory, $"parts/{name}.dll"));
        Console.WriteLine(Find("C").GetType("Cases").GetMethod(method).Invoke(null, null));
    }

    static void Main()
    {
        Run("Override"); // expect: override
        Run("Interface"); // expect: implicit
        Run("Field"); // expect: True
        Run("Constraint"); // expect: Constrained`1[Flagged]
        Run("Variance"); // expect: True
        Run("ArrayCast"); // expect: True
        Run("Delegate"); // expect: base
        Run("Reflection"); // expect: System.String Hidden(Token)
        Run("FieldType"); // expect: Token
    }
}

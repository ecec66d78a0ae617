// The type of a typed reference: where the JIT knows it, where it does not, and where the reference was never set.
// expect: System.Int32
// expect: System.String
// expect: True
using System;
using System.Runtime.CompilerServices;

static class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static Type TypeOf(TypedReference reference) => __reftype(reference);

    static void Main(string[] arguments)
    {
        int count = arguments.Length;
        string text = count.ToString();
        Console.WriteLine(__reftype(__makeref(count)));
        Console.WriteLine(TypeOf(__makeref(text)));
        Console.WriteLine(TypeOf(default(TypedReference)) == null);
    }
}

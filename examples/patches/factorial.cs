// A patch for calls.cs:  ilk run --patch patches/factorial.cs calls.cs
using System;

[Patch("Program::Factorial")]
class Watch
{
    static void Finalizer(int n, int __result, Exception __exception)
    {
        Console.WriteLine("Factorial({0}) {1}", n, __exception == null ? "= " + __result : "threw " + __exception.Message);
    }
}

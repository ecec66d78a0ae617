// An internal call that ilk lacks throws an exception that names it.
using System;
using System.Runtime.CompilerServices;

static class Program
{
    [MethodImpl(MethodImplOptions.InternalCall)]
    static extern void Unheard();

    static void Main() => Unheard();
}

// expect-error: System.MissingMethodException
// expect-error: Program::Unheard

// A mathematical function of a constant is worked out once.
// pass: math
// removes: Math::Cos
using System;
using System.Runtime.CompilerServices;

class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static double Subject(double length)
    {
        return length * Math.Cos(0.5);
    }

    static void Main() { Subject(3); }
}

// An array and an object of a class are tested once not to be the same, and the field then stays in a register.
// pass: version
// adds: compare.ne v1, v0
using System.Runtime.CompilerServices;

class Program
{
    long before, step;

    [MethodImpl(MethodImplOptions.NoInlining)]
    void Subject(long[] totals)
    {
        for (int i = 0; i < totals.Length; i++)
            totals[i] += step;
    }

    static void Main() { new Program { before = 1, step = 2 }.Subject(new long[3]); }
}

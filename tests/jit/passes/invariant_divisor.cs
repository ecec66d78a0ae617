// A loop multiplies by the reciprocal of a divisor that it does not change.
// pass: divisions
// adds: mul_high
using System.Runtime.CompilerServices;

class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Subject(int count, int modulus)
    {
        int state = 1;
        for (int i = 0; i < count; i++)
            for (int k = 0; k < count; k++)
                state = (state * 5 + k) % modulus;
        return state;
    }

    static void Main() { Subject(3, 7); }
}

// Division by a constant is a multiplication.
// pass: divisions
// removes: = div
// removes: = rem
using System.Runtime.CompilerServices;

class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Subject(int a, ulong b)
    {
        return a / 10 + (long)(b % 7);
    }

    static void Main() { Subject(1, 2); }
}

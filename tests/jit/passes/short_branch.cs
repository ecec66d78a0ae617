// A short choice of two values is a conditional move.
// pass: selects
// removes: branch
using System.Runtime.CompilerServices;

class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Subject(int a, int b)
    {
        return a < b ? a + 1 : b;
    }

    static void Main() { Subject(1, 2); }
}

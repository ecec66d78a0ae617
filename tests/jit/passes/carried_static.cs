// A static that a loop updates goes round it in a register.
// pass: loads
// adds: f64 = phi
using System.Runtime.CompilerServices;

class Program
{
    static double level;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Subject(int count)
    {
        for (int i = 0; i < count; i++)
            level = level * 0.5 + 1;
    }

    static void Main() { Subject(3); }
}

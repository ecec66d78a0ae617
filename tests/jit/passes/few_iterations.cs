// A loop of four iterations leaves no counter.
// pass: unroll
// removes: phi
using System.Runtime.CompilerServices;

class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Subject(int hash)
    {
        for (int i = 0; i < 4; i++)
            hash = hash * hash + i;
        return hash;
    }

    static void Main() { Subject(3); }
}

// A loop whose bound is not its array's length gets guards, and a copy that seldom runs.
// pass: version
// adds: x0.005
using System.Runtime.CompilerServices;

class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Subject(int[] numbers, int count)
    {
        int hash = 0;
        for (int i = 0; i < count; i++)
            hash = hash * 31 + numbers[i];
        return hash;
    }

    static void Main() { Subject(new int[3], 2); }
}

// Elements that lie together are reached from one index.
// pass: indexes
// adds: [+32]
using System.Runtime.CompilerServices;

class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static double Subject(double[] samples, int count)
    {
        double sum = 0;
        for (int i = 0; i < count; i++)
            sum += samples[i] * samples[i + 2];
        return sum;
    }

    static void Main() { Subject(new double[9], 3); }
}

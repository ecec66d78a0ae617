// Element-wise arithmetic, an integer sum and a maximum each get a vector loop.
// pass: vectorize
// needs: avx2
// adds: vmulpd
// adds: vpaddq
// adds: vpmaxsd
// adds: vpxor
using System;
using System.Runtime.CompilerServices;

class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Subject(double[] row, double[] other, double factor, int[] numbers, byte[] bytes, int count)
    {
        for (int i = 0; i < count; i++)
            row[i] += factor * other[i];
        long sum = 0;
        foreach (int number in numbers)
            sum += number;
        int most = 0;
        for (int i = 0; i < numbers.Length; i++)
            most = Math.Max(most, numbers[i]);
        for (int i = 0; i < bytes.Length; i++)
            bytes[i] ^= 0x5A;
        return sum + most;
    }

    static void Main() { Subject(new double[3], new double[3], 2, new int[3], new byte[3], 3); }
}

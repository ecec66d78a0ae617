// What localloc gives is zeroed and aligned to 16 bytes, or null if it is empty.
using System;
using System.Runtime.CompilerServices;

static unsafe class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Sum(long a, long b, long c, long d, long e, long f, long g) => a + b + c + d + e + f + g;

    static long Spoil(byte* block, int size)
    {
        long faults = (long)block & 15;
        for (int i = 0; i < size; block[i++] = 0xFF)
            faults += block[i];
        return faults;
    }

    static long Faults(int size)
    {
        byte* first = stackalloc byte[24];
        byte* second = stackalloc byte[40];
        byte* third = stackalloc byte[size];
        byte* fourth = stackalloc byte[size + 1];
        return Sum(Spoil(first, 24), Spoil(second, 40), Spoil(third, size), Spoil(fourth, size + 1), 0, 0,
                   (third == null) == (size == 0) ? 0 : 1);
    }

    static void Main()
    {
        long faults = 0;
        for (int size = 0; size < 50; size++)
            faults += Faults(size);
        Console.WriteLine(faults); // expect: 0
    }
}

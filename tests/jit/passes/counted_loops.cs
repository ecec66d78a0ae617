// An index that runs over an array, up or down, needs no range check.
// pass: ranges
// removes: check.range
using System.Runtime.CompilerServices;

class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Subject(int[] numbers)
    {
        int sum = 0;
        for (int i = 0; i < numbers.Length; i++)
            sum += numbers[i];
        for (int i = numbers.Length - 1; i >= 0; i--)
            sum ^= numbers[i];
        for (int i = 1; i < numbers.Length - 1; i++)
            sum += numbers[i - 1] * numbers[i + 1];
        return sum;
    }

    static void Main() { Subject(new int[3]); }
}

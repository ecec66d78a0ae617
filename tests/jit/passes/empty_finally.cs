// Going through a list needs no handler: its enumerator has nothing to dispose of.
// pass: cleanups
// removes: landing
using System.Collections.Generic;
using System.Runtime.CompilerServices;

class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Subject(List<int> numbers)
    {
        int sum = 0;
        foreach (int number in numbers)
            sum += number;
        return sum;
    }

    static void Main() { Subject(new List<int>()); }
}

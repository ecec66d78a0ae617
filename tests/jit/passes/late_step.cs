// A counter is stepped after the last use of its old value.
// pass: steps
// follows: store
using System.Runtime.CompilerServices;

class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Subject(string[] words, int count)
    {
        int at = 0;
        while (at < count)
            words[at++] = null;
    }

    static void Main() { Subject(new string[3], 3); }
}

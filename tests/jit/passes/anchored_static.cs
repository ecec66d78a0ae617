// A static that must go through memory each time round is reached through a register.
// pass: anchors
// adds: = anchor
using System.Runtime.CompilerServices;

class Program
{
    static volatile int progress;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Subject(int count)
    {
        for (int i = 0; i < count; i++)
            progress++;
    }

    static void Main() { Subject(3); }
}

// A struct with many fields is not copied through memory.
// pass: copies
// removes: copy
using System.Runtime.CompilerServices;

class Program
{
    struct Wide
    {
        public int A, B, C, D, E, F, G, H, I, J;
    }

    static Wide Stepped(Wide wide)
    {
        wide.A += ++wide.J;
        return wide;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Subject(int count)
    {
        var wide = new Wide();
        for (int i = 0; i < count; i++)
            wide = Stepped(wide);
        return wide.A;
    }

    static void Main() { Subject(3); }
}

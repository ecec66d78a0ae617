// A test of two constant bounds is one unsigned test.
// pass: intervals
// adds: compare.u
using System.Runtime.CompilerServices;

class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static string Subject(char c)
    {
        return c >= 'a' && c <= 'z' ? "letter" : "other";
    }

    static void Main() { Subject('x'); }
}

// A test that has been passed is not made again.
// pass: simplify
// removes: check.null
// removes: check.cast
using System.Runtime.CompilerServices;

class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Subject(object thing)
    {
        return thing is string ? ((string)thing).Length : 0;
    }

    static void Main() { Subject("text"); }
}

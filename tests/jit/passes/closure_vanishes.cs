// A closure and its delegate that go nowhere are not allocated.
// pass: allocations
// removes: new_object
using System.Runtime.CompilerServices;

class Program
{
    static int Apply(System.Func<int, int> function, int value) { return function(value); }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Subject(int step)
    {
        return Apply(value => value + step, 4);
    }

    static void Main() { Subject(3); }
}

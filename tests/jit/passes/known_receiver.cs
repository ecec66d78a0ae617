// A call on an object whose type turns out to be known is direct, and is inlined.
// pass: devirtualize
// removes: call
using System.Runtime.CompilerServices;

interface IShape { int Sides(); }
class Square : IShape { public int Sides() { return 4; } }

class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Subject(int count)
    {
        IShape shape = new Square();
        int sum = 0;
        while (count-- > 0)
            sum += shape.Sides();
        return sum;
    }

    static void Main() { Subject(3); }
}

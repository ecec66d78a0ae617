// Behind the test of `as`, its result is the object itself.
// pass: simplify
// removes: select
using System.Runtime.CompilerServices;

class Shape { }
class Square : Shape { public int Side = 3; }

static class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Subject(Shape shape)
    {
        var square = shape as Square;
        return square != null ? Grow(square) : 1;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Grow(Square square) => square == null ? 0 : ++square.Side;

    static void Main() => Subject(new Square());
}

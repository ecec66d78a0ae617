// A struct's fields become values.
// pass: promote
// removes: slot
using System.Runtime.CompilerServices;

struct Point
{
    public double X, Y;
    public Point(double x, double y) { X = x; Y = y; }
    public static Point operator +(Point a, Point b) { return new Point(a.X + b.X, a.Y + b.Y); }
}

class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static Point Subject(Point step, int count)
    {
        var at = new Point(1, 2);
        while (count-- > 0)
            at += step;
        return at;
    }

    static void Main() { Subject(new Point(), 3); }
}

// Endless recursion ends with a message and the top of the managed stack.
// expect-error: Stack overflow.
// expect-error: at Program.Deeper
class Program
{
    static int Deeper(int depth)
    {
        return Deeper(depth + 1) + 1;
    }

    static int Main()
    {
        return Deeper(0);
    }
}

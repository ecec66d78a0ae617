// A vector longer than .NET allows is refused, however much memory there is.
using System;

static class Program
{
    static void Main()
    {
        try {
            Console.WriteLine(new byte[int.MaxValue].Clone());
        } catch (OutOfMemoryException) {
            Console.WriteLine("refused"); // expect: refused
        }
        try {
            uint length = 1U << 31;
            Console.WriteLine(new byte[length].Clone());
        } catch (OverflowException) {
            Console.WriteLine("no int32"); // expect: no int32
        }
    }
}

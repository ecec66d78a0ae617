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
    }
}

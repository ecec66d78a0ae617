// The hook is in another assembly, and the constant array's data moves with the code.
// arguments: -m Program::* --with Counter.dll --before Counter/Nested::Print
// expect: Program::.cctor
// expect: Program::Main
// expect: 41
class Program
{
    static readonly int[] primes = { 2, 3, 5, 7, 11, 13 };
    static Program() { }
    static void Main() { System.Console.WriteLine(System.Linq.Enumerable.Sum(primes)); }
}

// Calls to watch: try `ilk trace examples/calls.cs`, `ilk profile examples/calls.cs` and
// `ilk run -m 'Program::F*' --before Log::Before --after Log::After examples/calls.cs`.

using System;

static class Program
{
    static int Factorial(int n)
    {
        if (n < 0)
            throw new ArgumentException("negative");
        return n < 2 ? 1 : n * Factorial(n - 1);
    }

    static void Main()
    {
        Console.WriteLine(Factorial(2));
        try {
            Factorial(-1);
        } catch (ArgumentException) {
        }
    }
}

static class Log
{
    static void Before(string name, object[] arguments) => Console.WriteLine($"{name}({string.Join(", ", arguments)})");
    static void After(string name, object result) => Console.WriteLine($"{name} gives {result ?? "nothing"}");
}

// expect: 2

static class Program
{
    static void Main() => System.Console.WriteLine(missing);
}

// expect-error: compiler_error.cs:3:52: error: CS0103: The name
// expect-error: missing' does not exist

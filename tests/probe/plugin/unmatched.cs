// A late pattern that matches nothing is reported, and the program goes on.
static class Program
{
    static void Main() => System.Console.WriteLine(Control.Attach("count", "Program::Mian"));
}

// expect: -1
// expect-error: no method matches 'Program::Mian'; did you mean 'Program::Main'?
// expect-status: 0

// The hook's class is first used by the program, and its initialiser must not call the hook.
// arguments: -x *::Main --before Log::Add
// expect: Log::Start
// expect: Log::Print
using System.Collections.Generic;

static class Log
{
    static readonly List<string> names;
    static Log() { names = new List<string>(); }
    static void Add(string name) { names.Add(name); }
    public static void Start() { }
    public static void Print() { names.ForEach(System.Console.WriteLine); }
}

static class Program
{
    static void Main()
    {
        Log.Start();
        Log.Print();
    }
}

// What tools.py traces, profiles and steps. Its argument says what it does.
using System;
using System.Threading;

enum Colour { Red, Green }
struct Point { public int x; public float y; }

class Noisy
{
    public int[] items = { 1, 2, 3 };
    public Noisy next;
    public override string ToString() => throw new Exception("a tool ran the program's code");
}

static class Program
{
    static void Take<T>(T value) { }
    static void Bump(ref int n) => n++;
    static int Fibonacci(int n) => n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2);
    static void Sleep() => Thread.Sleep(30);
    static void Overloaded(int n) { }
    static void Overloaded(string text) { }
    static int Varying(int n, __arglist) { int twice = 2 * n; return twice * twice; }
    static int Forever(int n) => Forever(n + 1) + 1;

    static void Values()
    {
        Take(true); Take('\n'); Take(sbyte.MinValue); Take(ulong.MaxValue); Take(0.1f); Take(double.NaN);
        Take("q\"\\\u001b\u00e9\U0001F600\ud800</script>"); Take(new string('x', 300)); Take<string>(null);
        Take(Colour.Green); Take((Colour)7); Take(new Point { x = 1, y = 2 }); Take<object>(5); Take(typeof(Point));
        Take(new Noisy()); Take(new int[20]); Take(new string[1, 2]);
        int n = 3;
        Bump(ref n);
    }

    static void Threads()
    {
        var threads = new Thread[4];
        for (int i = 0; i < threads.Length; i++)
            (threads[i] = new Thread(() => Fibonacci(int.Parse(Environment.GetCommandLineArgs()[2])))).Start();
        foreach (Thread thread in threads)
            thread.Join();
    }

    static void Main(string[] arguments)
    {
        switch (arguments[0]) {
        case "values": Values(); break;
        case "threads": Threads(); break;
        case "calls": Fibonacci(20); Sleep(); Overloaded(1); Overloaded("a"); Overloaded("b"); Take(1); Take("a"); break;
        case "object": Take(new Noisy { next = new Noisy() }); break;
        case "varargs": Varying(3, __arglist("more")); break;
        case "throw": Sleep(); throw new InvalidOperationException("nothing catches this");
        case "exit": Sleep(); Environment.Exit(3); break;
        case "overflow": Sleep(); Forever(0); break;
        case "wait": Sleep(); Console.WriteLine("waiting"); Thread.Sleep(60000); break;
        }
    }
}

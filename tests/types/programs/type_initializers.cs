// Static constructors under recursion, failure and threads, and the storage of statics.
using System;
using System.Threading;

class Ping { public static int Value = 1; static Ping() { Value += Pong.Value * 10; } }
class Pong { public static int Value = 2; static Pong() { Value += Ping.Value * 100; } }

class Broken
{
    public static int Value;
    static Broken() { Program.Attempts++; throw new FormatException("no"); }
}

class Slow
{
    public static int Runs;
    static Slow() { Thread.Sleep(20); Runs++; }
}

// Two threads start these at once, and each needs the other.
class Left { public static int Value = 1; static Left() { Program.Meet(); Value += Right.Value * 0; } }
class Right { public static int Value = 2; static Right() { Program.Meet(); Value += Left.Value * 0; } }

class Each<T>
{
    public static int Shared;
    [ThreadStatic] public static string Own;
}

static class Program
{
    public static int Attempts;
    static int arrivals;

    public static void Meet()
    {
        Interlocked.Increment(ref arrivals);
        while (Volatile.Read(ref arrivals) < 2)
            Thread.Sleep(1);
    }

    static int Together(Func<int> other, Func<int> own)
    {
        int result = 0;
        var thread = new Thread(() => result = other());
        thread.Start();
        int sum = own();
        thread.Join();
        return sum + result;
    }

    static void Main()
    {
        Console.WriteLine(Ping.Value + " " + Pong.Value); // expect: 1021 102
        for (int i = 0; i < 2; i++) {
            try {
                Broken.Value++;
            } catch (TypeInitializationException e) {
                Console.WriteLine(e.TypeName + " " + e.InnerException.Message + " " + Attempts);
            }
        }
        // expect: Broken no 1
        // expect: Broken no 1
        Console.WriteLine(Together(() => Slow.Runs, () => Slow.Runs));    // expect: 2
        Console.WriteLine(Together(() => Left.Value, () => Right.Value)); // expect: 3

        Each<string>.Shared = 5;
        Each<string>.Own = "main";
        Console.WriteLine(Each<object>.Shared + " " + Each<string>.Shared); // expect: 0 5
        Func<int> claim = () => (Each<string>.Own += "x").Length;
        Console.WriteLine(Together(claim, claim) + " " + Together(claim, claim)); // expect: 6 7
    }
}

// Delegates to every kind of target, combined, compared and closed over variables.
using System;
using System.Collections.Generic;

delegate Big Transform(Big value, ref int calls, out string note);

struct Big
{
    public long A, B, C;

    public long Next() => ++A;
}

class Greeter
{
    public virtual string Greet(string name) => "hello " + name;
}

class Shouter : Greeter
{
    public override string Greet(string name) => "HEY " + name;
    public Func<string, string> Quietly => base.Greet;
}

static class Program
{
    static string trail = "";

    static event Action Changed;

    static string Suffixed(this string text, string suffix) => text + suffix;
    static T Same<T>(T value) => value;
    static void A() => trail += "a";
    static void B() => trail += "b";

    static Big Turn(Big value, ref int calls, out string note)
    {
        note = "call " + ++calls;
        value.A += value.C;
        return new Big { A = value.B, B = value.C, C = value.A };
    }

    static void Main()
    {
        Greeter greeter = new Shouter();
        Func<string, string> greet = greeter.Greet;
        foreach (Func<string, string> f in new[] { greet, ((Shouter)greeter).Quietly, "pre".Suffixed, Same, new Func<string, string>(greet), ((string)null).Suffixed })
            Console.WriteLine(f("x"));

        var big = new Big { A = 1, B = 2, C = 3 };
        Func<long> next = big.Next;
        Func<string> text = 42.ToString;
        Console.WriteLine($"{next()} {next()} {big.A} {text()}");

        Transform transform = Turn;
        int calls = 0;
        string note;
        big = (transform + Turn + transform)(big, ref calls, out note);
        Console.WriteLine($"{big.A} {big.B} {big.C} {note}");

        Changed += A;
        Changed += B;
        Changed += A;
        Changed += () => Changed -= B;
        Changed();
        Changed -= A;
        Changed();
        Console.WriteLine($"{trail} {Changed.GetInvocationList().Length}");
        Console.WriteLine($"{greet == greeter.Greet} {greet == new Shouter().Greet} {greet.Target == greeter} {greet.Method.DeclaringType} {transform.Target == null}");

        var counters = new List<Func<int>>();
        int shared = 0;
        for (int i = 0; i < 3; i++)
        {
            int own = i * 10;
            counters.Add(() => ++own + ++shared * 100 + i * 1000);
        }
        Console.WriteLine($"{counters[0]()} {counters[2]()} {counters[0]()}");

        Func<int, long> factorial = null;
        factorial = n => n < 2 ? 1 : n * factorial(n - 1);
        Console.WriteLine(factorial(20));
    }
}

// expect: HEY x
// expect: hello x
// expect: prex
// expect: x
// expect: HEY x
// expect: x
// expect: 2 3 1 42
// expect: 2 3 4 call 3
// expect: abaa 2
// expect: True False True Shouter True
// expect: 3101 3221 3302
// expect: 2432902008176640000

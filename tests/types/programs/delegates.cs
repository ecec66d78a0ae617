// Every way in which a delegate can be bound to its method.
using System;

struct Wide
{
    public long A, B, C, D, E;
    public long Sum() => A + B + C + D + E;
}

class Greeter { public virtual string Greet(string name) => "hello " + name; }
class Shouter : Greeter { public override string Greet(string name) => "HELLO " + name; }

static class Program
{
    delegate long OnWide(ref Wide wide);
    delegate Wide Grower(Wide wide, double scale, ref int calls);

    static string Quote(this string text) => "'" + text + "'";
    static T Same<T>(T item) => item;

    static Wide Grow(Wide wide, double scale, ref int calls)
    {
        wide.E = (long)(wide.E * scale) + ++calls;
        return wide;
    }

    static T Bind<T>(Type type, string name) => (T)(object)Delegate.CreateDelegate(typeof(T), type.GetMethod(name));

    static void Main()
    {
        Greeter greeter = new Shouter();
        var wide = new Wide { A = 1, E = 10 };
        Console.WriteLine(new Func<string, string>(Quote)("static"));        // expect: 'static'
        Console.WriteLine(new Func<string>("closed".Quote)());               // expect: 'closed'
        Console.WriteLine(new Func<string, string>(greeter.Greet)("you"));   // expect: HELLO you
        Console.WriteLine(new Func<long>(wide.Sum)());                       // expect: 11
        Console.WriteLine(new Func<Wide, Wide>(Same)(wide).E);               // expect: 10
        Console.WriteLine(Bind<OnWide>(typeof(Wide), "Sum")(ref wide));      // expect: 11
        Console.WriteLine(Bind<Func<Greeter, string, string>>(typeof(Greeter), "Greet")(greeter, "open")); // expect: HELLO open

        Grower growers = Grow;
        growers += Grow;
        growers += growers;
        int calls = 0;
        Console.WriteLine(growers(wide, 2, ref calls).E + " " + calls); // expect: 24 4
        growers -= Grow;
        Console.WriteLine(growers.GetInvocationList().Length); // expect: 3
    }
}

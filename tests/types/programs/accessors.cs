// A method marked [UnsafeAccessor] reaches a private member.
using System;
using System.Runtime.CompilerServices;

namespace System.Runtime.CompilerServices
{
    enum UnsafeAccessorKind { Constructor, Method, StaticMethod, Field, StaticField }

    class UnsafeAccessorAttribute : Attribute
    {
        public UnsafeAccessorAttribute(UnsafeAccessorKind kind) { }
        public string Name { get; set; }
    }
}

class Vault
{
    static string motto = "shut";
    int gold;
    Vault(int gold) { this.gold = gold; }
    string Show(int times) => "int " + gold * times;
    string Show(long times) => "long " + gold * times;
    static T Echo<T>(T value) => value;
}

struct Purse
{
    int coins;
    void Add(int more) { coins += more; }
}

static class Program
{
    [UnsafeAccessor(UnsafeAccessorKind.Constructor)] static extern Vault Make(int gold);
    [UnsafeAccessor(UnsafeAccessorKind.Method)] static extern string Show(Vault vault, long times);
    [UnsafeAccessor(UnsafeAccessorKind.Method)] static extern void Add(ref Purse purse, int more);
    [UnsafeAccessor(UnsafeAccessorKind.StaticMethod)] static extern T Echo<T>(Vault none, T value);
    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "gold")] static extern ref int Gold(Vault vault);
    [UnsafeAccessor(UnsafeAccessorKind.Field)] static extern ref int coins(ref Purse purse);
    [UnsafeAccessor(UnsafeAccessorKind.StaticField)] static extern ref string motto(Vault none);

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "gold")] static extern ref long OfOtherType(Vault vault);
    [UnsafeAccessor(UnsafeAccessorKind.Method)] static extern void Absent(Vault vault);
    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "coins")] static extern ref int OfCopy(Purse purse);

    static void Refuse(Action call)
    {
        try { call(); } catch (Exception e) { Console.WriteLine(e.GetType().Name); }
    }

    static void Main()
    {
        Vault vault = Make(5);
        Gold(vault) += 2;
        var purse = new Purse();
        Add(ref purse, 4);
        Console.WriteLine("{0} {1} {2} {3}", Show(vault, 3), coins(ref purse), motto(null), Echo(null, 2.5));
        // expect: long 21 4 shut 2.5
        Refuse(() => OfOtherType(vault).ToString()); // expect: MissingFieldException
        Refuse(() => Absent(vault)); // expect: MissingMethodException
        Refuse(() => OfCopy(purse).ToString()); // expect: BadImageFormatException
        Refuse(() => Gold(null).ToString()); // expect: NullReferenceException
    }
}

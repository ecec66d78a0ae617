// Every kind of patch and of parameter, for shop.cs.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Shop;

[Patch("Shop.Cart::.ctor")]
class Naming
{
    static void Prefix(ref string name) { name = name.ToUpperInvariant(); }
    static void Postfix(Cart __instance, ref int ___owner) { ___owner = __instance.Owner() + 1; }
}

[Patch("Shop.Cart::Total")]
class Totals
{
    static bool Prefix(int cents, ref int __result, ref int ___discount, out string __state)
    {
        __state = "for " + cents;
        ___discount++;
        __result = -50;
        return cents >= 0;
    }

    static void Postfix(ref int __result, string __state, bool __runOriginal)
    {
        Console.WriteLine("total " + __state + (__runOriginal ? "" : ", skipped"));
        __result *= 2;
    }
}

[Patch("Shop.Cart::get_Currency")]
class Currencies
{
    static string Postfix(string result, string ___currency) { return result + "/" + ___currency; }
}

[Patch("Shop.Cart::Divide")]
class Swallowing
{
    static Exception Finalizer(Exception __exception, int __0, ref int __result)
    {
        if (__exception is DivideByZeroException)
            __result = -__0;
        return null;
    }
}

[Patch("Shop.Cart::Fail")]
class Replacing
{
    static void Postfix() { Console.WriteLine("a postfix ran after an exception"); }
    static Exception Finalizer(Exception __exception) { return new ApplicationException("wrapped", __exception); }
}

[Patch("Shop.Cart::Parse")]
class Parsing
{
    // The array and the lambda make the compiler add classes, one of which has a namesake in the program.
    static void Postfix(ref int value, ref object __result)
    {
        int scale = value;
        value = new[] { 1, 2, 3, 4 }.Sum(n => n * scale);
        __result = !(bool)__result;
    }
}

[Patch("Shop.Cart::Join")]
class Reflecting
{
    static void Prefix(MethodBase __originalMethod, object[] __args, object __instance)
    {
        Console.WriteLine(__originalMethod.Name + "(" + string.Join(", ", __args) + ") " + (__instance == null));
        __args[1] = 2;
    }
}

[Patch("Shop.Cart::Slot")]
class Slots
{
    static void Postfix(ref int __result) { __result += 40; }
}

[Patch("Shop.Cart::First")]
class Firsts
{
    static void Prefix<T>(List<T> items, out T __state) { __state = items[0]; }
    static void Postfix<T>(T __result, T __state) { Console.WriteLine(typeof(T).Name + " " + __state.Equals(__result)); }
}

[Patch("Shop.Money::Plus")]
class Structs
{
    static void Prefix(ref Money __instance, Money other) { __instance.cents += other.cents; }
}

[Patch("Shop.Shelf`1::Put"), Patch("Shop.Shelf*::P*")]
class Shelves
{
    static void Prefix<T>(T ___item, object value, MethodBase __originalMethod)
    {
        Console.WriteLine(__originalMethod.Name + " " + ___item + " -> " + value);
    }
}

// The program that patches.cs is applied to. Given that assembly's path, it has Harmony apply it.
using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;

public class Account
{
    int balance;
    [MethodImpl(MethodImplOptions.NoInlining)] public Account(int opening) => balance = opening;
    public int Balance { [MethodImpl(MethodImplOptions.NoInlining)] get => balance; }
    [MethodImpl(MethodImplOptions.NoInlining)] public int Deposit(int cents) => balance += cents;
    [MethodImpl(MethodImplOptions.NoInlining)] public static string Show(int number) => "number " + number;
    [MethodImpl(MethodImplOptions.NoInlining)] public static string Show(List<string> words, out int count) => words[(count = words.Count) - 1];
    [MethodImpl(MethodImplOptions.NoInlining)] public static int Count(ReadOnlySpan<char> text) => text.Length;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Risky(string plan)
    {
        Console.WriteLine("  body");
        return plan.Contains("body") ? throw new Exception("from the body") : 1;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Watched() => throw new Exception("watched");
}

static class Program
{
    static void Main(string[] args)
    {
        if (args.Length > 0)
        {
            var harmony = Assembly.LoadFrom(args[0]).GetType("HarmonyLib.Harmony");
            harmony.GetMethod("PatchAll", [typeof(Assembly)]).Invoke(Activator.CreateInstance(harmony, "test"), [Assembly.LoadFrom(args[1])]);
        }
        Run();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Run()
    {
        var account = new Account(10);
        Console.WriteLine($"{account.Deposit(5)} {account.Deposit(-5)} {account.Balance}");
        Console.WriteLine($"{Account.Show(1)} {Account.Show(["a", "b"], out int count)} {count} {Account.Count("four")}");
        foreach (var plan in "none prefix body postfix finalizer body,swallow body,replace replace body,finalizer".Split())
        {
            Console.WriteLine(plan);
            try { Console.WriteLine("  gave " + Account.Risky(plan)); }
            catch (Exception e) { Console.WriteLine("  threw " + e.Message); }
        }
        try { Account.Watched(); }
        catch (Exception e) { Console.WriteLine("threw " + e.Message); }
    }
}

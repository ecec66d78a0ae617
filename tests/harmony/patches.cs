// Patches as they are written for Harmony. What they print shows their order, and what each exception does.
using System;
using System.Collections.Generic;
using System.Reflection;
using HarmonyLib;

[HarmonyPatch(typeof(Account), MethodType.Constructor, typeof(int))]
static class Opening
{
    static void Postfix(ref int ___balance, MethodBase __originalMethod) => ___balance += __originalMethod.Name.Length;
}

[HarmonyPatch(typeof(Account), nameof(Account.Deposit))]
static class Deposits
{
    [HarmonyPrefix, HarmonyPriority(Priority.Low)] static void Watches(int cents, bool __runOriginal) => Console.WriteLine($"watches {cents} {__runOriginal}");
    [HarmonyPrefix, HarmonyPriority(Priority.Low)] static void Changes(ref int cents) => Console.WriteLine("changes " + cents++);
    [HarmonyPrefix, HarmonyPriority(Priority.Low)] static void Sees(Account __instance) => Console.WriteLine("sees " + __instance.Balance);
    [HarmonyPrefix] static bool Refuses(int cents, out string __state) { __state = "state " + cents; return cents > 0; }
    [HarmonyPrefix, HarmonyPriority(Priority.First)] static void Doubles(object[] __args) => __args[0] = (int)__args[0] * 2;
    [HarmonyPostfix, HarmonyPriority(Priority.First)] static int Passes(int result) => result * 10;
    [HarmonyPostfix] static void Adds(ref int __result, string __state) => Console.WriteLine($"adds {__result++} {__state}");
    [HarmonyPostfix, HarmonyPriority(Priority.High)] static void Boxes(object __result) => Console.WriteLine("boxes " + __result);
}

[HarmonyPatch(typeof(Account))]
static class Several
{
    [HarmonyPostfix, HarmonyPatch("Balance", MethodType.Getter)] static void Balance(ref int __result) => __result += 1000;
    [HarmonyPrefix, HarmonyPatch("Show", typeof(int))] static void Number(ref int __0) => __0 = 7;
    [HarmonyPrefix, HarmonyPatch("Count")] static void Span(ref ReadOnlySpan<char> text) => text = text[1..];

    [HarmonyPostfix, HarmonyPatch("Show", [typeof(List<string>), typeof(int)], [ArgumentType.Normal, ArgumentType.Out])]
    static void Words(ref int count) => count = -count;
}

[HarmonyPatch(typeof(Account), "Risky")]
static class Risks
{
    static void Step(string plan, string name, Exception seen = null)
    {
        Console.WriteLine($"  {name} {seen?.Message}");
        if (plan.Contains(name))
            throw new Exception("from the " + name);
    }

    static void Prefix(string plan) => Step(plan, "prefix");
    static void Postfix(string plan) => Step(plan, "postfix");
    [HarmonyPriority(Priority.High)] static void Finalizer(string plan, Exception __exception) => Step(plan, "finalizer", __exception);

    [HarmonyFinalizer]
    static Exception Decide(string plan, Exception __exception)
    {
        Step(plan, "decision", __exception);
        return plan.Contains("swallow") ? null : plan.Contains("replace") ? new Exception("a replacement") : __exception;
    }
}

[HarmonyPatch("Account", "Watched", MethodType.Normal)]
static class Watching
{
    static void Finalizer(Exception __exception) => Console.WriteLine("saw " + __exception.Message);
}

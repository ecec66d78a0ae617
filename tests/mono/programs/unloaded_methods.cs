// Dead dynamic methods are unloaded, on several threads at once, while those that are still in use stay.
// skip-mode: gc-stress x86-gc-stress (it makes thousands of methods)
using System;
using System.Linq;
using System.Reflection.Emit;
using System.Threading;

static class Program {
    static DynamicMethod Adder(int addend, DynamicMethod next) {
        var method = new DynamicMethod("Add", typeof(int), new[] { typeof(int) });
        ILGenerator il = method.GetILGenerator();
        il.Emit(OpCodes.Ldc_I4, addend);
        il.Emit(OpCodes.Ldarg_0);
        if (next != null) {
            il.Emit(OpCodes.Call, next);
        } else {
            il.Emit(OpCodes.Ldarg_0);
            il.Emit(OpCodes.Div);
        }
        il.Emit(OpCodes.Add);
        il.Emit(OpCodes.Ret);
        return method;
    }

    // Gives twice the number, plus one; and throws if its argument is zero.
    static Func<int, int> Make(int number) =>
        (Func<int, int>)Adder(number, Adder(number, null)).CreateDelegate(typeof(Func<int, int>));

    static Exception FailureOf(Func<int, int> function) {
        try { function(0); } catch (DivideByZeroException e) { return e; }
        return null;
    }

    static int wrongCount;

    static void Churn(int first, int count) {
        var kept = new Func<int, int>[16];
        Exception failure = FailureOf(Make(first));
        for (int number = first; number < first + count; number++) {
            int slot = number % kept.Length;
            if (kept[slot] != null && kept[slot](1) != 2 * (number - kept.Length) + 1)
                Interlocked.Increment(ref wrongCount);
            Func<int, int> made = kept[slot] = Make(number);
            for (int calls = number % 100 == 0 ? 3000 : 1; calls > 0; calls--)
                if (made(7) != 2 * number + 1)
                    Interlocked.Increment(ref wrongCount);
            if (number % 500 == 0)
                GC.Collect();
        }
        if (!failure.StackTrace.Contains("Main") && failure.StackTrace.Contains("FailureOf"))
            return;
        Interlocked.Increment(ref wrongCount);
    }

    static void Main(string[] arguments) {
        int count = arguments.Length > 0 ? int.Parse(arguments[0]) : 2000;
        Thread[] threads = Enumerable.Range(0, 3).Select(i => new Thread(() => Churn(i * count, count))).ToArray();
        Array.ForEach(threads, thread => thread.Start());
        Array.ForEach(threads, thread => thread.Join());
        Console.WriteLine(wrongCount); // expect: 0
    }
}

// What keeps a collectible context or assembly alive, and that its memory is used again once nothing does.
// The argument is a number of rounds.
// skip-mode: gc-stress (each round compiles hundreds of methods)
using System;
using System.IO;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using System.Threading;

class Program
{
    static readonly byte[] image = File.ReadAllBytes(Path.Combine(AppContext.BaseDirectory, "plugins", "Plugin.dll"));
    static object held;
    static WeakReference latest;

    static IPlugin Load()
    {
        AssemblyLoadContext context = new("plugin", isCollectible: true);
        var plugin = (IPlugin)context.LoadFromStream(new MemoryStream(image)).CreateInstance("Plugin");
        context.Unload();
        latest = new(context, trackResurrection: true);
        return plugin;
    }

    // A thread that has ended leaves no stale pointer on a stack.
    static void OnThread(Action action)
    {
        Thread thread = new(() => action());
        thread.Start();
        thread.Join();
    }

    static bool Survives(int attempts) => Persists(attempts, () => latest.IsAlive);

    static bool Persists(int attempts, Func<bool> holds)
    {
        for (int i = 0; i < attempts && holds(); i++) {
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Thread.Sleep(i * i);
        }
        return holds();
    }

    // Stacks are scanned conservatively, so a stale word may keep one or two of the dozens that were loaded.
    static bool DoPluginsPileUp()
    {
        int count = 0;
        OnThread(() => count = AppDomain.CurrentDomain.GetAssemblies().Count(a => a.GetName().Name == "Plugin"));
        return count > 2;
    }

    static string Describe(object kept) => kept switch {
        Func<int, int> negate => negate(5).ToString(),
        Func<object> make => make().ToString(),
        Exception exception => exception.TargetSite.Name,
        Assembly assembly => assembly.GetName().Name,
        _ => kept.ToString(),
    };

    static void Holders()
    {
        foreach (string what in "object box array generic type method assembly delegate expression trace".Split()) {
            OnThread(() => held = Load().Make(what));
            bool survives = Survives(3);
            OnThread(() => Console.Write($"{Describe(held)} {survives} "));
            held = null;
            Console.WriteLine(Survives(20));
        }
        // expect: Marked True False
        // expect: Point True False
        // expect: Marked[] True False
        // expect: System.Collections.Generic.List`1[Marked] True False
        // expect: Marked True False
        // expect: Marked[] Empty[Marked]() True False
        // expect: Plugin True False
        // expect: -5 True False
        // expect: Marked True False
        // expect: Make True False
    }

    static void Frame()
    {
        OnThread(() => held = Load().Make("frame"));
        OnThread(() => ((Action<Action>)Interlocked.Exchange(ref held, null))(() => Console.WriteLine(Survives(3))));
        // expect: True
        // expect: 42 0
        Console.WriteLine(Survives(20)); // expect: False
    }

    static Type Emit(int number)
    {
        var assembly = AssemblyBuilder.DefineDynamicAssembly(new AssemblyName("Emitted"), AssemblyBuilderAccess.RunAndCollect);
        TypeBuilder type = assembly.DefineDynamicModule("Emitted").DefineType("T" + number, TypeAttributes.Public);
        if (number % 2 == 0)
            type.AddInterfaceImplementation(typeof(IMarker));
        return type.CreateType();
    }

    static void Builder()
    {
        OnThread(() => {
            held = Activator.CreateInstance(Emit(0));
            latest = new(held.GetType(), trackResurrection: true);
        });
        Console.WriteLine(Survives(3)); // expect: True
        held = null;
        Console.WriteLine(Survives(20)); // expect: False
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static bool Round(int number)
    {
        int count = number % 10 == 0 ? 20_000 : 10; // some grow hot
        Func<int> constant = Expression.Lambda<Func<int>>(Expression.Constant(number)).Compile();
        return Load().Work(count) == count && constant() == number &&
               Activator.CreateInstance(Emit(number)) is IMarker == (number % 2 == 0);
    }

    static long Resident()
    {
        Survives(20);
        return Environment.WorkingSet;
    }

    static void Main(string[] arguments)
    {
        Holders();
        Frame();
        Builder();

        int rounds = arguments.Length > 0 ? int.Parse(arguments[0]) : 40, right = 0;
        for (int part = 0; part < 10; part++) {
            OnThread(() => right += Enumerable.Range(part * rounds / 10, rounds / 10).Count(Round));
            long resident = Resident();
            if (arguments.Length > 0)
                Console.Error.WriteLine($"{resident >> 10} kB");
        }
        Console.WriteLine(right == rounds); // expect: True
        Console.WriteLine(Persists(20, DoPluginsPileUp)); // expect: False
    }
}

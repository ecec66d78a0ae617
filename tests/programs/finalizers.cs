// Finalizers, weak references and weak tables. Stacks are scanned conservatively, so a stray word may keep an object:
// each test makes many, and asks that nearly all die.
using System;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;

class Mortal
{
    public static int Finalized;
    readonly int[] weight = { 1 };

    ~Mortal() { Interlocked.Add(ref Finalized, weight[0]); }
}

class Phoenix
{
    public static int Deaths;
    bool hasRisen;

    ~Phoenix()
    {
        Deaths++;
        if (!hasRisen)
            GC.ReRegisterForFinalize(this);
        hasRisen = true;
    }
}

static class Program
{
    const int Count = 100;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference[] Make(Func<object> create, bool tracksResurrection = false) =>
        Enumerable.Range(0, Count).Select(_ => new WeakReference(create(), tracksResurrection)).ToArray();

    static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    static string Share(int count) => count >= Count - 5 && count <= Count ? "all" : count <= 5 ? "none" : count.ToString();
    static string Alive(WeakReference[] references) => Share(references.Count(reference => reference.IsAlive));

    static void Main()
    {
        var kept = new object[Count];
        int next = 0;
        WeakReference[] held = Make(() => kept[next++] = new Mortal()), dropped = Make(() => new byte[16]);
        Collect();
        Console.WriteLine($"held {Alive(held)}, dropped {Alive(dropped)}, finalized {Mortal.Finalized}");

        Make(() => { var m = new Mortal(); GC.SuppressFinalize(m); return m; });
        Collect();
        Console.WriteLine($"suppressed: finalized {Mortal.Finalized}");

        var table = new ConditionalWeakTable<object, object[]>();
        next = 0;
        WeakReference[] values = Make(() => table.GetValue(kept[next++], key => new[] { key }));
        Collect();
        Console.WriteLine($"values {Alive(values)}, found {Share(kept.Count(key => table.GetValue(key, _ => null)[0] == key))}");

        Array.Clear(kept, 0, Count);
        Collect();
        Console.WriteLine($"held {Alive(held)}, finalized {Share(Mortal.Finalized)}");
        Collect();
        Console.WriteLine($"values {Alive(values)}");
        GC.KeepAlive(table);

        WeakReference[] tracked = Make(() => new Phoenix(), true);
        for (int i = 0; i < 4; i++)
            Collect();
        Console.WriteLine($"tracked {Alive(tracked)}, died twice {Share(Phoenix.Deaths / 2)}");
    }
}

// expect: held all, dropped none, finalized 0
// expect: suppressed: finalized 0
// expect: values all, found all
// expect: held none, finalized all
// expect: values none
// expect: tracked none, died twice all

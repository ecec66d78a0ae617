// Hooks change each kind of argument and result, change `this`, and skip the body.
using System;
using System.Runtime.CompilerServices;

struct Small { public int x; public double y; }
struct Large { public long a, b, c, d; public int x; public string text; }

class Node
{
    public string name;
    public Node next;
    public string Name() => name;
}

static class Program
{
    static void Takes(int i, long l, double d, string s, Small small, Large large, ref int r, int g, int h, int k) =>
        Console.WriteLine($"{i} {l} {d} {s} {small.x} {small.y} {large.x} {large.text} {r} {g} {h} {k}");

    static T Gives<T>(T value) => value;
    static int Skipped(int n) => throw new Exception("the body ran");
    static Large SkippedLarge() => throw new Exception("the body ran");
    static int Kept() => 7;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Use()
    {
        var large = new Large { x = 6, text = "kept" };
        int r = 7;
        Takes(1, 2, 3, "four", new Small { x = 5, y = 0.5 }, large, ref r, 8, 9, 10);
        // expect: 1001 8589934592 1.5 changed 1005 0.5 1006 kept 1007 1008 1009 1010
        Console.WriteLine($"{large.x} {r}");
        // expect: 6 1007
        Console.WriteLine($"{Gives(1)} {Gives(1L)} {Gives(5.0)} {Gives("a")} {Gives(new Small()).x} {Gives(large).x}");
        // expect: 1001 4294967296 2.5 changed 1000 1006
        Console.WriteLine($"{Skipped(1)} {SkippedLarge().x} {SkippedLarge().text == null}");
        // expect: 1000 1000 True
        Console.WriteLine(Kept());
        // expect: cannot skip
        // expect: 7
        var first = new Node { name = "first", next = new Node { name = "second" } };
        Console.WriteLine($"{first.Name()}, {first.name}");
        // expect: second, passed over
    }

    static void Main()
    {
        Control.Attach("arguments", "Program::Takes");
        Control.Attach("result", "Program::Gives");
        Control.Attach("skip", "Program::Skipped*");
        Control.Attach("skip unasked", "Program::Kept");
        Control.Attach("redirect", "Node::Name");
        Use();
    }
}

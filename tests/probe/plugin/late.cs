// Hooks come and go after their methods were optimised and inlined, however those are called.
// skip-mode: gc-stress (it allocates in hot loops)
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

interface IShape { int Sides(); }
class Shape : IShape { public virtual int Sides() => 3; }
struct Square : IShape { public int Sides() => 4; }

static class Program
{
    static readonly Shape shape = new Shape();
    static readonly IShape[] shapes = { shape, new Square() };
    static readonly Func<int, int> viaDelegate = Tiny;
    static readonly List<int> list = new List<int> { 1 };

    static int Tiny(int n) => n + 1;
    static int Through(int n) => Tiny(n);
    static T Same<T>(T value) => value;

    // Makes nine calls of what is hooked.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Mixed(int i) => Through(i) + viaDelegate(i) + shape.Sides() + shapes[0].Sides() + shapes[1].Sides() +
                               Same(i) + Same("ab").Length + list.IndexOf(1) + (int)Math.Sqrt(i);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Loop(int count)
    {
        long sum = 0;
        for (int i = 0; i < count; i++)
            sum += Mixed(i) + Tiny(i);
        return sum;
    }

    static void Main()
    {
        string[] patterns = { "Program::Tiny", "S*e::Sides", "Program::Same", "*.List`1::IndexOf", "System.Math::Sqrt" };
        long unhooked = Loop(30000);
        for (int round = 0; round < 2; round++) {
            int[] hooks = Array.ConvertAll(patterns, pattern => Control.Attach("count", pattern));
            Console.WriteLine($"{Loop(30000) == unhooked} {Control.Enters()} {Control.Leaves()}");
            Array.ForEach(hooks, Control.Detach);
            Console.WriteLine($"{Loop(30000) == unhooked} {Control.Enters()} {Control.Leaves()}");
        }
    }
}

// expect: True 300000 300000
// expect: True 0 0
// expect: True 300000 300000
// expect: True 0 0

// A weak table that is old keeps young values for as long as their keys live, through young collections alone.
// skip-mode: gc-stress (it collects by itself, and needs a large table)
using System;
using System.Linq;
using System.Runtime.CompilerServices;

static class Program
{
    static void Main()
    {
        var table = new ConditionalWeakTable<object, int[]>();
        var keys = new object[30000];
        for (int i = 0; i < keys.Length; i++) {
            table.Add(keys[i] = new object(), new[] { i });
            table.Add(new object(), new[] { -1 });
            if (i % 97 == 0)
                GC.Collect(0);
        }
        for (int i = 0; i < keys.Length; i += 7) {
            table.Remove(keys[i]);
            table.Add(keys[i], new[] { i });
            if (i % 91 == 0)
                GC.Collect(0);
        }
        Console.WriteLine(keys.Where((key, i) => table.TryGetValue(key, out int[] value) && value[0] == i).Count());
    }
}
// expect: 30000

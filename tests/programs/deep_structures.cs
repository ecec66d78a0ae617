// Depth troubles neither the collector nor the stack: a very long list, and recursion that allocates at each level.
// skip-mode: gc-stress (too many objects)
using System;

class Link
{
    public Link Next;
    public int Number;
}

static class Program
{
    static long Descend(int depth)
    {
        var own = new Link { Number = depth, Next = new Link { Number = new byte[1000].Length } };
        if (depth == 0)
            GC.Collect();
        return (depth == 0 ? 0 : Descend(depth - 1)) + own.Number + own.Next.Number;
    }

    static void Main()
    {
        Link list = null;
        for (int i = 0; i < 2000000; i++)
            list = new Link { Next = list, Number = i };
        Console.WriteLine(Descend(20000));
        long sum = 0;
        for (; list != null; list = list.Next)
            sum += list.Number;
        Console.WriteLine(sum);
    }
}

// expect: 220011000
// expect: 1999999000000

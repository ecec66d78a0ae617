// Allocation with every lifetime: trees of many sizes are built and dropped while a big one lives on.
using System;

class Tree
{
    readonly Tree left, right;

    public Tree(int height)
    {
        if (height == 0)
            return;
        left = new Tree(height - 1);
        right = new Tree(height - 1);
    }

    public int Count() => left == null ? 1 : 1 + left.Count() + right.Count();
}

static class Program
{
    static void Main(string[] args)
    {
        int tallest = args.Length > 0 ? int.Parse(args[0]) : 18;
        var lasting = new Tree(tallest);
        for (int height = 3; height <= tallest; height += 3)
        {
            int repeats = 16 << (tallest - height);
            long nodes = 0;
            for (int i = 0; i < repeats; i++)
                nodes += new Tree(height).Count();
            Console.WriteLine($"height {height}: {repeats} trees, {nodes} nodes");
        }
        Console.WriteLine($"lasting: {lasting.Count()} nodes");
    }
}

// arguments: 9
// expect: height 3: 1024 trees, 15360 nodes
// expect: height 6: 128 trees, 16256 nodes
// expect: height 9: 16 trees, 16368 nodes
// expect: lasting: 1023 nodes

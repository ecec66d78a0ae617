// Threads move chains of nodes between every kind of place that can hold a reference, while old space is marked beside
// them. A node that the collector loses shows as a wrong seal, a wrong total, or a finalizer that runs too soon.
// Its arguments are the seconds to run for, the megabytes of nodes, and the number of threads.
using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

class Node
{
    public long Id;
    public Node Next;
    public long[] Seal;
    public Owner Owner;
    public bool IsRetired;

    public void Check()
    {
        if (Seal.Length != 1 + Id % 13 || Seal[Seal.Length - 1] != ~Id || (Owner != null && Owner.Seal[0] != 7))
            Environment.FailFast("node " + Id + " is damaged");
    }
}

class WatchedNode : Node
{
    ~WatchedNode()
    {
        Check();
        if (!IsRetired && !Program.HasEnded)
            Environment.FailFast("node " + Id + " was finalized while it was alive");
    }
}

// It is on a stack while many old nodes come to point at it, so it is anchored.
class Owner
{
    public long[] Seal = { 7 };
    public Node Chain;
}

struct Shelf
{
    public long Number;
    public Node Chain;
}

class Worker
{
    const int PlaceCount = 8;

    static Node inStatic;
    [ThreadStatic] static Node inThreadStatic;

    readonly Random random;
    readonly Shelf[] shelves = new Shelf[20000];
    readonly ConditionalWeakTable<object, Node> table = new ConditionalWeakTable<object, Node>();
    readonly WeakReference[] weak = new WeakReference[64];
    GCHandle handle = GCHandle.Alloc(null);
    Owner inYoungObject = new Owner();
    object key = new object();

    public Worker(int seed) => random = new Random(seed);

    public static Node NewNode(long id, Node next)
    {
        Node node = id % 997 == 0 ? new WatchedNode() : new Node();
        node.Id = id;
        node.Next = next;
        node.Seal = new long[1 + id % 13];
        node.Seal[node.Seal.Length - 1] = ~id;
        return node;
    }

    // Whoever has taken a chain out of its place owns it.
    Node Swap(Node chain) => Interlocked.Exchange(ref Program.Chains[random.Next(Program.Chains.Length)], chain);

    Node SwapWithShelf(Node chain)
    {
        int index = random.Next(shelves.Length), length = random.Next(64) == 0 ? shelves.Length - 1 : 40;
        index = Math.Min(index, shelves.Length - 1 - length);
        Shelf first = shelves[index];
        Array.Copy(shelves, index + 1, shelves, index, length);
        shelves[index + length] = new Shelf { Number = index, Chain = chain };
        return first.Chain;
    }

    Node SwapWithTable(Node chain)
    {
        table.TryGetValue(key, out Node earlier);
        table.Remove(key);
        table.Add(key = new object(), chain);
        return earlier;
    }

    Node SwapWithPlace(int place, Node chain)
    {
        Node earlier;
        switch (place)
        {
        case 0:
            return Interlocked.Exchange(ref inStatic, chain);
        case 1:
            earlier = inThreadStatic;
            inThreadStatic = chain;
            return earlier;
        case 2:
            earlier = (Node)handle.Target;
            handle.Target = chain;
            return earlier;
        case 3:
            earlier = inYoungObject.Chain;
            inYoungObject = new Owner { Chain = chain };
            return earlier;
        case 4:
            return SwapWithTable(chain);
        case 5:
            return SwapWithShelf(chain);
        default:
            return Swap(chain);
        }
    }

    // Renews one node, and reverses the chain, which stores old nodes in each other.
    Node Rework(Node chain, Owner owner)
    {
        Node reversed = null;
        for (int position = 0, renewed = random.Next(Program.ChainLength); chain != null; position++)
        {
            Node node = chain;
            chain = node.Next;
            node.Check();
            if (position % 4 == renewed % 4)
            {
                node.IsRetired = true;
                node.Next = null;
                node = NewNode(node.Id, null);
            }
            node.Next = reversed;
            reversed = node;
        }
        if (reversed != null)
            reversed.Owner = owner;
        return reversed;
    }

    void PeekThroughWeakReference(Node chain)
    {
        int index = random.Next(weak.Length);
        (weak[index]?.Target as Node)?.Check();
        weak[index] = new WeakReference(chain);
    }

    public void Run(Stopwatch clock, double seconds)
    {
        Node held = null;
        while (clock.Elapsed.TotalSeconds < seconds)
        {
            var owner = new Owner();
            for (int step = 0; step < 2000; step++)
            {
                held = Rework(Swap(held), owner);
                // Most places are used seldom, so that a chain may stay there for the whole of a marking.
                held = SwapWithPlace(random.Next(random.Next(16) == 0 ? PlaceCount : 4000), held);
                if (step % 64 == 0)
                    PeekThroughWeakReference(held);
            }
            GC.KeepAlive(new byte[random.Next(1 << 20)]);
        }
        Program.Count(held);
        for (int place = 0; place < 5; place++)
            Program.Count(SwapWithPlace(place, null));
        foreach (Shelf shelf in shelves)
            Program.Count(shelf.Chain);
    }
}

static class Program
{
    public const int ChainLength = 16, NodeBytes = 120;

    public static Node[] Chains;
    public static volatile bool HasEnded;
    static long nodeCount, idSum;

    public static void Count(Node chain)
    {
        HasEnded = true;
        for (; chain != null; chain = chain.Next)
        {
            chain.Check();
            Interlocked.Increment(ref nodeCount);
            Interlocked.Add(ref idSum, chain.Id);
        }
    }

    static void Main(string[] args)
    {
        double seconds = double.Parse(args[0]);
        long liveBytes = long.Parse(args[1]) << 20, total = 0, mostBytes = 0;
        Chains = new Node[liveBytes / NodeBytes / ChainLength];
        for (int i = 0; i < Chains.Length; i++)
            for (int j = 0; j < ChainLength; j++)
                Chains[i] = Worker.NewNode(total++, Chains[i]);

        var clock = Stopwatch.StartNew();
        var threads = new Thread[int.Parse(args[2])];
        for (int i = 0; i < threads.Length; i++)
        {
            var worker = new Worker(i);
            (threads[i] = new Thread(() => worker.Run(clock, seconds))).Start();
        }
        foreach (Thread thread in threads)
            while (!thread.Join(20))
                mostBytes = Math.Max(mostBytes, GC.GetTotalMemory(false));
        foreach (Node chain in Chains)
            Count(chain);

        Console.WriteLine("right totals: " + (nodeCount == total && idSum == total * (total - 1) / 2));
        Console.WriteLine("flat memory: " + (mostBytes < 3 * liveBytes + (64 << 20)));
        if (args.Length > 3)
            Console.WriteLine(GC.CollectionCount(GC.MaxGeneration) + " full collections, " + (mostBytes >> 20) + " MB at most");
    }
}

// arguments: 1 24 6
// skip-mode: gc-stress x86-gc-stress (its heap must be big enough to be marked concurrently)
// expect: right totals: True
// expect: flat memory: True

// Generic collections of structs: A* over rough terrain, with a binary heap, an iterator and a dictionary.
using System;
using System.Collections.Generic;

struct Cell : IEquatable<Cell>
{
    public readonly int X, Y;

    public Cell(int x, int y)
    {
        X = x;
        Y = y;
    }

    public bool Equals(Cell other) => X == other.X && Y == other.Y;
    public override bool Equals(object other) => other is Cell && Equals((Cell)other);
    public override int GetHashCode() => X * 397 ^ Y;
}

interface IGraph<TNode>
{
    IEnumerable<TNode> Neighbours(TNode node);
    int CostOfEntering(TNode node);
    int Estimate(TNode from, TNode to);
}

class Terrain : IGraph<Cell>
{
    public const int Side = 200;
    static readonly Cell[] Steps = { new Cell(1, 0), new Cell(0, 1), new Cell(-1, 0), new Cell(0, -1) };
    readonly byte[] roughness = new byte[Side * Side];

    public Terrain(Random random)
    {
        random.NextBytes(roughness);
    }

    public IEnumerable<Cell> Neighbours(Cell cell)
    {
        foreach (Cell step in Steps)
        {
            var next = new Cell(cell.X + step.X, cell.Y + step.Y);
            if (next.X >= 0 && next.X < Side && next.Y >= 0 && next.Y < Side)
                yield return next;
        }
    }

    public int CostOfEntering(Cell cell) => 1 + roughness[cell.Y * Side + cell.X] / 32;
    public int Estimate(Cell from, Cell to) => Math.Abs(from.X - to.X) + Math.Abs(from.Y - to.Y);
}

class Heap<T>
{
    readonly List<KeyValuePair<int, T>> entries = new List<KeyValuePair<int, T>>();

    public void Add(T item, int priority)
    {
        int place = entries.Count;
        entries.Add(default(KeyValuePair<int, T>));
        for (; place > 0 && entries[(place - 1) / 2].Key > priority; place = (place - 1) / 2)
            entries[place] = entries[(place - 1) / 2];
        entries[place] = new KeyValuePair<int, T>(priority, item);
    }

    public T RemoveFirst()
    {
        T first = entries[0].Value;
        KeyValuePair<int, T> last = entries[entries.Count - 1];
        int place = 0;
        for (int child = 1; child < entries.Count - 1; place = child, child = 2 * place + 1)
        {
            if (entries[child + 1].Key < entries[child].Key)
                child++;
            if (last.Key <= entries[child].Key)
                break;
            entries[place] = entries[child];
        }
        entries[place] = last;
        entries.RemoveAt(entries.Count - 1);
        return first;
    }
}

static class Program
{
    static int CheapestRoute<TNode>(IGraph<TNode> graph, TNode start, TNode goal)
    {
        var costs = new Dictionary<TNode, int> { [start] = 0 };
        var settled = new HashSet<TNode>();
        var frontier = new Heap<TNode>();
        frontier.Add(start, 0);
        for (TNode node; !EqualityComparer<TNode>.Default.Equals(node = frontier.RemoveFirst(), goal);)
        {
            if (!settled.Add(node))
                continue;
            foreach (TNode next in graph.Neighbours(node))
            {
                int cost = costs[node] + graph.CostOfEntering(next), known;
                if (costs.TryGetValue(next, out known) && known <= cost)
                    continue;
                costs[next] = cost;
                frontier.Add(next, cost + graph.Estimate(next, goal));
            }
        }
        return costs[goal];
    }

    static void Main(string[] args)
    {
        int routes = args.Length > 0 ? int.Parse(args[0]) : 120;
        var random = new Random(16);
        var terrain = new Terrain(random);
        Func<Cell> anywhere = () => new Cell(random.Next(Terrain.Side), random.Next(Terrain.Side));
        long total = 0;
        for (int i = 0; i < routes; i++)
            total += CheapestRoute(terrain, anywhere(), anywhere());
        Console.WriteLine("total cost " + total);
    }
}

// arguments: 2
// expect: total cost 1137

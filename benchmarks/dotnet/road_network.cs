// Graph algorithms on a map of roads: A* over a generic graph, Kruskal's spanning tree, breadth-first search and PageRank.
const int Size = 120;
var random = new Random(18);
var map = new Graph<Point>();
for (int x = 0; x < Size; x++)
{
    for (int y = 0; y < Size; y++)
    {
        foreach (var next in (Point[])[new(x + 1, y), new(x, y + 1)])
            map.Connect(new Point(x, y), next, random.Next(10, 40));
    }
}

var checksum = new Checksum();
Point Anywhere() => new(random.Next(Size), random.Next(Size));
for (int round = Workload.Rounds(args, 50); round > 0; round--)
{
    for (int trip = 0; trip < 10; trip++)
    {
        var goal = Anywhere();
        checksum.Add(map.ShortestPath(Anywhere(), goal, at => 10 * (Math.Abs(at.X - goal.X) + Math.Abs(at.Y - goal.Y))));
    }
    checksum.Add(map.SpanningTree().Sum(edge => edge.Cost));
    checksum.Add(map.Reachable(Anywhere(), edge => edge.Cost < 30).Count());
    checksum.Add((long)(map.PageRank(steps: 3).Values.Max() * 1e6));
}
Console.WriteLine(checksum);

readonly record struct Point(int X, int Y);

sealed class Graph<T> where T : IEquatable<T>
{
    public readonly record struct Edge(T From, T To, int Cost);

    readonly Dictionary<T, List<Edge>> edges = [];

    public void Connect(T a, T b, int cost)
    {
        foreach (var edge in (Edge[])[new(a, b, cost), new(b, a, cost)])
        {
            edges.TryAdd(edge.From, []);
            edges[edge.From].Add(edge);
        }
    }

    public IEnumerable<Edge> EdgesFrom(T node) => edges[node];

    public int ShortestPath(T start, T goal, Func<T, int> estimate)
    {
        Dictionary<T, int> costs = new() { [start] = 0 };
        var frontier = new PriorityQueue<T, int>([(start, 0)]);
        while (frontier.TryDequeue(out var node, out _) && !node.Equals(goal))
        {
            foreach (var (_, next, length) in EdgesFrom(node))
            {
                int cost = costs[node] + length;
                if (costs.TryGetValue(next, out int known) && known <= cost)
                    continue;
                costs[next] = cost;
                frontier.Enqueue(next, cost + estimate(next));
            }
        }
        return costs[goal];
    }

    public IEnumerable<Edge> SpanningTree()
    {
        var parents = edges.Keys.ToDictionary(node => node);
        T Root(T node) => parents[node].Equals(node) ? node : parents[node] = Root(parents[node]);

        foreach (var edge in edges.Values.SelectMany(list => list).OrderBy(edge => edge.Cost))
        {
            T a = Root(edge.From), b = Root(edge.To);
            if (a.Equals(b))
                continue;
            parents[a] = b;
            yield return edge;
        }
    }

    public IEnumerable<T> Reachable(T start, Func<Edge, bool> isOpen)
    {
        HashSet<T> seen = [start];
        var waiting = new Queue<T>(seen);
        while (waiting.TryDequeue(out var node))
        {
            yield return node;
            foreach (var edge in EdgesFrom(node).Where(edge => isOpen(edge) && seen.Add(edge.To)))
                waiting.Enqueue(edge.To);
        }
    }

    public Dictionary<T, double> PageRank(int steps)
    {
        var ranks = edges.Keys.ToDictionary(node => node, _ => 1.0);
        for (; steps > 0; steps--)
            ranks = edges.ToDictionary(pair => pair.Key, pair => 0.15 + 0.85 * pair.Value.Sum(edge => ranks[edge.To] / edges[edge.To].Count));
        return ranks;
    }
}

// Tables of integers: edit distance, longest common subsequence, a knapsack and all shortest paths.
using System;

static class Program
{
    static string NewGene(Random random, int length)
    {
        var bases = new char[length];
        for (int i = 0; i < length; i++)
            bases[i] = "ACGT"[random.Next(4)];
        return new string(bases);
    }

    static int EditDistance(string a, string b)
    {
        int[] above = new int[b.Length + 1], row = new int[b.Length + 1];
        for (int j = 0; j <= b.Length; j++)
            row[j] = j;
        for (int i = 1; i <= a.Length; i++)
        {
            row.CopyTo(above, 0);
            row[0] = i;
            for (int j = 1; j <= b.Length; j++)
                row[j] = Math.Min(Math.Min(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1));
        }
        return row[b.Length];
    }

    static int CommonLength(string a, string b)
    {
        var table = new int[a.Length + 1, b.Length + 1];
        for (int i = 0; i < a.Length; i++)
            for (int j = 0; j < b.Length; j++)
                table[i + 1, j + 1] = a[i] == b[j] ? table[i, j] + 1 : Math.Max(table[i, j + 1], table[i + 1, j]);
        return table[a.Length, b.Length];
    }

    static long FillKnapsack(Random random, int items, int capacity)
    {
        var best = new long[capacity + 1];
        for (int item = 0; item < items; item++)
        {
            int weight = random.Next(1, 300), worth = random.Next(1, 1000);
            for (int room = capacity; room >= weight; room--)
                if (best[room - weight] + worth > best[room])
                    best[room] = best[room - weight] + worth;
        }
        return best[capacity];
    }

    static int LongestShortestPath(Random random, int towns)
    {
        var distance = new int[towns * towns];
        for (int i = 0; i < distance.Length; i++)
            distance[i] = random.Next(1, 10000);
        for (int via = 0; via < towns; via++)
            for (int from = 0; from < towns; from++)
                for (int to = 0; to < towns; to++)
                    distance[from * towns + to] = Math.Min(distance[from * towns + to], distance[from * towns + via] + distance[via * towns + to]);
        int longest = 0;
        foreach (int d in distance)
            longest = Math.Max(longest, d);
        return longest;
    }

    static void Main(string[] args)
    {
        int rounds = args.Length > 0 ? int.Parse(args[0]) : 60;
        var random = new Random(18);
        long edits = 0, common = 0, worth = 0, longest = 0;
        for (int round = 0; round < rounds; round++)
        {
            string a = NewGene(random, 700), b = NewGene(random, 700);
            edits += EditDistance(a, b);
            common += CommonLength(a, b);
            worth += FillKnapsack(random, 200, 10000);
            longest += LongestShortestPath(random, 100);
        }
        Console.WriteLine($"edits {edits}, common {common}, worth {worth}, longest {longest}");
    }
}

// arguments: 1
// expect: edits 372, common 447, worth 68793, longest 1524

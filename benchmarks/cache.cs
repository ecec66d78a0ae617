// Long-lived objects that die at random: a least-recently-used cache of pages.
using System;
using System.Collections.Generic;

class LruCache<TKey, TValue>
{
    readonly Dictionary<TKey, LinkedListNode<KeyValuePair<TKey, TValue>>> index = new Dictionary<TKey, LinkedListNode<KeyValuePair<TKey, TValue>>>();
    readonly LinkedList<KeyValuePair<TKey, TValue>> recency = new LinkedList<KeyValuePair<TKey, TValue>>();
    readonly int capacity;

    public LruCache(int capacity)
    {
        this.capacity = capacity;
    }

    public int Hits { get; private set; }

    public TValue GetOrAdd(TKey key, Func<TKey, TValue> load)
    {
        LinkedListNode<KeyValuePair<TKey, TValue>> node;
        if (index.TryGetValue(key, out node))
        {
            Hits++;
            recency.Remove(node);
            recency.AddFirst(node);
            return node.Value.Value;
        }
        if (index.Count == capacity)
        {
            index.Remove(recency.Last.Value.Key);
            recency.RemoveLast();
        }
        TValue value = load(key);
        index.Add(key, recency.AddFirst(new KeyValuePair<TKey, TValue>(key, value)));
        return value;
    }
}

class Page
{
    public string Title;
    public int[] Links;
}

static class Program
{
    static Page Load(int number)
    {
        var page = new Page { Title = "page " + number, Links = new int[4 + number % 40] };
        for (int i = 0; i < page.Links.Length; i++)
            page.Links[i] = number ^ i;
        return page;
    }

    static void Main(string[] args)
    {
        int requests = args.Length > 0 ? int.Parse(args[0]) : 1200000;
        var random = new Random(9);
        var cache = new LruCache<int, Page>(requests / 12);
        long total = 0;
        for (int i = 0; i < requests; i++)
        {
            double popularity = random.NextDouble();
            Page page = cache.GetOrAdd((int)(popularity * popularity * popularity * requests), Load);
            total += page.Title.Length + page.Links[i % page.Links.Length];
        }
        Console.WriteLine($"{cache.Hits} hits, total {total}");
    }
}

// arguments: 6000
// expect: 1754 hits, total 8922028

// A shop's service called from two threads: an LRU cache under a Lock, prices under a reader-writer lock, stock under
// monitors, and decorators behind interfaces.
var random = new Random(16);
var products = Workload.Many(20_000, i => $"{random.Word()}-{i}");
var stock = products.ToDictionary(product => product, _ => new Stock());
var priceList = new PriceList(products);
var quotes = new CountingQuotes(new CachedQuotes(priceList, capacity: 8000));
int calls = Workload.Rounds(args, 3_100_000);

var takings = await Task.WhenAll(Workload.Many(2, client => Task.Run(() =>
{
    var choices = new Random(client);
    decimal total = 0;
    for (int call = 0; call < calls; call++)
    {
        string product = products[choices.Skewed(products.Length)];
        total += quotes.Get(new QuoteKey(product, (Region)choices.Next(3))).Gross;
        if (call % 4 == 0)
            stock[product].Reserve(choices.Next(1, 4));
        if (call % 1000 == 0)
            priceList.Add($"new-{client}-{call}", 10);
    }
    return total;
})));

var checksum = new Checksum();
checksum.Add((long)takings.Sum());
checksum.Add(quotes.Calls);
checksum.Add(stock.Values.Max(each => each.Reserved));
Console.WriteLine(checksum);

enum Region { Home, Europe, World }
readonly record struct QuoteKey(string Product, Region Region);
sealed record Quote(QuoteKey Key, decimal Gross, string Label);

interface IQuotes
{
    Quote Get(QuoteKey key);
}

sealed class Stock
{
    readonly object gate = new();

    public long Reserved { get; private set; }

    public void Reserve(int count)
    {
        lock (gate)
            Reserved += count;
    }
}

sealed class PriceList(string[] products) : IQuotes
{
    readonly ReaderWriterLockSlim gate = new();
    readonly Dictionary<string, decimal> prices = products.ToDictionary(product => product, product => product.Length * 1.25m);

    public Quote Get(QuoteKey key)
    {
        gate.EnterReadLock();
        try
        {
            decimal tax = key.Region switch { Region.Home => 1.2m, Region.Europe => 1.19m, _ => 1 };
            return new Quote(key, Math.Round(prices[key.Product] * tax, 2), $"{key.Product} ({key.Region})");
        }
        finally
        {
            gate.ExitReadLock();
        }
    }

    public void Add(string product, decimal price)
    {
        gate.EnterWriteLock();
        try
        {
            prices[product] = price;
        }
        finally
        {
            gate.ExitWriteLock();
        }
    }
}

sealed class CachedQuotes(IQuotes source, int capacity) : IQuotes
{
    readonly Lock gate = new();
    readonly Dictionary<QuoteKey, LinkedListNode<Quote>> index = [];
    readonly LinkedList<Quote> recency = [];

    public Quote Get(QuoteKey key)
    {
        lock (gate)
        {
            if (index.TryGetValue(key, out var node))
            {
                recency.Remove(node);
                recency.AddFirst(node);
                return node.Value;
            }
        }
        var quote = source.Get(key);
        lock (gate)
        {
            if (!index.ContainsKey(key))
                index[key] = recency.AddFirst(quote);
            if (index.Count > capacity)
            {
                index.Remove(recency.Last!.Value.Key);
                recency.RemoveLast();
            }
        }
        return quote;
    }
}

sealed class CountingQuotes(IQuotes inner) : IQuotes
{
    long calls;

    public long Calls => Interlocked.Read(ref calls);

    public Quote Get(QuoteKey key)
    {
        Interlocked.Increment(ref calls);
        return inner.Get(key);
    }
}

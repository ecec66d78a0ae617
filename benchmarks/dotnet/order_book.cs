// An exchange's matching engine on SortedSet, SortedDictionary, SortedList, LinkedList and Queue.
var random = new Random(5);
var checksum = new Checksum();

for (int day = Workload.Rounds(args, 60); day > 0; day--)
{
    var book = new OrderBook();
    var resting = new Queue<int>();
    int middle = 10_000;
    for (int id = 0; id < 100_000; id++)
    {
        middle += random.Next(-1, 2);
        var side = (Side)random.Next(2);
        int distance = random.Skewed(400) - 10;
        book.Submit(new Offer(id, side, side == Side.Buy ? middle - distance : middle + distance) { Quantity = random.Next(1, 200) });
        resting.Enqueue(id);
        if (resting.Count > 5000)
            book.Cancel(resting.Dequeue());
        if (id % 100 == 0)
            checksum.Add(book.Depth(Side.Buy, levels: 10) - book.Depth(Side.Sell, levels: 10));
    }
    foreach (var (price, volume) in book.VolumeByPrice)
        checksum.Add(price * volume);
    checksum.Add(book.LargestTrades.Min.Id);
}
Console.WriteLine(checksum);

enum Side { Buy, Sell }

sealed record Offer(int Id, Side Side, int Price)
{
    public int Quantity { get; set; }
}

sealed class OrderBook
{
    readonly SortedDictionary<int, LinkedList<Offer>> bids = new(Comparer<int>.Create((a, b) => b.CompareTo(a))), asks = [];
    readonly Dictionary<int, LinkedListNode<Offer>> open = [];

    public SortedList<int, long> VolumeByPrice { get; } = [];
    public SortedSet<(int Quantity, int Id)> LargestTrades { get; } = [];

    SortedDictionary<int, LinkedList<Offer>> Levels(Side side) => side == Side.Buy ? bids : asks;

    public int Depth(Side side, int levels) => Levels(side).Values.Take(levels).Sum(level => level.Sum(offer => offer.Quantity));

    public void Submit(Offer offer)
    {
        var opposite = Levels(offer.Side == Side.Buy ? Side.Sell : Side.Buy);
        while (offer.Quantity > 0 && opposite.Count > 0)
        {
            var (price, waiting) = opposite.First();
            if (offer.Side == Side.Buy ? price > offer.Price : price < offer.Price)
                break;
            Trade(offer, waiting.First!.Value);
        }
        if (offer.Quantity == 0)
            return;
        if (!Levels(offer.Side).TryGetValue(offer.Price, out var level))
            Levels(offer.Side).Add(offer.Price, level = new());
        open[offer.Id] = level.AddLast(offer);
    }

    public void Cancel(int id)
    {
        if (!open.Remove(id, out var node))
            return;
        var level = node.List!;
        level.Remove(node);
        if (level.Count == 0)
            Levels(node.Value.Side).Remove(node.Value.Price);
    }

    void Trade(Offer taker, Offer maker)
    {
        int quantity = Math.Min(taker.Quantity, maker.Quantity);
        taker.Quantity -= quantity;
        maker.Quantity -= quantity;
        VolumeByPrice[maker.Price] = VolumeByPrice.GetValueOrDefault(maker.Price) + quantity;
        LargestTrades.Add((quantity, taker.Id));
        if (LargestTrades.Count > 100)
            LargestTrades.Remove(LargestTrades.Min);
        if (maker.Quantity == 0)
            Cancel(maker.Id);
    }
}

// A shop's reports in LINQ: filters, groups, joins, orderings and aggregates over records, tuples and anonymous types.
var orders = Order.Sample(10_000);
var customers = orders.Select(order => order.Customer).DistinctBy(customer => customer.Id).ToList();
var checksum = new Checksum();

for (int round = Workload.Rounds(args, 390); round > 0; round--)
{
    int month = round % 11 + 1;
    var recent = orders.Where(order => order.Placed.Month >= month && order.Status != OrderStatus.Returned).ToList();

    var bestSellers = recent.SelectMany(order => order.Lines)
        .GroupBy(line => line.Product)
        .Select(group => new { Product = group.Key, Units = group.Sum(line => line.Quantity), Dearest = group.Max(line => line.Price) })
        .OrderByDescending(row => row.Units).ThenBy(row => row.Dearest)
        .Take(10);
    foreach (var (rank, row) in bestSellers.Index())
        checksum.Add(rank * row.Units + row.Product.Length);

    var loyal = from customer in customers
                join order in recent on customer.Id equals order.Customer.Id into own
                let count = own.Count()
                where count >= 3
                orderby count descending, customer.Id
                select (customer.City, Count: count);
    foreach (var (city, count) in loyal.AggregateBy(row => row.City, 0, (sum, row) => sum + row.Count))
        checksum.Add(city.Length + count);

    int[] daily = [.. recent.CountBy(order => order.Placed.DayOfYear).OrderBy(day => day.Key).Select(day => day.Value)];
    checksum.Add(daily.Zip(daily.Skip(1), (before, after) => Math.Abs(after - before)).Sum());
    checksum.Add((long)daily.Chunk(7).Select(week => week.Average()).Max());

    var byStatus = orders.ToLookup(order => order.Status, order => order.Customer.Id);
    checksum.Add(byStatus[OrderStatus.Paid].Except(byStatus[OrderStatus.Returned]).Count());
    checksum.Add(recent.Count(order => order.Lines.Any(line => line.Quantity > 4) && order.Lines.All(line => line.Price > 20)));
    checksum.Add(recent.MaxBy(order => order.Total())!.Id);
}
Console.WriteLine(checksum);

// A shop's orders, for the programs that serialise or query business data.
public enum OrderStatus { Placed, Paid, Shipped, Returned }

public sealed record Customer(int Id, string Name, string Email, string City);

public sealed record OrderLine(string Product, int Quantity, decimal Price);

public sealed record Order(long Id, Customer Customer, DateTime Placed, OrderStatus Status, List<OrderLine> Lines, string? Note)
{
    public decimal Total() => Lines.Sum(line => line.Quantity * line.Price);

    public static Order[] Sample(int count)
    {
        var random = new Random(1);
        var cities = Workload.Many(40, _ => random.Word());
        var products = Workload.Many(500, _ => random.Words(2));
        var customers = Workload.Many(count / 8 + 1, id => new Customer(id, random.Words(2), $"{random.Word()}@example.org", random.Pick(cities)));
        var start = new DateTime(2024, 1, 1, 0, 0, 0, DateTimeKind.Utc);

        OrderLine Line(int _) => new(products[random.Skewed(products.Length)], random.Next(1, 6), random.Next(99, 20_000) / 100m);

        return Workload.Many(count, id => new Order(
            id, random.Pick(customers), start.AddSeconds(random.Next(30_000_000)), (OrderStatus)random.Next(4),
            [.. Workload.Many(random.Next(1, 7), Line)], id % 3 == 0 ? $"für \"{random.Word()}\": {random.Words(6)}" : null));
    }
}

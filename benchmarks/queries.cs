// LINQ, lambdas and anonymous types: reports on a shop's orders.
using System;
using System.Collections.Generic;
using System.Linq;

enum Region { North, South, East, West }

class Customer
{
    public int Id { get; set; }
    public string Name { get; set; }
    public Region Region { get; set; }
}

class OrderLine
{
    public int Product { get; set; }
    public int Quantity { get; set; }
    public long Cents { get; set; }
}

class Order
{
    public int CustomerId { get; set; }
    public int Day { get; set; }
    public List<OrderLine> Lines { get; set; }
    public long Total => Lines.Sum(line => line.Quantity * line.Cents);
}

static class Program
{
    static IEnumerable<long> RunningTotals(this IEnumerable<long> values)
    {
        long total = 0;
        foreach (long value in values)
            yield return total += value;
    }

    static string Report(List<Customer> customers, List<Order> orders, int firstDay)
    {
        List<Order> recent = orders.Where(order => order.Day >= firstDay).ToList();
        var byRegion = from order in recent
                       join customer in customers on order.CustomerId equals customer.Id
                       group order by customer.Region into region
                       orderby region.Key
                       select new { Region = region.Key, Revenue = region.Sum(order => order.Total) };
        var bestSellers = recent.SelectMany(order => order.Lines)
            .GroupBy(line => line.Product, line => line.Quantity)
            .Select(product => new { Product = product.Key, Sold = product.Sum() })
            .OrderByDescending(product => product.Sold).ThenBy(product => product.Product)
            .Take(3);
        int bulkBuyers = recent.Where(order => order.Lines.Any(line => line.Quantity > 8)).Select(order => order.CustomerId).Distinct().Count();
        int ordersToTarget = recent.OrderBy(order => order.Day).Select(order => order.Total).RunningTotals().TakeWhile(total => total < 50000000).Count();
        return string.Join(" ", byRegion.Select(r => r.Region + "=" + r.Revenue).Concat(bestSellers.Select(p => "#" + p.Product))) + $" {bulkBuyers} {ordersToTarget}";
    }

    static void Main(string[] args)
    {
        int reports = args.Length > 0 ? int.Parse(args[0]) : 90;
        var random = new Random(8);
        var customers = Enumerable.Range(0, 1000).Select(id => new Customer { Id = id, Name = "customer " + id, Region = (Region)random.Next(4) }).ToList();
        Func<int, OrderLine> newLine = _ => new OrderLine { Product = random.Next(500), Quantity = random.Next(1, 11), Cents = random.Next(100, 10000) };
        var orders = Enumerable.Range(0, 10000)
            .Select(_ => new Order { CustomerId = random.Next(1000), Day = random.Next(365), Lines = Enumerable.Range(0, random.Next(1, 7)).Select(newLine).ToList() })
            .ToList();
        var lines = Enumerable.Range(0, reports).Select(day => Report(customers, orders, day)).ToList();
        Console.WriteLine(lines.Last());
        Console.WriteLine("digest " + lines.SelectMany(line => line).Aggregate(0, (digest, c) => digest * 31 + c));
    }
}

// arguments: 2
// expect: North=250614344 South=223879188 East=243075412 West=241091685 #71 #32 #310 998 510
// expect: digest -235410969

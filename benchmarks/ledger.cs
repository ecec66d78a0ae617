// Money: invoices with discounts and tax, loan schedules and a trial balance, all in decimal, to text and back.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

enum Region { North, South, East, West }

struct AccountKey
{
    public Region Region;
    public int Customer;
}

class InvoiceLine
{
    public decimal UnitPrice, Discount;
    public int Quantity;

    public decimal Net => Math.Round(UnitPrice * Quantity * (1 - Discount), 2, MidpointRounding.AwayFromZero);
}

class Invoice
{
    static readonly decimal[] TaxRates = { 0.2m, 0.0825m, 0.19m, 0.055m };

    public AccountKey Account;
    public DateTime Date;
    public readonly List<InvoiceLine> Lines = new List<InvoiceLine>();

    public decimal Total
    {
        get
        {
            decimal net = Lines.Sum(line => line.Net);
            return net + Math.Round(net * TaxRates[(int)Account.Region], 2);
        }
    }

    public override string ToString() =>
        string.Format(CultureInfo.InvariantCulture, "{0:yyyy-MM-dd};{1};{2:D5};{3:F2}", Date, Account.Region,
                      Account.Customer, Total);
}

static class Program
{
    static uint state = 7;

    static int Next(int limit)
    {
        state = state * 1664525 + 1013904223;
        return (int)(state >> 8) % limit;
    }

    static Invoice NewInvoice()
    {
        var invoice = new Invoice
        {
            Account = new AccountKey { Region = (Region)Next(4), Customer = Next(500) },
            Date = new DateTime(2020, 1, 1).AddDays(Next(1461)),
        };
        for (int count = 1 + Next(8); count > 0; count--)
            invoice.Lines.Add(
                new InvoiceLine { UnitPrice = Next(50000) / 100m, Quantity = 1 + Next(20), Discount = Next(4) * 0.05m });
        return invoice;
    }

    static decimal InterestPaid(decimal principal, decimal yearlyRate, int months)
    {
        decimal rate = yearlyRate / 12, growth = 1, paid = 0;
        for (int month = 0; month < months; month++)
            growth *= 1 + rate;
        decimal payment = Math.Round(principal * rate * growth / (growth - 1), 2);
        while (principal > 0)
        {
            decimal interest = Math.Round(principal * rate, 2);
            principal -= Math.Min(payment - interest, principal);
            paid += interest;
        }
        return paid;
    }

    static void Main(string[] args)
    {
        int count = args.Length > 0 ? int.Parse(args[0]) : 150000;
        var balances = new Dictionary<AccountKey, decimal>();
        for (int i = 0; i < count; i++)
        {
            string[] fields = NewInvoice().ToString().Split(';');
            var key = new AccountKey { Region = (Region)Enum.Parse(typeof(Region), fields[1]), Customer = int.Parse(fields[2]) };
            decimal balance;
            balances.TryGetValue(key, out balance);
            balances[key] = balance + decimal.Parse(fields[3], CultureInfo.InvariantCulture);
        }
        foreach (var region in balances.GroupBy(pair => pair.Key.Region, pair => pair.Value).OrderBy(group => group.Key))
            Console.WriteLine($"{region.Key}: {region.Sum():N2}, on average {region.Average():F4}");

        decimal interest = 0;
        for (int i = 0; i < count / 40; i++)
            interest += InterestPaid(50000 + Next(400000), (200 + Next(600)) / 10000m, 120 + Next(240));
        Console.WriteLine($"interest: {interest}");
    }
}

// arguments: 200
// expect: North: 620,029.42, on average 15500.7355
// expect: South: 578,338.50, on average 12851.9667
// expect: East: 623,308.94, on average 12466.1788
// expect: West: 756,127.68, on average 14002.3644
// expect: interest: 869804.22

// Everyday string handling: interpolation, StringBuilder, formats, Replace, Split, Join, case and comparisons.
using System.Globalization;
using System.Net;
using System.Text;

CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
const string Letter = "Dear {name}, your order {id} is on its way to {city}. Write to us if {name} is not how you like to be called.";
var orders = Order.Sample(1000);
var checksum = new Checksum();

for (int round = Workload.Rounds(args, 640); round > 0; round--)
{
    foreach (var order in orders)
    {
        string invoice = Invoice(order);
        checksum.Add(invoice);
        checksum.Add(invoice.Split('\n').Count(line => line.Contains("STO", StringComparison.OrdinalIgnoreCase)));
        checksum.Add($"/invoices/{order.Placed:yyyy/MM}/{Slug(order.Customer.Name)}-{order.Id:x4}.txt");
    }
}
Console.WriteLine(checksum);

static string Invoice(Order order)
{
    var text = new StringBuilder();
    string name = string.Join(' ', order.Customer.Name.Split(' ').Select(Capitalise));
    text.AppendLine($"Invoice {order.Id:D8} of {order.Placed:d MMM yyyy} ({order.Status})");
    text.AppendLine(Letter.Replace("{name}", name).Replace("{id}", order.Id.ToString()).Replace("{city}", order.Customer.City.ToUpperInvariant()));
    foreach (var (product, quantity, price) in order.Lines)
        text.AppendLine($"{product,-28}{quantity,4} x {price,9:N2}");
    text.Append('-', 44).AppendLine().AppendFormat("{0}{1,16:F2}\n", "Total".PadRight(28, '.'), order.Total());
    if (!string.IsNullOrWhiteSpace(order.Note))
        text.Append("<p>" + WebUtility.HtmlEncode(order.Note.Trim()) + "</p>");
    if (order.Customer.Email.EndsWith(".org", StringComparison.Ordinal))
        text.Append($"Sent to {order.Customer.Email[..2]}***{order.Customer.Email[order.Customer.Email.IndexOf('@')..]}");
    return text.ToString();
}

static string Capitalise(string word) => char.ToUpperInvariant(word[0]) + word[1..];

static string Slug(string text) => string.Create(text.Length, text, static (slug, source) =>
{
    for (int i = 0; i < slug.Length; i++)
        slug[i] = char.IsAsciiLetterOrDigit(source[i]) ? char.ToLowerInvariant(source[i]) : '-';
});

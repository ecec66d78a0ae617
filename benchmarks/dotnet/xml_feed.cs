// Orders as XML: built with LINQ to XML, written, parsed, queried, and scanned with XmlReader.
using System.Xml;
using System.Xml.Linq;

XNamespace shop = "urn:example:shop";
var orders = Order.Sample(500);
var checksum = new Checksum();

for (int round = Workload.Rounds(args, 380); round > 0; round--)
{
    string text = new XElement(shop + "orders", orders.Select(order =>
        new XElement(shop + "order", new XAttribute("id", order.Id), new XAttribute("placed", order.Placed),
            new XElement(shop + "customer", new XAttribute("city", order.Customer.City), order.Customer.Name),
            order.Lines.Select(line =>
                new XElement(shop + "line", new XAttribute("quantity", line.Quantity), new XAttribute("price", line.Price), line.Product)),
            order.Note is null ? null : new XElement(shop + "note", order.Note)))).ToString();
    checksum.Add(text);

    var takings = from order in XDocument.Parse(text).Descendants(shop + "order")
                  where ((DateTime)order.Attribute("placed")!).Day > round % 20
                  from line in order.Elements(shop + "line")
                  select (int)line.Attribute("quantity")! * (decimal)line.Attribute("price")!;
    checksum.Add((long)takings.Sum());

    using var reader = XmlReader.Create(new StringReader(text));
    while (reader.ReadToFollowing("customer", shop.NamespaceName))
        checksum.Add(reader.GetAttribute("city"));
}
Console.WriteLine(checksum);

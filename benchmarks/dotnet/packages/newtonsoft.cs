// Newtonsoft.Json: orders serialised, read back, and queried as a tree.
#:package Newtonsoft.Json@13.0.4
using Newtonsoft.Json;
using Newtonsoft.Json.Converters;
using Newtonsoft.Json.Linq;

var pages = Order.Sample(1000).Chunk(25).ToArray();
var settings = new JsonSerializerSettings { NullValueHandling = NullValueHandling.Ignore, Converters = { new StringEnumConverter() } };
var checksum = new Checksum();

for (int round = Workload.Rounds(args, 60); round > 0; round--)
{
    foreach (var page in pages)
    {
        string text = JsonConvert.SerializeObject(page, settings);
        checksum.Add(text);
        checksum.Add((long)JsonConvert.DeserializeObject<List<Order>>(text, settings)!.Sum(order => order.Total()));

        var tree = JArray.Parse(text);
        checksum.Add(tree.SelectTokens("$[*].Lines[?(@.Quantity > 2)].Product").Count());
        checksum.Add(tree[round % tree.Count].ToString(Formatting.Indented));
    }
}
Console.WriteLine(checksum);

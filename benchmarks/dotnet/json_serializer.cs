// System.Text.Json's serialiser: pages of orders through reflection and through generated code, and edited as nodes.
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;

var pages = Order.Sample(1000).Chunk(25).ToArray();
var web = new JsonSerializerOptions(JsonSerializerDefaults.Web) { Converters = { new JsonStringEnumConverter<OrderStatus>() } };
var checksum = new Checksum();

for (int round = Workload.Rounds(args, 130); round > 0; round--)
{
    foreach (var page in pages)
    {
        string text = JsonSerializer.Serialize(page, web);
        var received = JsonSerializer.Deserialize<Order[]>(text, web)!;
        byte[] stored = JsonSerializer.SerializeToUtf8Bytes(received, ShopContext.Default.OrderArray);
        var loaded = JsonSerializer.Deserialize(stored, ShopContext.Default.OrderArray)!;
        checksum.Add(text);
        checksum.Add(stored);
        checksum.Add((long)loaded.Sum(order => order.Total()));

        var node = JsonSerializer.SerializeToNode(loaded[round % loaded.Length], web)!.AsObject();
        node["customer"]!.AsObject().Remove("email");
        node["audit"] = new JsonObject { ["round"] = round, ["lines"] = node["lines"]!.AsArray().Count };
        checksum.Add(node.ToJsonString());
    }
}
Console.WriteLine(checksum);

[JsonSourceGenerationOptions(DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull)]
[JsonSerializable(typeof(Order[]))]
partial class ShopContext : JsonSerializerContext;

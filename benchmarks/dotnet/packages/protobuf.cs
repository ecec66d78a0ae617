// Google.Protobuf: messages encoded, parsed, cloned, compared and printed as JSON. They are of the generated types that
// come with the library, so that no compiler of .proto files is needed.
#:package Google.Protobuf@3.36.2
using Google.Protobuf;
using Google.Protobuf.Reflection;
using Google.Protobuf.WellKnownTypes;

var schema = FileDescriptorProto.Descriptor.File.ToProto();
var events = Order.Sample(100).Select(order => new Struct
{
    Fields =
    {
        ["id"] = Value.ForNumber(order.Id),
        ["customer"] = Value.ForString(order.Customer.Name),
        ["paid"] = Value.ForBool(order.Status == OrderStatus.Paid),
        ["products"] = Value.ForList([.. order.Lines.Select(line => Value.ForString(line.Product))]),
    },
}).ToArray();
var checksum = new Checksum();

for (int round = Workload.Rounds(args, 4500); round > 0; round--)
{
    byte[] bytes = schema.ToByteArray();
    checksum.Add(bytes);
    checksum.Add(FileDescriptorProto.Parser.ParseFrom(bytes).Clone().Equals(schema) ? 1 : 0);

    using var stream = new MemoryStream();
    foreach (var each in events)
        each.WriteDelimitedTo(stream);
    stream.Position = 0;
    while (stream.Position < stream.Length)
        checksum.Add(Struct.Parser.ParseDelimitedFrom(stream).Fields["products"].ListValue.Values.Count);
    checksum.Add(JsonFormatter.Default.Format(events[round % events.Length]));
}
Console.WriteLine(checksum);

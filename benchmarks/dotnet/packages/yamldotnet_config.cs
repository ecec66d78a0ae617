// YamlDotNet: a deployment's settings written as YAML and read back into objects.
#:package YamlDotNet@18.1.0
using YamlDotNet.Serialization;
using YamlDotNet.Serialization.NamingConventions;

var random = new Random(22);
var services = Workload.Many(100, _ => new Service
{
    Name = random.Word(),
    Description = random.Words(12),
    Replicas = random.Next(1, 9),
    OpenPorts = [.. Workload.Many(random.Next(1, 4), _ => random.Next(1024, 9000))],
    Environment = Enumerable.Range(0, 5).ToDictionary(i => $"{random.Word()}_{i}", _ => random.Words(2)),
});
var serializer = new SerializerBuilder().WithNamingConvention(CamelCaseNamingConvention.Instance).Build();
var deserializer = new DeserializerBuilder().WithNamingConvention(CamelCaseNamingConvention.Instance).Build();
var checksum = new Checksum();

for (int round = Workload.Rounds(args, 120); round > 0; round--)
{
    string text = serializer.Serialize(services);
    checksum.Add(text);
    checksum.Add(deserializer.Deserialize<List<Service>>(text).Sum(service => service.Replicas * service.OpenPorts.Sum()));
}
Console.WriteLine(checksum);

public sealed class Service
{
    public string Name { get; set; } = "";
    public string Description { get; set; } = "";
    public int Replicas { get; set; }
    public List<int> OpenPorts { get; set; } = [];
    public Dictionary<string, string> Environment { get; set; } = [];
}

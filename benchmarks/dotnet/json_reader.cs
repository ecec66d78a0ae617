// Telemetry written with Utf8JsonWriter, summed with Utf8JsonReader and queried through JsonDocument.
using System.Buffers;
using System.Text.Json;

var random = new Random(2);
var hosts = Workload.Many(50, _ => random.Word());
var messages = Workload.Many(200, i => random.Words(8) + (i % 5 == 0 ? "\n\tat C:\\app" : ""));
var buffer = new ArrayBufferWriter<byte>();
var checksum = new Checksum();

for (int round = Workload.Rounds(args, 1600); round > 0; round--)
{
    buffer.ResetWrittenCount();
    WriteBatch(1000);
    checksum.Add(buffer.WrittenSpan);
    Summarise(buffer.WrittenSpan);

    using var document = JsonDocument.Parse(buffer.WrittenMemory);
    foreach (var entry in document.RootElement.EnumerateArray())
    {
        if (entry.TryGetProperty("error", out var error))
            checksum.Add(error.GetProperty("message").GetString());
    }
}
Console.WriteLine(checksum);

void WriteBatch(int count)
{
    using var writer = new Utf8JsonWriter(buffer);
    writer.WriteStartArray();
    for (int i = 0; i < count; i++)
    {
        writer.WriteStartObject();
        writer.WriteString("time"u8, DateTimeOffset.UnixEpoch.AddSeconds(1_700_000_000 + i));
        writer.WriteString("host"u8, random.Pick(hosts));
        writer.WriteNumber("load"u8, random.Next(10_000) / 100.0);
        writer.WriteBoolean("healthy"u8, i % 11 != 0);
        writer.WriteStartArray("latencies"u8);
        for (int n = random.Next(8); n > 0; n--)
            writer.WriteNumberValue(random.Skewed(5000));
        writer.WriteEndArray();
        if (i % 7 == 0)
        {
            writer.WriteStartObject("error"u8);
            writer.WriteString("message"u8, random.Pick(messages));
            writer.WriteEndObject();
        }
        writer.WriteEndObject();
    }
    writer.WriteEndArray();
}

void Summarise(ReadOnlySpan<byte> json)
{
    var reader = new Utf8JsonReader(json);
    var (load, slowest, latest) = (0.0, 0, DateTimeOffset.MinValue);
    while (reader.Read())
    {
        if (reader.TokenType != JsonTokenType.PropertyName)
            continue;
        if (reader.ValueTextEquals("load"u8) && reader.Read())
            load += reader.GetDouble();
        else if (reader.ValueTextEquals("time"u8) && reader.Read())
            latest = reader.GetDateTimeOffset();
        else if (reader.ValueTextEquals("latencies"u8) && reader.Read())
        {
            while (reader.Read() && reader.TokenType == JsonTokenType.Number)
                slowest = Math.Max(slowest, reader.GetInt32());
        }
        else
            reader.Skip();
    }
    checksum.Add((long)load + slowest + latest.ToUnixTimeSeconds());
}

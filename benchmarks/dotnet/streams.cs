// Messages framed into a stream and read back, with pooled buffers, encodings, Base64, and the text and binary readers.
using System.Buffers;
using System.Buffers.Binary;
using System.Text;

var random = new Random(17);
var messages = Workload.Many(2000, i => random.Words(random.Next(2, 60)) + (i % 4 == 0 ? " – naïve café, Привет, 世界 🙂" : ""));
var checksum = new Checksum();

for (int round = Workload.Rounds(args, 320); round > 0; round--)
{
    using var wire = new MemoryStream();
    foreach (string message in messages)
        WriteFrame(wire, message);
    wire.Position = 0;

    using var journal = new MemoryStream();
    using (var writer = new StreamWriter(journal, Encoding.UTF8, leaveOpen: true))
    {
        for (int number = 0; ReadFrame(wire) is { } message; number++)
        {
            writer.Write(number);
            writer.Write('\t');
            writer.WriteLine(number % 3 == 0 ? Convert.ToBase64String(Encoding.Unicode.GetBytes(message)) : message);
        }
    }
    journal.Position = 0;

    using var archive = new MemoryStream();
    using var lines = new StreamReader(journal);
    using var records = new BinaryWriter(new BufferedStream(archive));
    while (lines.ReadLine()?.Split('\t') is [var id, var body])
    {
        int number = int.Parse(id);
        records.Write7BitEncodedInt(number);
        records.Write(number % 3 == 0 ? Encoding.Unicode.GetString(Convert.FromBase64String(body)) : body);
    }
    records.Flush();
    archive.Position = 0;

    using var reader = new BinaryReader(archive);
    while (archive.Position < archive.Length)
        checksum.Add(reader.Read7BitEncodedInt() + reader.ReadString().Length);
    checksum.Add(Convert.ToHexString(archive.GetBuffer().AsSpan(0, 4096)));
}
Console.WriteLine(checksum);

static void WriteFrame(Stream stream, string message)
{
    byte[] buffer = ArrayPool<byte>.Shared.Rent(sizeof(int) + Encoding.UTF8.GetMaxByteCount(message.Length));
    try
    {
        int length = Encoding.UTF8.GetBytes(message, buffer.AsSpan(sizeof(int)));
        BinaryPrimitives.WriteInt32BigEndian(buffer, length);
        stream.Write(buffer, 0, sizeof(int) + length);
    }
    finally
    {
        ArrayPool<byte>.Shared.Return(buffer);
    }
}

static string? ReadFrame(Stream stream)
{
    Span<byte> header = stackalloc byte[sizeof(int)];
    if (stream.ReadAtLeast(header, header.Length, throwOnEndOfStream: false) == 0)
        return null;
    int length = BinaryPrimitives.ReadInt32BigEndian(header);
    using var owner = MemoryPool<byte>.Shared.Rent(length);
    var body = owner.Memory.Span[..length];
    stream.ReadExactly(body);
    return Encoding.UTF8.GetString(body);
}

// Parsing without allocating: a web server's log as UTF-16 spans, and HTTP requests as UTF-8.
using System.Buffers;
using System.Buffers.Text;
using System.Globalization;
using System.Runtime.InteropServices;
using System.Text;

var random = new Random(3);
var paths = Workload.Many(300, _ => $"/{random.Word()}/{random.Word()}");
string log = string.Join('\n', Workload.Many(5000, i => string.Create(CultureInfo.InvariantCulture,
    $"{DateTime.UnixEpoch.AddSeconds(i * 977):s}, {random.Pick("GET", "POST", "PUT")}, {random.Pick(paths)}?id={i}, {random.Pick(200, 200, 304, 404, 500)}, {random.NextDouble() * 90:F3}")));
var requests = Workload.Many(2000, _ => Encoding.ASCII.GetBytes(
    $"POST {random.Pick(paths)} HTTP/1.1\r\nHost: example.org\r\nUser-Agent: {random.Words(5)}\r\nAccept: text/html, */*\r\n" +
    $"content-length: {random.Next(100_000)}\r\nCookie: theme=dark; session={random.NextInt64():x}\r\n\r\n"));
var checksum = new Checksum();

for (int round = Workload.Rounds(args, 1300); round > 0; round--)
{
    var timeByPath = new Dictionary<string, double>();
    var bySpan = timeByPath.GetAlternateLookup<ReadOnlySpan<char>>();
    foreach (var line in log.AsSpan().EnumerateLines())
    {
        if (!LogEntry.TryParse(line, out var entry))
            throw new FormatException(line.ToString());
        CollectionsMarshal.GetValueRefOrAddDefault(bySpan, entry.Path, out _) += entry.Milliseconds;
        if (entry is { Status: >= 400, IsWrite: true })
            checksum.Add(entry.Time.Ticks);
    }
    checksum.Add((long)timeByPath.Values.Max());
    foreach (byte[] request in requests)
        checksum.Add(Http.ContentLength(request));
}
Console.WriteLine(checksum);

ref struct LogEntry
{
    public DateTime Time;
    public bool IsWrite;
    public ReadOnlySpan<char> Path;
    public int Status;
    public double Milliseconds;

    public static bool TryParse(ReadOnlySpan<char> line, out LogEntry entry)
    {
        entry = default;
        Span<Range> fields = stackalloc Range[6];
        if (line.Split(fields, ',', StringSplitOptions.TrimEntries) != 5)
            return false;
        var target = line[fields[2]];
        entry.Path = target.IndexOf('?') is >= 0 and var query ? target[..query] : target;
        entry.IsWrite = line[fields[1]] is "POST" or "PUT" or "DELETE";
        return DateTime.TryParseExact(line[fields[0]], "s", CultureInfo.InvariantCulture, DateTimeStyles.None, out entry.Time)
            && int.TryParse(line[fields[3]], out entry.Status)
            && double.TryParse(line[fields[4]], CultureInfo.InvariantCulture, out entry.Milliseconds);
    }
}

static class Http
{
    static readonly SearchValues<byte> NameBytes = SearchValues.Create("-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"u8);

    public static int ContentLength(ReadOnlySpan<byte> request)
    {
        int length = 0;
        var headers = request[(request.IndexOf("\r\n"u8) + 2)..request.IndexOf("\r\n\r\n"u8)];
        foreach (var range in headers.Split("\r\n"u8))
        {
            var header = headers[range];
            int colon = header.IndexOfAnyExcept(NameBytes);
            if (colon <= 0 || header[colon] != ':')
                return -1;
            if (Ascii.EqualsIgnoreCase(header[..colon], "Content-Length"u8) && !Utf8Parser.TryParse(header[(colon + 1)..].Trim((byte)' '), out length, out _))
                return -1;
        }
        return length;
    }
}

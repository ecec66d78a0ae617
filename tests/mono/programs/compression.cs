// Deflate and gzip streams.
using System;
using System.IO;
using System.IO.Compression;

static class Program
{
    static int RoundTrip(byte[] data, Func<Stream, CompressionMode, Stream> wrap)
    {
        var packed = new MemoryStream();
        using (Stream stream = wrap(packed, CompressionMode.Compress)) {
            stream.Write(data, 0, 100);
            stream.Flush();
            stream.Write(data, 100, data.Length - 100);
        }
        var unpacked = new MemoryStream();
        wrap(new MemoryStream(packed.ToArray()), CompressionMode.Decompress).CopyTo(unpacked, 1000);
        bool isIntact = Convert.ToBase64String(unpacked.ToArray()) == Convert.ToBase64String(data);
        return isIntact ? packed.ToArray().Length * 10 / data.Length : -1;
    }

    static void Main()
    {
        var data = new byte[30000];
        var random = new Random(5);
        for (int i = 0; i < data.Length; i++)
            data[i] = (byte)random.Next(16);
        Console.WriteLine(RoundTrip(data, (s, mode) => new GZipStream(s, mode)) + " " + RoundTrip(data, (s, mode) => new DeflateStream(s, mode)));
        try {
            new GZipStream(new MemoryStream(data), CompressionMode.Decompress).Read(data, 0, 10);
        } catch (IOException e) {
            Console.WriteLine(e.Message);
        }
    }
}

// expect: 5 5
// expect: Corrupted data ReadInternal

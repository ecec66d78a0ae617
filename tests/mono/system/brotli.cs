// skip-mode: x86 x86-gc-stress (Debian's multilib has no Brotli)
using System;
using System.IO;
using System.IO.Compression;

static class Program
{
    static void Main()
    {
        var packed = new MemoryStream();
        using (var writer = new StreamWriter(new BrotliStream(packed, CompressionMode.Compress)))
            writer.Write(new string('a', 100000) + "end");
        string text = new StreamReader(new BrotliStream(new MemoryStream(packed.ToArray()), CompressionMode.Decompress)).ReadToEnd();
        Console.WriteLine($"{packed.ToArray().Length < 1000} {text.Length} {text.TrimStart('a')}");
    }
}

// expect: True 100003 end

// Integer and bit work on bytes: SHA-256, CRC-32, Adler-32 and FNV-1a.
using System;
using System.Linq;

class Sha256
{
    static readonly int[] Primes = Enumerable.Range(2, 310).Where(n => Enumerable.Range(2, n - 2).All(d => n % d != 0)).ToArray();
    static readonly uint[] RoundConstants = Primes.Select(p => Fraction(Math.Pow(p, 1.0 / 3))).ToArray();

    readonly uint[] state = Primes.Take(8).Select(p => Fraction(Math.Sqrt(p))).ToArray();
    readonly uint[] schedule = new uint[64];

    static uint Fraction(double value) => (uint)((value - Math.Floor(value)) * 4294967296.0);
    static uint Rotate(uint value, int count) => value >> count | value << (32 - count);

    void AddBlock(byte[] data, int offset)
    {
        uint[] w = schedule;
        for (int i = 0; i < 16; i++, offset += 4)
            w[i] = (uint)(data[offset] << 24 | data[offset + 1] << 16 | data[offset + 2] << 8 | data[offset + 3]);
        for (int i = 16; i < 64; i++)
        {
            uint s0 = Rotate(w[i - 15], 7) ^ Rotate(w[i - 15], 18) ^ w[i - 15] >> 3;
            uint s1 = Rotate(w[i - 2], 17) ^ Rotate(w[i - 2], 19) ^ w[i - 2] >> 10;
            w[i] = w[i - 16] + s0 + w[i - 7] + s1;
        }
        uint a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], f = state[5], g = state[6], h = state[7];
        for (int i = 0; i < 64; i++)
        {
            uint first = h + (Rotate(e, 6) ^ Rotate(e, 11) ^ Rotate(e, 25)) + (e & f ^ ~e & g) + RoundConstants[i] + w[i];
            uint second = (Rotate(a, 2) ^ Rotate(a, 13) ^ Rotate(a, 22)) + (a & b ^ a & c ^ b & c);
            h = g; g = f; f = e; e = d + first;
            d = c; c = b; b = a; a = first + second;
        }
        state[0] += a; state[1] += b; state[2] += c; state[3] += d;
        state[4] += e; state[5] += f; state[6] += g; state[7] += h;
    }

    // The data is a whole number of blocks.
    public static string Hash(byte[] data)
    {
        var hash = new Sha256();
        for (int offset = 0; offset < data.Length; offset += 64)
            hash.AddBlock(data, offset);
        var padding = new byte[64];
        padding[0] = 0x80;
        for (int i = 0; i < 8; i++)
            padding[63 - i] = (byte)(data.Length * 8L >> 8 * i);
        hash.AddBlock(padding, 0);
        return string.Concat(hash.state.Select(word => word.ToString("x8")));
    }
}

static class Program
{
    static readonly uint[] CrcTable = Enumerable.Range(0, 256).Select(CrcOfByte).ToArray();

    static uint CrcOfByte(int value)
    {
        uint crc = (uint)value;
        for (int bit = 0; bit < 8; bit++)
            crc = (crc & 1) != 0 ? 0xEDB88320 ^ crc >> 1 : crc >> 1;
        return crc;
    }

    static uint Crc32(byte[] data)
    {
        uint crc = uint.MaxValue;
        foreach (byte b in data)
            crc = CrcTable[(crc ^ b) & 0xFF] ^ crc >> 8;
        return ~crc;
    }

    static uint Adler32(byte[] data)
    {
        uint low = 1, high = 0;
        for (int i = 0; i < data.Length; i++)
        {
            low = (low + data[i]) % 65521;
            high = (high + low) % 65521;
        }
        return high << 16 | low;
    }

    static ulong Fnv1a(byte[] data)
    {
        ulong hash = 14695981039346656037;
        foreach (byte b in data)
            hash = (hash ^ b) * 1099511628211;
        return hash;
    }

    static void Main(string[] args)
    {
        int rounds = args.Length > 0 ? int.Parse(args[0]) : 800;
        var data = new byte[65536];
        new Random(6).NextBytes(data);
        string line = "";
        for (int round = 0; round < rounds; round++)
        {
            line = $"{Sha256.Hash(data)} {Crc32(data):x8} {Adler32(data):x8} {Fnv1a(data):x16}";
            for (int i = 0; i < line.Length; i++)
                data[i] ^= (byte)line[i];
        }
        Console.WriteLine(line);
    }
}

// arguments: 2
// expect: 5a2869ad27cba43422c79011572131571c2a5c2a0392cfd81aebe05a46141888 63c3badd dce85f41 61f2c2feb5f1ef06

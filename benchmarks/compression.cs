// Bytes, tables and streams: LZ77 with hash chains, packed into bits and unpacked again.
using System;
using System.IO;
using System.Text;

class BitWriter
{
    readonly MemoryStream stream = new MemoryStream();
    uint pending;
    int count;

    public void Write(int value, int bits)
    {
        pending |= (uint)value << count;
        for (count += bits; count >= 8; count -= 8, pending >>= 8)
            stream.WriteByte((byte)pending);
    }

    public byte[] Finish()
    {
        Write(0, 7);
        return stream.ToArray();
    }
}

class BitReader
{
    readonly byte[] bytes;
    int position, count;
    uint pending;

    public BitReader(byte[] bytes)
    {
        this.bytes = bytes;
    }

    public int Read(int bits)
    {
        for (; count < bits; count += 8)
            pending |= (uint)bytes[position++] << count;
        int value = (int)(pending & (1u << bits) - 1);
        pending >>= bits;
        count -= bits;
        return value;
    }
}

static class Program
{
    const int WindowBits = 15, Window = 1 << WindowBits, LengthBits = 5, MinMatch = 3, MaxMatch = MinMatch + (1 << LengthBits) - 1, MaxTries = 24;

    static int HashAt(byte[] data, int i) => (data[i] << 10 ^ data[i + 1] << 5 ^ data[i + 2]) & Window - 1;

    static byte[] Compress(byte[] data)
    {
        var output = new BitWriter();
        int[] latest = new int[Window], earlier = new int[Window];
        for (int i = 0; i < data.Length;)
        {
            int bestLength = 0, bestDistance = 0, longest = Math.Min(MaxMatch, data.Length - i);
            int candidate = longest >= MinMatch ? latest[HashAt(data, i)] : 0;
            for (int tries = 0; candidate > 0 && i - candidate < Window && tries < MaxTries; tries++, candidate = earlier[candidate % Window])
            {
                int length = 0;
                while (length < longest && data[candidate + length] == data[i + length])
                    length++;
                if (length > bestLength)
                {
                    bestLength = length;
                    bestDistance = i - candidate;
                }
            }
            bool isMatch = bestLength >= MinMatch;
            output.Write(isMatch ? 1 : 0, 1);
            output.Write(isMatch ? bestDistance << LengthBits | bestLength - MinMatch : data[i], isMatch ? WindowBits + LengthBits : 8);
            for (int end = i + (isMatch ? bestLength : 1); i < end; i++)
                if (i + MinMatch <= data.Length)
                {
                    int hash = HashAt(data, i);
                    earlier[i % Window] = latest[hash];
                    latest[hash] = i;
                }
        }
        return output.Finish();
    }

    static byte[] Expand(byte[] packed, int size)
    {
        var input = new BitReader(packed);
        var data = new byte[size];
        for (int i = 0; i < size;)
        {
            if (input.Read(1) == 0)
            {
                data[i++] = (byte)input.Read(8);
                continue;
            }
            int length = input.Read(LengthBits) + MinMatch, distance = input.Read(WindowBits);
            for (; length > 0; length--, i++)
                data[i] = data[i - distance];
        }
        return data;
    }

    static void Main(string[] args)
    {
        int rounds = args.Length > 0 ? int.Parse(args[0]) : 70;
        var random = new Random(17);
        string[] words = "a runtime turns the bytes of each method into machine code and frees what no program can reach any more".Split(' ');
        var text = new StringBuilder();
        while (text.Length < 250000)
            text.Append(random.Next(10) == 0 ? random.Next(10000).ToString() : words[random.Next(words.Length)]).Append(' ');
        byte[] data = Encoding.ASCII.GetBytes(text.ToString());

        long packedBytes = 0, wrongBytes = 0;
        for (int round = 0; round < rounds; round++)
        {
            Array.Reverse(data, round, data.Length / 2);
            byte[] packed = Compress(data), expanded = Expand(packed, data.Length);
            packedBytes += packed.Length;
            for (int i = 0; i < data.Length; i++)
                if (expanded[i] != data[i])
                    wrongBytes++;
        }
        Console.WriteLine($"{packedBytes} bytes packed, {wrongBytes} wrong");
    }
}

// arguments: 1
// expect: 85623 bytes packed, 0 wrong

// Prints the median pause of a young collection while so many megabytes of old objects are alive.
// It prints a time, so it is not among the programs that `make bench` compares.
using System;
using System.Collections.Generic;
using System.Diagnostics;

class Record
{
    public Record Next;
    public byte[] Data = new byte[88];
}

static class Program
{
    const int ChainLength = 64, RecordBytes = 128, Batch = 100;

    static void Main(string[] args)
    {
        int megabytes = args.Length > 0 ? int.Parse(args[0]) : 1000;
        var chains = new Record[megabytes * ((1 << 20) / RecordBytes / ChainLength)];
        for (int i = 0; i < chains.Length; i++)
            for (int j = 0; j < ChainLength; j++)
                chains[i] = new Record { Next = chains[i] };
        GC.Collect();

        // One new array in a hundred is stored in an old object. A batch that collects is timed as a whole.
        var random = new Random(1);
        var recent = new Record[Batch];
        var pauses = new List<double>();
        while (pauses.Count < 500)
        {
            int collections = GC.CollectionCount(0);
            long start = Stopwatch.GetTimestamp();
            for (int i = 0; i < Batch; i++)
                recent[i] = new Record();
            if (GC.CollectionCount(0) != collections)
                pauses.Add((Stopwatch.GetTimestamp() - start) * 1000.0 / Stopwatch.Frequency);
            chains[random.Next(chains.Length)].Data = recent[0].Data;
        }
        pauses.Sort();
        Console.WriteLine("median young pause with {0} MB old: {1:F3} ms", megabytes, pauses[pauses.Count / 2]);
    }
}

// A cache of so many megabytes, whose entries are read and replaced at random until it has turned over so many times.
// Prints the longest that one operation was held up: by the clock, and by the thread's own processor time, which leaves
// out both waiting and what other processes took. It prints times, so `make bench` does not compare it.
using System;
using System.Diagnostics;
using System.Runtime.InteropServices;

class Entry
{
    public long Key;
    public Entry Older, Newer;
    public string Name;
    public byte[] Value;
}

class Stalls
{
    const int ThreadClock = 3;

    struct Time
    {
        public IntPtr Seconds, Nanoseconds;
    }

    [DllImport("libc")]
    static extern int clock_gettime(int clock, out Time time);

    double lastWall = Wall(), lastProcessor = Processor();
    public double LongestWall, LongestProcessor;

    static double Wall() => Stopwatch.GetTimestamp() * 1000.0 / Stopwatch.Frequency;

    static double Processor()
    {
        clock_gettime(ThreadClock, out Time time);
        return (long)time.Seconds * 1e3 + (long)time.Nanoseconds / 1e6;
    }

    public void Sample()
    {
        double wall = Wall(), processor = Processor();
        LongestWall = Math.Max(LongestWall, wall - lastWall);
        LongestProcessor = Math.Max(LongestProcessor, processor - lastProcessor);
        lastWall = wall;
        lastProcessor = processor;
    }
}

static class Program
{
    const int EntryBytes = 256, ShardLength = 1 << 16, SampleInterval = 64;

    static Entry[][] shards;
    static Entry newest;
    static ulong random = 88172645463325252;

    static int Next(int bound)
    {
        random ^= random << 13;
        random ^= random >> 7;
        random ^= random << 17;
        return (int)((random >> 32) * (ulong)bound >> 32);
    }

    static void Unlink(Entry entry)
    {
        if (entry.Older != null)
            entry.Older.Newer = entry.Newer;
        if (entry.Newer != null)
            entry.Newer.Older = entry.Older;
        else
            newest = entry.Older;
    }

    static void LinkAsNewest(Entry entry)
    {
        entry.Older = newest;
        entry.Newer = null;
        if (newest != null)
            newest.Newer = entry;
        newest = entry;
    }

    static void Put(int key)
    {
        Entry[] shard = shards[key / ShardLength] ?? (shards[key / ShardLength] = new Entry[ShardLength]);
        if (shard[key % ShardLength] != null)
            Unlink(shard[key % ShardLength]);
        var entry = new Entry { Key = key, Name = new string('k', 8 + Next(16)), Value = new byte[32 + Next(208)] };
        LinkAsNewest(shard[key % ShardLength] = entry);
    }

    // A hit makes the entry the newest, and a reply that soon dies.
    static int Get(int key)
    {
        Entry entry = shards[key / ShardLength][key % ShardLength];
        Unlink(entry);
        LinkAsNewest(entry);
        return (entry.Name + ": found").Length + ((byte[])entry.Value.Clone()).Length;
    }

    static void Main(string[] args)
    {
        int count = (args.Length > 0 ? int.Parse(args[0]) : 500) * ((1 << 20) / EntryBytes);
        long replacements = (long)(count * (args.Length > 1 ? double.Parse(args[1]) : 2)), checksum = 0;
        shards = new Entry[(count + ShardLength - 1) / ShardLength][];
        var stalls = new Stalls();
        for (long step = 0; step < count + replacements; step++)
        {
            Put(step < count ? (int)step : Next(count));
            if (step >= count)
                checksum += Get(Next(count));
            if (step % SampleInterval == 0)
                stalls.Sample();
        }
        Console.WriteLine("{0} {1:F1} {2:F1}", checksum, stalls.LongestWall, stalls.LongestProcessor);
    }
}

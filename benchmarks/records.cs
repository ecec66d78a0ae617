// Files: readings go to a CSV file, come back, and are archived in binary, with digests and Base64.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Security.Cryptography;

struct Reading
{
    public DateTime Time;
    public string Station;
    public double Temperature;
    public int Height;
}

static class Program
{
    const string TimeFormat = "yyyy-MM-dd HH:mm:ss";
    static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
    static readonly string[] Stations = { "Aberdeen", "Bras\u00edlia", "Cairo", "Denver", "Z\u00fcrich", "Perth" };
    static uint state = 3;

    static int Next(int limit)
    {
        state = state * 1664525 + 1013904223;
        return (int)(state >> 8) % limit;
    }

    static void WriteText(string path, int count)
    {
        var start = new DateTime(2019, 1, 1);
        using (var writer = new StreamWriter(path))
            for (int i = 0; i < count; i++)
                writer.WriteLine(string.Join(",", start.AddSeconds(i * 97).ToString(TimeFormat, Invariant),
                                             Stations[Next(Stations.Length)],
                                             ((Next(6000) - 2000) / 100.0).ToString("F2", Invariant), Next(3000) - 400));
    }

    static IEnumerable<Reading> ReadText(string path) =>
        from line in File.ReadLines(path)
        let fields = line.Split(',')
        select new Reading
        {
            Time = DateTime.ParseExact(fields[0], TimeFormat, Invariant),
            Station = fields[1].Trim(),
            Temperature = double.Parse(fields[2], Invariant),
            Height = int.Parse(fields[3], Invariant),
        };

    static void WriteBinary(string path, IEnumerable<Reading> readings)
    {
        using (var writer = new BinaryWriter(File.Create(path)))
            foreach (Reading reading in readings)
            {
                writer.Write(reading.Time.Ticks);
                writer.Write(reading.Station);
                writer.Write(reading.Temperature);
                writer.Write(reading.Height);
            }
    }

    static IEnumerable<Reading> ReadBinary(string path, int count)
    {
        using (var reader = new BinaryReader(File.OpenRead(path)))
            for (int i = 0; i < count; i++)
                yield return new Reading
                {
                    Time = new DateTime(reader.ReadInt64()),
                    Station = reader.ReadString(),
                    Temperature = reader.ReadDouble(),
                    Height = reader.ReadInt32(),
                };
    }

    static void Main(string[] args)
    {
        int count = args.Length > 0 ? int.Parse(args[0]) : 250000;
        string text = Path.GetTempFileName(), archive = Path.GetTempFileName();
        try
        {
            WriteText(text, count);
            WriteBinary(archive, ReadText(text));
            var months = ReadBinary(archive, count).Where(r => r.Height > 0).GroupBy(r => r.Time.Month, r => r.Temperature);
            Console.WriteLine(string.Join(" ", months.Take(4).Select(month => month.Average().ToString("0.000", Invariant))));

            byte[] bytes = Convert.FromBase64String(Convert.ToBase64String(File.ReadAllBytes(archive)));
            Console.WriteLine(BitConverter.ToString(MD5.Create().ComputeHash(bytes)));
            using (var stream = File.OpenRead(text))
                Console.WriteLine(Convert.ToBase64String(SHA256.Create().ComputeHash(stream)));
        }
        finally
        {
            File.Delete(text);
            File.Delete(archive);
        }
    }
}

// arguments: 300
// expect: 8.784
// expect: D9-E7-33-AA-B5-64-82-05-06-D3-B2-78-4E-98-BA-12
// expect: AlmkV8C12PUo89+KDq5DbDkfUPsnAQ1eKhLMVM544eU=

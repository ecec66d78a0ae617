// The class library's string work: formats a web server's log, and picks it apart with Split and Regex.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Text;
using System.Text.RegularExpressions;

static class Program
{
    static readonly string[] Paths = { "/index.html", "/api/users/{0}", "/api/orders/{0}/items", "/img/Photo_{0}.PNG", "/search?q=red+shoes&page={0}" };
    static readonly Regex ApiCall = new Regex(@"^/api/(\w+)/(\d+)");

    static byte[] WriteLog(Random random, int lines)
    {
        var log = new StringWriter(CultureInfo.InvariantCulture);
        for (int i = 0; i < lines; i++)
        {
            string path = string.Format(Paths[random.Next(Paths.Length)], random.Next(5000));
            log.WriteLine("10.0.{0}.{1} {2:D2}:{3:D2} {4} {5} {6,7}", random.Next(4), random.Next(256), i / 60 % 24, i % 60, path, random.Next(10) == 0 ? 404 : 200, random.Next(100000));
        }
        return Encoding.UTF8.GetBytes(log.ToString());
    }

    static string Classify(string path)
    {
        Match call = ApiCall.Match(path);
        if (call.Success)
            return call.Groups[1].Value + (int.Parse(call.Groups[2].Value) % 2 == 0 ? "-even" : "-odd");
        if (path.EndsWith(".png", StringComparison.OrdinalIgnoreCase))
            return "image";
        if (path.Contains("?q="))
            return path.Substring(path.IndexOf('=') + 1).Split('&')[0].Replace('+', '-');
        return path.TrimStart('/').Replace(".html", "").ToUpperInvariant();
    }

    static void Main(string[] args)
    {
        int files = args.Length > 0 ? int.Parse(args[0]) : 250;
        var random = new Random(14);
        var bytesByKind = new SortedDictionary<string, long>(StringComparer.Ordinal);
        var visitors = new HashSet<string>();
        for (int file = 0; file < files; file++)
            using (var reader = new StreamReader(new MemoryStream(WriteLog(random, 1000))))
                for (string line; (line = reader.ReadLine()) != null;)
                {
                    string[] fields = line.Split(new[] { ' ' }, StringSplitOptions.RemoveEmptyEntries);
                    visitors.Add(fields[0]);
                    string kind = fields[3] == "200" ? Classify(fields[2]) : "failed";
                    long bytes;
                    bytesByKind.TryGetValue(kind, out bytes);
                    bytesByKind[kind] = bytes + long.Parse(fields[4]);
                }
        Console.WriteLine(visitors.Count + " visitors");
        foreach (KeyValuePair<string, long> entry in bytesByKind)
            Console.WriteLine(entry.Key.PadRight(12) + entry.Value);
    }
}

// arguments: 1
// expect: 639 visitors
// expect: INDEX       10157661
// expect: failed      5337893
// expect: image       9042433
// expect: orders-even 5652375
// expect: orders-odd  4209076
// expect: red-shoes   8621134
// expect: users-even  3433918
// expect: users-odd   4271620

// Ten gigabytes of short-lived objects never take as much as 100 MB.
// skip-mode: first optimised gc-stress (it is the collector's sizing that is tested)
using System;
using System.IO;
using System.Linq;

class Message
{
    public long Number;
    public byte[] Body;
}

static class Program
{
    static void Main()
    {
        var recent = new Message[1000];
        long number = 0;
        for (long allocated = 0; allocated < 10L << 30; number++)
        {
            var message = new Message { Number = number, Body = new byte[number % 1024] };
            recent[number % recent.Length] = message;
            allocated += message.Body.Length;
        }
        Console.WriteLine($"{number} messages, latest {recent.Max(message => message.Number)}");

        string peak = File.ReadLines("/proc/self/status").First(line => line.StartsWith("VmHWM:", StringComparison.Ordinal));
        long kilobytes = long.Parse(new string(peak.Where(char.IsDigit).ToArray()));
        Console.WriteLine(kilobytes < 100 * 1024 ? "peak below 100 MB" : peak);
    }
}

// expect: 20992144 messages, latest 20992143
// expect: peak below 100 MB

// The console on a terminal, which terminal.py provides.
using System;
using System.Threading;

static class Program
{
    static void Main()
    {
        Console.WriteLine($"size {Console.WindowWidth}x{Console.WindowHeight} {Console.IsInputRedirected}");
        Console.ForegroundColor = ConsoleColor.DarkRed;
        Console.Write("red");
        Console.ResetColor();
        Console.SetCursorPosition(4, 9);
        Console.WriteLine($"at {Console.CursorLeft},{Console.CursorTop} {Console.KeyAvailable}");

        new Thread(() => { for (;; Thread.Sleep(1)) GC.Collect(0); }) { IsBackground = true }.Start();
        for (int i = 0; i < 3; i++) {
            Console.WriteLine("key?");
            ConsoleKeyInfo key = Console.ReadKey(true);
            Console.WriteLine($"got {key.Key} {key.Modifiers}");
        }
        Console.WriteLine("line?");
        Console.WriteLine($"read [{Console.ReadLine()}]");

        Console.WriteLine("resize?");
        while (Console.WindowWidth != 100)
            Thread.Sleep(1);

        var cancelled = new ManualResetEvent(false);
        Console.CancelKeyPress += (sender, e) => {
            e.Cancel = true;
            cancelled.Set();
        };
        Console.WriteLine("interrupt?");
        cancelled.WaitOne();

        Console.TreatControlCAsInput = true;
        Console.WriteLine("as input?");
        Console.WriteLine("got " + (int)Console.ReadKey(true).KeyChar);
    }
}

// Ctrl+C raises CancelKeyPress, whose handler can keep the program running.
using System;
using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Threading;

static class Program
{
    [DllImport("libc")]
    static extern int kill(int process, int signal);

    static void Main()
    {
        var pressed = new ManualResetEvent(false);
        Console.CancelKeyPress += (sender, e) => { e.Cancel = true; pressed.Set(); };
        kill(Process.GetCurrentProcess().Id, 2);
        Console.WriteLine(pressed.WaitOne(60000));
    }
}

// expect: True

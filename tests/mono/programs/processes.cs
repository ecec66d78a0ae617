// Child processes, and the environment that they get.
using System;
using System.ComponentModel;
using System.Diagnostics;

static class Program
{
    static void Main()
    {
        Environment.SetEnvironmentVariable("ILK_GREETING", "hello");
        var start = new ProcessStartInfo("sh", "-c \"read word; echo $ILK_GREETING $word $0 $(pwd); exit 3\" 'two words'") {
            UseShellExecute = false, RedirectStandardInput = true, RedirectStandardOutput = true, WorkingDirectory = "/"
        };
        using (Process child = Process.Start(start)) {
            Console.WriteLine(child.WaitForExit(1));
            child.StandardInput.WriteLine("there");
            Console.Write(child.StandardOutput.ReadToEnd());
            child.WaitForExit();
            Console.WriteLine(child.HasExited + " " + child.ExitCode);
        }
        try {
            Process.Start(new ProcessStartInfo("/no/such/program") { UseShellExecute = false });
        } catch (Win32Exception e) {
            Console.WriteLine(e.NativeErrorCode);
        }
        Process self = Process.GetCurrentProcess();
        Console.WriteLine(self.WorkingSet64 > 0 && self.TotalProcessorTime >= TimeSpan.Zero && !self.HasExited && self.ProcessName != "");
        Console.WriteLine(Math.Abs((DateTime.Now - self.StartTime).TotalMinutes) < 10);
    }
}

// expect: False
// expect: hello there two words /
// expect: True 3
// expect: 2
// expect: True
// expect: True

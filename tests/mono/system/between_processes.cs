// A named mutex and FileShare.None bind other processes. The program starts itself, and the child answers each line.
using System;
using System.Diagnostics;
using System.IO;
using System.Threading;

static class Program
{
    static string Answer(string question, string path)
    {
        if (question == "file") {
            try {
                File.WriteAllText(path, "");
                return "opened";
            } catch (IOException) {
                return "refused";
            }
        }
        if (question == "exists")
            return Mutex.TryOpenExisting(Path.GetFileName(path), out Mutex found).ToString();
        kept = new Mutex(true, Path.GetFileName(path), out bool isNew);
        return $"{isNew} {kept.WaitOne(question == "wait" ? Timeout.Infinite : 20)}";
    }

    static Mutex kept;

    static void Main(string[] words)
    {
        if (words.Length > 0) {
            for (string question; (question = Console.ReadLine()) != null;)
                Console.WriteLine(Answer(question, words[0]));
            Process.GetCurrentProcess().Kill();
        }
        string path = Path.GetTempFileName();
        var child = Process.Start(new ProcessStartInfo(typeof(Program).Assembly.Location, path) {
            UseShellExecute = false, RedirectStandardInput = true, RedirectStandardOutput = true,
        });
        Action<string> ask = question => {
            child.StandardInput.WriteLine(question);
            Console.WriteLine(question + ": " + child.StandardOutput.ReadLine());
        };
        using (File.Open(path, FileMode.Open, FileAccess.Read, FileShare.None))
            ask("file");
        ask("file");

        ask("exists");
        var mutex = new Mutex(true, Path.GetFileName(path), out bool isNew);
        ask("exists");
        ask("try");
        child.StandardInput.WriteLine("wait");
        Thread.Sleep(20);
        mutex.ReleaseMutex();
        Console.WriteLine($"{isNew}, then {child.StandardOutput.ReadLine()}, and here {mutex.WaitOne(0)}");
        child.StandardInput.Close();
        Console.WriteLine("once its owner has died: " + mutex.WaitOne());
        File.Delete(path);
    }
}

// expect: file: refused
// expect: file: opened
// expect: exists: False
// expect: exists: True
// expect: try: False False
// expect: True, then False True, and here False
// expect: once its owner has died: True

// Pipes, FileSystemWatcher, and what has a name within the process. Mono prints the same.
using System;
using System.Collections.Concurrent;
using System.Diagnostics;
using System.IO;
using System.IO.MemoryMappedFiles;
using System.IO.Pipes;
using System.Threading;
using System.Threading.Tasks;
using static Outcomes;

static class Program
{
    static void AnonymousPipes()
    {
        using (var server = new AnonymousPipeServerStream(PipeDirection.Out)) {
            using (var client = new AnonymousPipeClientStream(PipeDirection.In, server.ClientSafePipeHandle)) {
                server.Write(new byte[] { 1, 2, 3 }, 0, 3);
                Show("anonymous", () => client.ReadByte() + " " + client.ReadAsync(new byte[9], 0, 9).Result);
            }
            Show("nobody reads", () => { server.WriteByte(0); return "written"; });
        }
        using (Process child = Process.Start(new ProcessStartInfo("true") { UseShellExecute = false, RedirectStandardInput = true })) {
            child.WaitForExit();
            Show("the child has gone", () => { child.StandardInput.WriteLine("hello"); return "written"; });
        }
    }

    static void NamedPipes()
    {
        string name = Path.GetRandomFileName();
        Show("no server", () => { new NamedPipeClientStream(name).Connect(10); return "connected"; });
        using (var server = new NamedPipeServerStream(name, PipeDirection.InOut, 1, PipeTransmissionMode.Byte, PipeOptions.Asynchronous))
        using (var client = new NamedPipeClientStream(name)) {
            Task waiting = server.WaitForConnectionAsync();
            client.Connect();
            waiting.Wait();
            new StreamWriter(client) { AutoFlush = true }.WriteLine("question");
            new StreamWriter(server) { AutoFlush = true }.WriteLine(new StreamReader(server).ReadLine() + " answered");
            Show("named", () => new StreamReader(client).ReadLineAsync().Result);
            Show("peer", () => server.GetImpersonationUserName() == System.Security.Principal.WindowsIdentity.GetCurrent().Name);
            server.Disconnect();
            Show("end", () => client.ReadByte());
        }
    }

    static void Watcher()
    {
        string root = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), Path.GetRandomFileName(), "inner")).Parent.FullName;
        var events = new BlockingCollection<string>();
        using (var watcher = new FileSystemWatcher(root, "*.txt") { IncludeSubdirectories = true, NotifyFilter = NotifyFilters.FileName | NotifyFilters.Size }) {
            FileSystemEventHandler note = (sender, e) => events.Add(e.ChangeType + " " + e.Name);
            watcher.Created += note;
            watcher.Changed += note;
            watcher.Deleted += note;
            watcher.Renamed += (sender, e) => events.Add($"Renamed {e.OldName} {e.Name}");
            watcher.EnableRaisingEvents = true;
            Action<Action> watch = change => {
                GC.Collect();
                change();
                Console.WriteLine(events.Take());
            };
            File.Create(root + "/ignored.bin").Close();
            watch(() => File.Open(root + "/a.txt", FileMode.CreateNew).Close());
            watch(() => File.AppendAllText(root + "/a.txt", "more"));
            watch(() => File.Delete(root + "/a.txt"));
            watch(() => File.Open(root + "/inner/b.txt", FileMode.CreateNew).Close());
            watch(() => Directory.Move(root + "/inner/b.txt", root + "/inner/c.txt"));
        }
        Directory.Delete(root, true);
    }

    static void Names()
    {
        using (MemoryMappedFile map = MemoryMappedFile.CreateNew("shared", 100)) {
            using (MemoryMappedViewAccessor view = map.CreateViewAccessor())
                view.Write(8, 42);
            using (MemoryMappedFile same = MemoryMappedFile.OpenExisting("shared"))
                Show("map", () => same.CreateViewAccessor().ReadInt32(8));
            Show("map again", () => MemoryMappedFile.CreateNew("shared", 100));
        }
        Show("map once closed", () => MemoryMappedFile.OpenExisting("shared"));

        using (new Mutex(true, "lock" + System.Diagnostics.Process.GetCurrentProcess().Id, out bool isNew))
        using (var again = new Mutex(false, "lock" + System.Diagnostics.Process.GetCurrentProcess().Id, out bool isNewAgain))
            Show("mutex", () => $"{isNew} {isNewAgain} {Task.Factory.StartNew(() => again.WaitOne(0), TaskCreationOptions.LongRunning).Result}");
        Show("no such mutex", () => Mutex.OpenExisting("other"));
        using (var semaphore = new Semaphore(0, 1, "count"))
            Show("semaphore", () => Semaphore.OpenExisting("count").Release() + " " + semaphore.WaitOne(0));
        using (var signal = new EventWaitHandle(false, EventResetMode.AutoReset, "signal"))
            Show("event", () => EventWaitHandle.OpenExisting("signal").Set() + " " + signal.WaitOne(0) + " " + signal.WaitOne(0));
        Show("no such event", () => EventWaitHandle.TryOpenExisting("other", out _));
    }

    static void Main()
    {
        AnonymousPipes();
        NamedPipes();
        Watcher();
        Names();
    }
}

// expect: anonymous: 1 2
// expect: nobody reads: IOException
// expect: the child has gone: IOException
// expect: no server: TimeoutException
// expect: named: question answered
// expect: peer: True
// expect: end: -1
// expect: Created a.txt
// expect: Changed a.txt
// expect: Deleted a.txt
// expect: Created inner/b.txt
// expect: Renamed inner/b.txt inner/c.txt
// expect: map: 42
// expect: map again: IOException
// expect: map once closed: FileNotFoundException
// expect: mutex: True False False
// expect: no such mutex: WaitHandleCannotBeOpenedException
// expect: semaphore: 0 True
// expect: event: True True False
// expect: no such event: False

// What Process, FileVersionInfo, PerformanceCounter and WindowsIdentity tell.
using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Security.Principal;
using System.Threading;
using static Outcomes;

[assembly: AssemblyFileVersion("1.2.3.4"), AssemblyInformationalVersion("5.6.7.8"), AssemblyCompany("Größe & Co"), AssemblyTitle("A title")]

static class Program
{
    static Process Shell(string script) => Process.Start(new ProcessStartInfo("sh", $"-c '{script}'") {
        UseShellExecute = false, RedirectStandardInput = true, RedirectStandardOutput = true,
    });

    static void Own()
    {
        Process self = Process.GetCurrentProcess();
        Show("self", () => $"{self.ProcessName} {self.MainModule.ModuleName} {self.HasExited}");
        Show("modules", () => self.Modules.Cast<ProcessModule>().Count(m => m.ModuleName == "mscorlib.dll" && m.ModuleMemorySize > 1 << 20));
        Show("figures", () => self.WorkingSet64 > 0 && self.PeakWorkingSet64 > 0 && self.Threads.Count > 0 && self.TotalProcessorTime > TimeSpan.Zero);
        Show("started", () => Math.Abs((DateTime.Now - self.StartTime).TotalHours) < 0.5);
        Show("listed", () => Process.GetProcessesByName(self.ProcessName).Count(p => p.Id == self.Id));
        Show("no such id", () => Process.GetProcessById(int.MaxValue));
    }

    static void Child()
    {
        Process child = Shell("echo; exec cat"), same = Process.GetProcessById(child.Id);
        child.StandardInput.WriteLine();
        child.StandardOutput.ReadLine();
        child.StandardOutput.ReadLine();
        Show("child", () => $"{child.ProcessName} {child.MainModule.ModuleName} {child.Threads.Count}");
        child.PriorityClass = ProcessPriorityClass.Idle;
        Show("priority", () => same.PriorityClass);
        var exited = new ManualResetEvent(false);
        child.Exited += (sender, e) => exited.Set();
        child.EnableRaisingEvents = true;
        same.CloseMainWindow();
        exited.WaitOne();
        Show("terminated", () => $"{child.ExitCode} {same.HasExited} {same.ExitCode} {Math.Abs((child.ExitTime - child.StartTime).TotalHours) < 0.5}");
        Show("its name", () => same.ProcessName);
    }

    // The grandchild also ends if this program does, for its input is then closed.
    static void Stranger()
    {
        Process parent = Shell("exec 3<&0; cat <&3 & echo $!; wait");
        Process stranger = Process.GetProcessById(int.Parse(parent.StandardOutput.ReadLine()));
        Show("stranger", () => stranger.HasExited + " " + stranger.WaitForExit(20));
        stranger.Kill();
        stranger.WaitForExit();
        Show("killed", () => stranger.HasExited);
        parent.WaitForExit();
    }

    static void Starting()
    {
        string folder = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), Path.GetRandomFileName())).FullName;
        Environment.CurrentDirectory = folder;
        File.WriteAllText("xdg-open", "#!/bin/sh\necho \"opened ${1##*/} in $PWD\" > " + folder + "/log\n");
        Shell("chmod +x xdg-open").WaitForExit();
        Environment.SetEnvironmentVariable("PATH", folder);
        Func<string, bool, string> start = (name, usesShell) => {
            Process.Start(new ProcessStartInfo(name) { UseShellExecute = usesShell, WorkingDirectory = "/" }).WaitForExit();
            return File.ReadAllText("log").Trim();
        };
        File.WriteAllText("page.txt", "");
        Show("relative", () => start("./xdg-open", false));
        Show("document", () => start("page.txt", true));
        Show("not executable", () => start("./page.txt", false));
        Show("missing", () => start("absent", false));
        Environment.CurrentDirectory = "/";
        Directory.Delete(folder, true);
    }

    static void Versions()
    {
        string own = typeof(Program).Assembly.Location, copy = Path.GetTempFileName();
        FileVersionInfo v = FileVersionInfo.GetVersionInfo(own);
        Show("version", () => string.Join("|", v.FileVersion, v.FileMajorPart, v.FileMinorPart, v.FileBuildPart, v.FilePrivatePart, v.ProductVersion,
            v.ProductMajorPart, v.ProductPrivatePart, v.CompanyName, v.FileDescription, v.OriginalFilename, v.IsDebug, v.Language, v.SpecialBuild));
        Show("no resource", () => FileVersionInfo.GetVersionInfo(copy).FileVersion == null);

        // Damage in and before the resource may lose facts, and nothing more.
        byte[] bytes = File.ReadAllBytes(own);
        int resource = System.Text.Encoding.Unicode.GetString(bytes).LastIndexOf("VS_VERSION_" + "info".ToUpper(), StringComparison.Ordinal) * 2, intact = 0;
        var random = new Random(1);
        for (int round = 0; round < 200; round++) {
            var damaged = (byte[])bytes.Clone();
            for (int i = 0; i < 8; i++)
                damaged[resource - 100 + random.Next(600)] = (byte)random.Next(256);
            File.WriteAllBytes(copy, damaged);
            intact += FileVersionInfo.GetVersionInfo(copy).FileVersion == "1.2.3.4" ? 1 : 0;
        }
        Show("damaged", () => intact > 0 && intact < 200);
        File.Delete(copy);
    }

    static void Counters()
    {
        string id = Process.GetCurrentProcess().Id.ToString();
        Show("built in", () => string.Join(" ", new[] {
            new PerformanceCounter("Process", "Working Set", id),
            new PerformanceCounter("Processor", "% User Time", "_Total"),
            new PerformanceCounter("Mono Memory", "Total Physical Memory"),
        }.Select(counter => counter.RawValue > 0)));
        Show("no such counter", () => new PerformanceCounter("No such", "counter").RawValue);
        Show("instances", () => new PerformanceCounterCategory("Network Interface").GetInstanceNames().Contains("lo"));

        PerformanceCounterCategory.Create("Orders", "Help", PerformanceCounterCategoryType.MultiInstance, "Count", "");
        PerformanceCounter north = new PerformanceCounter("Orders", "Count", "north", false), south = new PerformanceCounter("Orders", "Count", "south", false);
        north.RawValue = 10;
        Show("own", () => $"{north.IncrementBy(5)} {south.Decrement()} {new PerformanceCounter("orders", "count", "north").NextValue()}");
        Show("exists", () => PerformanceCounterCategory.CounterExists("Count", "Orders") + " " + PerformanceCounterCategory.CounterExists("Sum", "Orders"));
        PerformanceCounterCategory.Delete("Orders");
        Show("deleted", () => PerformanceCounterCategory.Exists("Orders"));
    }

    static void Identity()
    {
        string[] facts = Shell("id -u; id -g; id -gn").StandardOutput.ReadToEnd().Split('\n');
        WindowsIdentity user = WindowsIdentity.GetCurrent();
        var principal = new WindowsPrincipal(user);
        bool hasAccount = user.Name != "";
        Show("user", () => (user.Token.ToString() == facts[0]) + " " + new WindowsIdentity("root").Token + " " + new WindowsIdentity(IntPtr.Zero).Name);
        Show("roles", () => $"{principal.IsInRole(int.Parse(facts[1])) == hasAccount} {principal.IsInRole(facts[2]) == hasAccount} {principal.IsInRole("no such group")}");
    }

    static void Main()
    {
        Own();
        Child();
        Stranger();
        Versions();
        Counters();
        Identity();
        Starting();
    }
}

// expect: self: other_processes other_processes.exe False
// expect: modules: 1
// expect: figures: True
// expect: started: True
// expect: listed: 1
// expect: no such id: ArgumentException
// expect: child: cat cat 1
// expect: priority: Idle
// expect: terminated: 143 True 143 True
// expect: its name: InvalidOperationException
// expect: stranger: False False
// expect: killed: True
// expect: version: 1.2.3.4|1|2|3|4|5.6.7.8|5|8|Größe & Co|A title|other_processes.exe|False|Invariant Language (Invariant Country)|
// expect: no resource: True
// expect: damaged: True
// expect: built in: True True True
// expect: no such counter: InvalidOperationException
// expect: instances: True
// expect: own: 15 -1 15
// expect: exists: True False
// expect: deleted: False
// expect: user: True 0 root
// expect: roles: True True False
// expect: relative: opened  in /
// expect: document: opened page.txt in /
// expect: not executable: error 5
// expect: missing: error 2

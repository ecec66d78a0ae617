// What a program can ask of, and set in, its process: the pool, threads, native memory, files and the environment.
using System;
using System.IO;
using System.Runtime.InteropServices;
using System.Threading;

static class Program
{
    delegate int Unary(int value);

    [DllImport("libc")] static extern int getpagesize();
    [DllImport("libc")] static extern int gethostname(byte[] name, IntPtr size);
    [DllImport("libc")] static extern int getsubopt(ref IntPtr options, string[] names, out IntPtr value);

    static void Show(params object[] values) => Console.WriteLine(string.Join(" | ", values));

    static void Pool()
    {
        Show(ThreadPool.SetMaxThreads(1000, 900), ThreadPool.SetMinThreads(3, 4), ThreadPool.SetMinThreads(2000, 1), ThreadPool.SetMaxThreads(1, 1));
        ThreadPool.GetMinThreads(out int least, out int leastPorts);
        ThreadPool.GetMaxThreads(out int most, out int mostPorts);
        ThreadPool.GetAvailableThreads(out int free, out _);
        Show(least, leastPorts, most, mostPorts, free);
    }

    static void Threads()
    {
        var thread = new Thread(() => Show(Thread.CurrentThread.Priority, Thread.CurrentThread.IsBackground), 1 << 20);
        thread.Priority = ThreadPriority.BelowNormal;
        thread.IsBackground = true;
        thread.IsBackground = false;
        thread.Start();
        thread.Join();

        sbyte a = 0; byte b = 0; short c = 0; ushort d = 0; int e = 0; long f = 0; float g = 0; double h = 0;
        IntPtr i = IntPtr.Zero; object j = null;
        Thread.VolatileWrite(ref a, -1);
        Thread.VolatileWrite(ref b, 255);
        Thread.VolatileWrite(ref c, -2);
        Thread.VolatileWrite(ref d, 65535);
        Thread.VolatileWrite(ref e, -3);
        Thread.VolatileWrite(ref f, 1L << 40);
        Thread.VolatileWrite(ref g, 0.5f);
        Thread.VolatileWrite(ref h, 0.25);
        Thread.VolatileWrite(ref i, (IntPtr)9);
        Thread.VolatileWrite(ref j, "object");
        Interlocked.MemoryBarrierProcessWide();
        Show(Thread.VolatileRead(ref a), Thread.VolatileRead(ref b), Thread.VolatileRead(ref c), Thread.VolatileRead(ref d), Thread.VolatileRead(ref e));
        Show(Thread.VolatileRead(ref f), Thread.VolatileRead(ref g), Thread.VolatileRead(ref h), Thread.VolatileRead(ref i), Thread.VolatileRead(ref j));
    }

    static void NativeMemory()
    {
        IntPtr wide = Marshal.ReAllocHGlobal(Marshal.StringToHGlobalUni("wide text"), (IntPtr)100);
        IntPtr narrow = Marshal.ReAllocCoTaskMem(Marshal.StringToCoTaskMemAnsi("narrow text"), 100);
        Show(Marshal.PtrToStringUni(wide, 4), Marshal.PtrToStringAnsi(narrow, 6));
        Marshal.FreeHGlobal(wide);
        Marshal.FreeCoTaskMem(narrow);

        Unary twice = value => 2 * value;
        Show(Marshal.GetDelegateForFunctionPointer<Unary>(Marshal.GetFunctionPointerForDelegate(twice))(21));
        GC.KeepAlive(twice);

        IntPtr options = Marshal.StringToHGlobalAnsi("size=12"), next = options;
        Show(getsubopt(ref next, new[] { "name", "size", null }, out IntPtr found), Marshal.PtrToStringAnsi(found));
        Marshal.FreeHGlobal(options);
    }

    static void Files()
    {
        string path = Path.GetTempFileName();
        using (var first = new FileStream(path, FileMode.Open, FileAccess.ReadWrite, FileShare.ReadWrite))
        using (var second = new FileStream(path, FileMode.Open, FileAccess.ReadWrite, FileShare.ReadWrite)) {
            first.Write(new byte[8], 0, 8);
            first.Flush(true);
            first.Lock(0, 4);
            second.Lock(4, 4);
            try { second.Lock(2, 1); } catch (IOException) { Show("locked"); }
            first.Unlock(0, 4);
            second.Lock(2, 1);
            Show(second.Length);
        }
        File.Delete(path);
    }

    static void Surroundings()
    {
        var name = new byte[256];
        gethostname(name, (IntPtr)name.Length);
        Show(Environment.MachineName.Length > 0 && System.Text.Encoding.UTF8.GetString(name).StartsWith(Environment.MachineName));
        Show(Environment.SystemPageSize == getpagesize(), Environment.Is64BitOperatingSystem, RuntimeInformation.IsOSPlatform(OSPlatform.Linux));
        Show(RuntimeInformation.ProcessArchitecture == (IntPtr.Size == 8 ? Architecture.X64 : Architecture.X86));
        AppDomain.CurrentDomain.SetData("key", "kept");
        Environment.ExitCode = 3;
        Show(AppDomain.CurrentDomain.GetData("key"), Environment.ExitCode);
        Environment.ExitCode = 0;
    }

    static void Main()
    {
        Pool();
        Threads();
        NativeMemory();
        Files();
        Surroundings();
    }
}

// skip-mode: first optimised (it tests the class library's native half)
// expect: True | True | False | False
// expect: 3 | 4 | 1000 | 900 | 1000
// expect: BelowNormal | False
// expect: -1 | 255 | -2 | 65535 | -3
// expect: 1099511627776 | 0.5 | 0.25 | 9 | object
// expect: wide | narrow
// expect: 42
// expect: 1 | 12
// expect: locked
// expect: 8
// expect: True
// expect: True | True | True
// expect: True
// expect: kept | 3

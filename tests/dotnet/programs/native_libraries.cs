// Finding the library of a P/Invoke, and the Marshal class.
using System;
using System.IO;
using System.Runtime.InteropServices;
using System.Runtime.Loader;
using System.Threading;

struct Unsized
{
    [MarshalAs(UnmanagedType.ByValArray, SizeConst = 0)] public int[] Items;
}

class Redirecting : AssemblyLoadContext
{
    protected override IntPtr LoadUnmanagedDll(string name) => LoadUnmanagedDllFromPath(Program.Hidden);
}

static class Program
{
    public static string Hidden = Path.Combine(AppContext.BaseDirectory, "private/libhidden.so");

    struct Record
    {
        public bool Flag;
        public string Name;
    }

    delegate int Reader(string text);

    [DllImport("beside"), SuppressGCTransition] static extern int whence(int unused);
    [DllImport("beside")] public static extern int whence();
    [DllImport("by-resolver", EntryPoint = "whence")] static extern int Resolved();
    [DllImport("by-event", EntryPoint = "whence")] static extern int Late();
    [DllImport("beside")] static extern int absent();
    [DllImport("beside", SetLastError = true)] static extern int fail_with(int error);
    [DllImport("beside")] static extern int measure(ref Record record);
    [DllImport("beside")] static extern int apply(Reader reader);
    [DllImport("beside", PreserveSig = false)] static extern void give_status(uint status);

    static void ShowFailure(Action action)
    {
        try { action(); }
        catch (Exception e) { Console.WriteLine($"{e.GetType().Name}: {e.Message.Split(". ")[0]}"); }
    }

    static void Searching()
    {
        var self = typeof(Program).Assembly;
        NativeLibrary.SetDllImportResolver(self, (name, _, _) => name == "by-resolver" ? NativeLibrary.Load(Hidden) : 0);
        Console.WriteLine($"{whence(0)} {Resolved()}"); // expect: 1 2
        ShowFailure(() => Late()); // expect: DllNotFoundException: Unable to load shared library 'by-event' or one of its dependencies
        AssemblyLoadContext.Default.ResolvingUnmanagedDll += (_, _) => NativeLibrary.Load(Hidden);
        Console.WriteLine(Late()); // expect: 2
        ShowFailure(() => absent()); // expect: EntryPointNotFoundException: Unable to find an entry point named 'absent' in shared library 'beside'.
        Console.WriteLine(new Redirecting().LoadFromAssemblyPath(self.Location).GetType("Program").GetMethod("whence").Invoke(null, null)); // expect: 2
        IntPtr function = NativeLibrary.GetExport(NativeLibrary.Load("libbeside", self, null), "whence");
        unsafe { Console.WriteLine(((delegate* unmanaged[SuppressGCTransition]<int>)function)()); } // expect: 1
    }

    static void Marshalling()
    {
        Console.WriteLine($"{fail_with(17)} {Marshal.GetLastPInvokeError()}"); // expect: -1 17
        var record = new Record { Flag = true, Name = "abc" };
        Console.WriteLine($"{measure(ref record)} {apply(text => text.Length)}"); // expect: 103 4
        ShowFailure(() => give_status(0x80004001)); // expect: NotImplementedException: The method or operation is not implemented.

        Console.WriteLine($"{Marshal.SizeOf<Record>()} {Marshal.OffsetOf<Record>("Name")}"); // expect: 16 8
        IntPtr memory = Marshal.AllocHGlobal(Marshal.SizeOf<Record>());
        Marshal.StructureToPtr(record, memory, false);
        Console.WriteLine(Marshal.PtrToStructure<Record>(memory).Name); // expect: abc
        Marshal.DestroyStructure<Record>(memory);
        ShowFailure(() => Marshal.SizeOf<DayOfWeek>());
        // expect: ArgumentException: Type 'System.DayOfWeek' cannot be marshaled as an unmanaged structure; no meaningful size or offset can be computed.
        ShowFailure(() => Marshal.SizeOf<Unsized>());
        // expect: ArgumentException: Type 'Unsized' cannot be marshaled as an unmanaged structure; no meaningful size or offset can be computed.
        Action original = () => GC.KeepAlive(record);
        Delegate returned = Marshal.GetDelegateForFunctionPointer(Marshal.GetFunctionPointerForDelegate(original), typeof(ThreadStart));
        Console.WriteLine(ReferenceEquals(original, returned)); // expect: True
        try { throw new FormatException(); } catch { Console.Write($"{Marshal.GetExceptionCode():x} "); }
        Console.WriteLine(Marshal.GetExceptionCode()); // expect: e0434352 0
        Console.WriteLine(ComWrappers.TryGetComInstance(new object(), out _)); // expect: False

        bool[] flags = [false, false];
        Marshal.WriteInt32(flags, 4, 7);
        Console.WriteLine($"{flags[1]} {Marshal.ReadInt16(new[] { 'a', 'b' }, 0):x} {Marshal.ReadByte(new[,] { { 1, 2 } }, 4)}"); // expect: True 6261 2
    }

    static void Main()
    {
        Searching();
        Marshalling();
    }
}

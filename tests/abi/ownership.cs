// What a stub allocates is freed, however the call ends. The other side is forms.c.in.
using System;
using System.Runtime.InteropServices;

struct Named { public string Name; }

struct Doomed
{
    public string Name;
    [MarshalAs(UnmanagedType.Currency)] public decimal TooLarge;
}

class Handle : SafeHandle
{
    public static IntPtr Released;
    public static Handle Latest;
    public Handle() : base(IntPtr.Zero, true) { Latest = this; }
    public override bool IsInvalid => handle == IntPtr.Zero;
    protected override bool ReleaseHandle() { Released = handle; return true; }
}

class Failing : ICustomMarshaler
{
    public static int Instances;
    string step;
    public static ICustomMarshaler GetInstance(string cookie) { Instances++; return new Failing { step = cookie }; }
    void FailAt(string here) { if (here == step) throw new FormatException(); }
    public IntPtr MarshalManagedToNative(object managed) { FailAt("to"); return (IntPtr)1; }
    public object MarshalNativeToManaged(IntPtr native) { FailAt("from"); return null; }
    public void CleanUpNativeData(IntPtr native) { Program.fail_with(99); FailAt("free"); }
    public void CleanUpManagedData(object managed) { }
    public int GetNativeDataSize() => -1;
}

static class Program
{
    const UnmanagedType Custom = UnmanagedType.CustomMarshaler;

    [DllImport("forms")] static extern IntPtr allocated_bytes();
    [DllImport("forms", SetLastError = true)] public static extern int fail_with(int error);
    [DllImport("forms", SetLastError = true)]
    static extern int fail_with(int error, [MarshalAs(Custom, MarshalType = "Failing")] object last);
    [DllImport("forms")] static extern void identity(ref Named named, string[] texts, ref string text, Handle handle);
    [DllImport("forms")] static extern void identity(ref Doomed doomed);
    [DllImport("forms")]
    static extern void identity([MarshalAs(Custom, MarshalType = "Failing", MarshalCookie = "free")] object first, Named named);
    [DllImport("forms")]
    static extern void identity(Named named, [MarshalAs(Custom, MarshalType = "Failing", MarshalCookie = "to")] object last);
    [DllImport("forms")] [return: MarshalAs(Custom, MarshalType = "Failing", MarshalCookie = "from")]
    static extern object give_word(out Handle handle, IntPtr word);
    [DllImport("forms", PreserveSig = false)] static extern void fail_with(int status, ref string text);
    [DllImport("forms")] static extern string duplicate(string text, int count);

    static void Check(string name, Action action)
    {
        const int Rounds = 20;
        string ending = "returns";
        long before = 0;
        for (int round = -1; round < Rounds; round++) {
            try { action(); } catch (Exception e) { ending = e.GetType().Name; }
            before = round < 0 ? (long)allocated_bytes() : before;
        }
        bool leaks = (long)allocated_bytes() - before > Rounds / 2 * Text.Length;
        Console.WriteLine("{0}: {1}{2}", name, ending, leaks ? ", and leaks" : "");
    }

    static readonly string Text = new string('x', 50000);

    static void Main()
    {
        var named = new Named { Name = Text };
        var doomed = new Doomed { Name = Text, TooLarge = decimal.MaxValue };
        string text = Text;
        IntPtr memory = Marshal.AllocHGlobal(Marshal.SizeOf(doomed));

        Check("a call", () => identity(ref named, new[] { Text }, ref text, new Handle())); // expect: a call: returns
        Check("a result", () => duplicate(Text, Text.Length + 1)); // expect: a result: returns
        Check("a later argument", () => identity(ref named, new[] { Text }, ref text, null));
        // expect: a later argument: ArgumentNullException
        Check("a later field", () => identity(ref doomed)); // expect: a later field: OverflowException
        Check("a marshaler", () => identity(named, "")); // expect: a marshaler: FormatException
        Check("a clean-up", () => identity("", named)); // expect: a clean-up: FormatException
        Check("a status", () => fail_with(unchecked((int)0x80070057), ref text)); // expect: a status: ArgumentException
        Check("StructureToPtr", () => Marshal.StructureToPtr(doomed, memory, false));
        // expect: StructureToPtr: OverflowException
        Check("over an old one", () => Marshal.StructureToPtr(named, memory, true)); // expect: over an old one: returns
        Console.WriteLine(Failing.Instances); // expect: 2

        try { give_word(out Handle lost, (IntPtr)7); } catch (FormatException) { Handle.Latest.Dispose(); }
        Console.WriteLine(Handle.Released); // expect: 7
        fail_with(13, "");
        Console.WriteLine(Marshal.GetLastWin32Error()); // expect: 13
    }
}

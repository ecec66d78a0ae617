// P/Invoke: each kind of argument that is converted, and what is said when something is missing.
using System;
using System.Runtime.InteropServices;
using System.Text;

struct Quotient { public int Whole, Remainder; }

struct Entry
{
    public bool IsOpen;
    [MarshalAs(UnmanagedType.ByValTStr, SizeConst = 4)] public string Name;
}

class Memory : SafeHandle
{
    Memory() : base(IntPtr.Zero, true) { }
    public override bool IsInvalid => handle == IntPtr.Zero;
    protected override bool ReleaseHandle() { Console.WriteLine("released"); return true; }
}

static class Program
{
    delegate int Comparer(ref int a, ref int b);

    [DllImport("libc")] static extern IntPtr strlen(string text);
    [DllImport("libc")] static extern IntPtr strlen(Memory text);
    [DllImport("libc")] static extern string strdup(string text);
    [DllImport("libc", EntryPoint = "strdup")] static extern Memory Keep(string text);
    [DllImport("libc")] static extern IntPtr strcat(StringBuilder to, string from);
    [DllImport("libc")] static extern bool isalpha(int c);
    [DllImport("libc", CharSet = CharSet.Unicode)] static extern IntPtr memcpy(byte[] to, string from, IntPtr size);
    [DllImport("libc")] static extern IntPtr memcpy(out Quotient to, int[] from, IntPtr size);
    [DllImport("libc")] static extern void qsort(int[] items, IntPtr count, IntPtr size, Comparer compare);
    [DllImport("libc", SetLastError = true)] static extern int chdir(string path);
    [DllImport("libm.so.6")] static extern double frexp(double x, out int exponent);
    [DllImport("libc")] static extern IntPtr memcpy(out Entry to, ref Entry from, IntPtr size);
    [DllImport("libc")] static extern IntPtr memcpy(out bool to, ref int from, IntPtr size);
    [DllImport("libc", CharSet = CharSet.Unicode)] static extern IntPtr memcpy(StringBuilder to, string from, IntPtr size);
    [DllImport("libc")] static extern int posix_memalign(out Memory block, IntPtr alignment, IntPtr size);
    [DllImport("libc")] static extern int asprintf(out string text, string format, __arglist);
    [DllImport("libc")] static extern void no_such_function();
    [DllImport("/no/such")] static extern void anything();
    [DllImport("MonoPosixHelper")] static extern void Mono_Posix_Stdlib_BUFSIZ();
    [DllImport("libc")] static extern int abs(object item);

    static void Report(Action call)
    {
        try {
            call();
        } catch (Exception e) {
            Console.WriteLine(e.GetType().Name + ": " + e.Message);
        }
    }

    static void Main()
    {
        Console.WriteLine(strlen("né€😀") + " " + (strdup("né€😀") == "né€😀")); // expect: 10 True
        var builder = new StringBuilder("con", 20);
        strcat(builder, "joined");
        Console.WriteLine(builder);                                  // expect: conjoined
        Console.WriteLine((isalpha('a') == true) + " " + isalpha('1')); // expect: True False

        var bytes = new byte[4];
        memcpy(bytes, "AB", (IntPtr)4);
        memcpy(out Quotient quotient, new[] { 3, 1 }, (IntPtr)8);
        Console.WriteLine(BitConverter.ToString(bytes) + " " + quotient.Remainder); // expect: 41-00-42-00 1
        Console.WriteLine(frexp(48, out int exponent) + " " + exponent);            // expect: 0.75 6
        Console.WriteLine(chdir("/no/such/folder") + " " + Marshal.GetLastWin32Error()); // expect: -1 2

        int[] items = { 3, 1, 2 };
        qsort(items, (IntPtr)3, (IntPtr)4, (ref int a, ref int b) => { GC.Collect(); return a - b; });
        Console.WriteLine(string.Join(",", items)); // expect: 1,2,3
        using (Memory memory = Keep("four"))
            Console.WriteLine(strlen(memory)); // expect: 4
        // expect: released

        var entry = new Entry { IsOpen = true, Name = "abc" };
        int wide = 256;
        memcpy(out Entry copy, ref entry, (IntPtr)8);
        memcpy(out bool isSet, ref wide, (IntPtr)4);
        memcpy(builder, "CON", (IntPtr)6);
        Console.WriteLine(copy.IsOpen + " " + copy.Name + " " + isSet + " " + builder); // expect: True abc True CONjoined
        posix_memalign(out Memory block, (IntPtr)64, (IntPtr)1);
        Console.WriteLine((long)block.DangerousGetHandle() % 64 + " " + block.IsInvalid); // expect: 0 False
        block.Dispose(); // expect: released
        asprintf(out string text, "%d %.2f %s %lld %.1f", __arglist((sbyte)-7, 1.25f, "text", 1L << 40, 10.0));
        Console.WriteLine(text); // expect: -7 1.25 text 1099511627776 10.0

        Report(no_such_function); // expect: EntryPointNotFoundException: the native library 'libc' has no function no_such_function or no_such_functionA
        Report(anything); // expect: DllNotFoundException: cannot load the native library '/no/such' for Program::anything; tried /no/such, /no/libsuch.so, /no/such.so, /no/libsuch
        Report(Mono_Posix_Stdlib_BUFSIZ); // expect: PlatformNotSupportedException: ilk does not implement Mono_Posix_Stdlib_BUFSIZ, of the native library 'MonoPosixHelper'
        Report(() => abs(1)); // expect: MarshalDirectiveException: ilk cannot marshal a System.Object as the parameter 'item' of Program::abs
    }
}

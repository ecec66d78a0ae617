// Values that need converting, callbacks, and exceptions that cross C. The other side is native.c.in.
using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

struct Tagged { public bool IsSet; public float Weight; public string Name; }

struct Record
{
    [MarshalAs(UnmanagedType.ByValTStr, SizeConst = 6)] public string Code;
    [MarshalAs(UnmanagedType.ByValArray, SizeConst = 3)] public short[] Counts;
    public double Total;
}

unsafe struct Large { public fixed byte Bytes[30001]; }

struct Unfit { public object Anything; }

static class Program
{
    delegate Tagged TaggedFunction(Tagged t);
    delegate void ReferenceAction(ref Tagged t);
    delegate void ArrayAction([In, Out, MarshalAs(UnmanagedType.LPArray, SizeParamIndex = 1)] int[] items, int count);
    delegate string TextFunction([MarshalAs(UnmanagedType.LPWStr)] string text);
    [UnmanagedFunctionPointer(CallingConvention.StdCall)] delegate float Step(float value, long big);
    [UnmanagedFunctionPointer(CallingConvention.Cdecl, CharSet = CharSet.Ansi, SetLastError = true)]
    delegate int Function(int value);

    [DllImport("native")] static extern Tagged flip(Tagged t);
    [DllImport("native")] static extern Record tally(int extra, Record r);
    [DllImport("native")] static extern void flip_all([In, Out] Tagged[] items, int count);
    [DllImport("native")] static extern int count_true(bool[] flags, int count);
    [DllImport("native")] static extern double sum_promoted(int count, __arglist);
    [DllImport("native")] static extern double with_tagged(TaggedFunction f);
    [DllImport("native")] static extern int with_reference(ReferenceAction f);
    [DllImport("native")] static extern int with_array(ArrayAction f);
    [DllImport("native")] static extern int with_text(TextFunction f);
    [DllImport("native")] static extern float repeat(Step f, int count);
    [DllImport("native")] static extern int twice(Function f);
    [DllImport("native")] static extern int on_thread(Function f);
    [DllImport("native")] static extern Function failing_function();
    [DllImport("native")] static extern IntPtr identity(HandleRef handle);
    [DllImport("native", EntryPoint = "identity")] static extern void Refused(int fine, Unfit culprit);
    [DllImport("native")] static extern Large swap_ends(Large l);
    [DllImport("native", CharSet = CharSet.Unicode)] static extern int first_unit(string text);
    [DllImport("native")] static extern void absent();
    [DllImport("nowhere")] static extern void lost();

    static unsafe void Values()
    {
        Tagged t = flip(new Tagged { Weight = 1.25f, Name = "abc" });
        Console.WriteLine("{0} {1} {2}", t.IsSet, t.Weight, t.Name); // expect: True 2.5 yes
        Record r = tally(100, new Record { Code = "abc", Counts = new short[] { 1, 2, 3 }, Total = 0.5 });
        Console.WriteLine("{0} {1} {2}", r.Code, r.Counts[2], r.Total); // expect: Zbc 3 106.5
        var all = new[] { t, new Tagged { Name = "second" } };
        flip_all(all, 2);
        Console.WriteLine("{0} {1} {2}", all[0].IsSet, all[1].IsSet, all[1].Name); // expect: False True second
        Console.WriteLine(count_true(new[] { true, false, true, true }, 4)); // expect: 3
        Console.WriteLine(sum_promoted(2, __arglist(0.5f, (sbyte)-3, 0.25f, (ushort)65535))); // expect: 65532.75
        Console.WriteLine(identity(new HandleRef(all, (IntPtr)77))); // expect: 77
        Console.WriteLine("{0} {1}", failing_function()(13), Marshal.GetLastWin32Error()); // expect: -1 13
        Console.WriteLine(first_unit("\u20AC")); // expect: 8364
        var large = new Large();
        large.Bytes[30000] = 9;
        large = swap_ends(large);
        Console.WriteLine("{0} {1}", large.Bytes[0], large.Bytes[30000]); // expect: 9 0
    }

    static void Callbacks()
    {
        Console.WriteLine(with_tagged(t => { t.Name += "!"; t.Weight *= 3; return t; })); // expect: 12.5
        Console.WriteLine(with_reference((ref Tagged t) => { t.IsSet = true; t.Weight += 9; })); // expect: 11
        Console.WriteLine(with_array((items, count) => items[2] += 10 * items.Length)); // expect: 36
        Console.WriteLine(with_text(text => text + text)); // expect: 6
        Console.WriteLine(repeat((value, big) => value + (big >> 39), 50)); // expect: 100
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Fail(int value) { throw new InvalidOperationException("at " + value); }

    static int Recover(int value)
    {
        try { return twice(Fail); } catch (InvalidOperationException) { return value + 1; }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void ForeignFrames()
    {
        // The first callback makes a call of its own, which the walk from the second must not mistake for this one.
        Console.WriteLine(twice(n => twice(m => m) + (new StackTrace().ToString().Contains("ForeignFrames ()") ? 10 : 0)));
        // expect: 26
        try {
            twice(n => { try { return n == 2 ? twice(Fail) : Recover(n); } finally { Console.WriteLine("left " + n); } });
        } catch (InvalidOperationException e) when (e.Message == "at 1") {
            Console.WriteLine("caught");
        }
        // expect: left 1
        // expect: left 2
        // expect: caught
        Console.WriteLine(on_thread(Recover)); // expect: 21
    }

    struct Switches
    {
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 3, ArraySubType = UnmanagedType.I1)] public bool[] Flags;
        public byte Last;
    }

    [DllImport("native")] static extern int digits_of_bytes(ref Switches bytes);
    [DllImport("native")] static extern int digits_of_bytes([MarshalAs(UnmanagedType.LPStruct)] Guid bytes);
    [DllImport("native", EntryPoint = "identity")] static extern void TakesComArray([MarshalAs(UnmanagedType.SafeArray)] int[] items);

    static unsafe void Clauses()
    {
        byte two = 2;
        var switches = new Switches { Flags = new[] { true, false, *(bool*)&two }, Last = 7 };
        Console.WriteLine("{0} {1}", Marshal.SizeOf(switches), digits_of_bytes(ref switches)); // expect: 4 1017
        Console.WriteLine(digits_of_bytes(new Guid(0x01020304, 0, 0, new byte[8]))); // expect: 4321
        Refuse(() => TakesComArray(null), "UnmanagedType.SafeArray"); // expect: MarshalDirectiveException True
    }

    [DllImport("native", PreserveSig = false)] static extern double halve(int number);
    [DllImport("native", PreserveSig = false)] static extern string name_day();
    [DllImport("native", PreserveSig = false)] static extern void pass_status(int status);

    static void Statuses()
    {
        pass_status(0);
        Console.WriteLine("{0} {1}", halve(9) * 2, name_day()); // expect: 9 Monday
        Refuse(() => halve(-1), ""); // expect: ArgumentException True
        Refuse(() => pass_status(unchecked((int)0x80004001)), ""); // expect: NotImplementedException True
    }

    static void Refuse(Action call, string telling)
    {
        try { call(); } catch (Exception e) { Console.WriteLine("{0} {1}", e.GetType().Name, e.Message.Contains(telling)); }
    }

    static void Main(string[] arguments)
    {
        if (arguments.Length > 0)
            on_thread(Fail);
        Values();
        Callbacks();
        ForeignFrames();
        Clauses();
        Statuses();
        Refuse(() => Refused(1, new Unfit()), "Unfit as the parameter 'culprit'"); // expect: MarshalDirectiveException True
        Refuse(absent, "no function absent or absentA"); // expect: EntryPointNotFoundException True
        Refuse(lost, "libnowhere.so"); // expect: DllNotFoundException True
    }
}

// Each form that P/Invoke gives a value, in both directions of call. The other side is forms.c.in.
// Where Mono and .NET agree, so must ilk.
using System;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using static System.Runtime.InteropServices.UnmanagedType;

[StructLayout(LayoutKind.Sequential)] class Point { public int X = 1, Y = 2; public override string ToString() => X + "," + Y; }
[StructLayout(LayoutKind.Sequential)] class Point3 : Point { public int Z = 3; }
[StructLayout(LayoutKind.Sequential)] class Flagged { public bool Flag = true; public int Count = 2; public override string ToString() => Flag + "," + Count; }
struct Flag { public bool IsSet; }
struct Named { public string Name; }
struct Nesting { public int Before; public Point Inner; }
unsafe struct Buffered { public bool Flag; public fixed byte Bytes[4]; }
unsafe struct AnsiBuffer { public fixed char Letters[4]; }
[StructLayout(LayoutKind.Sequential, CharSet = CharSet.Unicode)] unsafe struct WideBuffer { public fixed char Letters[4]; }
unsafe struct BoolBuffer { public fixed bool Flags[4]; }
[StructLayout(LayoutKind.Sequential, Size = 4)] struct Opaque { }
[StructLayout(LayoutKind.Sequential, Size = 8)] struct Padded { public byte First; public short Second; }
[StructLayout(LayoutKind.Sequential, Size = 8)] struct PaddedFlag { public bool Flag; }
struct Bools { [MarshalAs(VariantBool)] public bool Variant; [MarshalAs(U1)] public bool Byte; public bool Int; }
struct InlineText { [MarshalAs(ByValTStr, SizeConst = 4)] public string Text; }
struct InlineLetters { [MarshalAs(ByValArray, SizeConst = 4)] public char[] Letters; }
struct InlineFlags { [MarshalAs(ByValArray, SizeConst = 2)] public bool[] Flags; }
struct InlineNumbers { [MarshalAs(ByValArray, SizeConst = 2)] public int[] Numbers; }
struct InlineNames { [MarshalAs(ByValArray, SizeConst = 2)] public string[] Names; }
struct CountedText { [MarshalAs(BStr)] public string Text; }
struct PlatformText { [MarshalAs(LPTStr)] public string Text; }
[StructLayout(LayoutKind.Sequential, CharSet = CharSet.Auto)] struct AutoText { public string Text; }
struct Holder { public Safe Handle; }
struct CriticalHolder { public Critical Handle; }
struct Calling { public Delegate Function; }
struct Dated { public DateTime When; }
struct Priced { public byte Before; public decimal Amount; }
struct Paid { [MarshalAs(Currency)] public decimal Amount; }
struct Pair<T> { public T First, Second; }
enum Small : byte { One = 1, Two }

class Safe : SafeHandle
{
    public static int Releases;
    public Safe() : base(IntPtr.Zero, true) { }
    public Safe(int value) : this() { handle = (IntPtr)value; }
    public override bool IsInvalid => handle == IntPtr.Zero;
    protected override bool ReleaseHandle() { Releases++; return true; }
    public override string ToString() => handle.ToString();
}

class Critical : CriticalHandle
{
    public Critical() : base(IntPtr.Zero) { }
    public Critical(int value) : this() { handle = (IntPtr)value; }
    public override bool IsInvalid => false;
    protected override bool ReleaseHandle() => true;
    public override string ToString() => handle.ToString();
}

class Logger : ICustomMarshaler
{
    public static string Log;
    public static ICustomMarshaler GetInstance(string cookie) => new Logger();
    public IntPtr MarshalManagedToNative(object managed) { Log += $"to({managed}) "; return (IntPtr)int.Parse((string)managed ?? "0"); }
    public object MarshalNativeToManaged(IntPtr native) { Log += $"from({native}) "; return native.ToString(); }
    public void CleanUpNativeData(IntPtr native) => Log += $"free({native}) ";
    public void CleanUpManagedData(object managed) => Log += $"drop({managed}) ";
    public int GetNativeDataSize() => -1;
}

static unsafe class Program
{
    const string C = "forms";

    [DllImport(C)] static extern string hex(void* bytes, int count);
    [DllImport(C)] static extern void* duplicate(byte[] bytes, int count);
    [DllImport(C)] static extern IntPtr call(Delegate function, void* first, void* second);

    static byte[] Bytes(string digits) => Enumerable.Range(0, digits.Length / 2).Select(i => Convert.ToByte(digits.Substring(2 * i, 2), 16)).ToArray();
    static void* Native(string digits) => duplicate(Bytes(digits), digits.Length / 2);
    static void** Cell(void* pointer) { var cell = (void**)Marshal.AllocHGlobal(8); *cell = pointer; return cell; }
    static string List<T>(T[] items) => items == null ? "null" : string.Join(",", items);
    static IntPtr Call<T>(T function, void* first, void* second = null) => call((Delegate)(object)function, first, second);
    static T Read<T>(string digits) => Marshal.PtrToStructure<T>((IntPtr)Native(digits));

    static string Written<T>(T value)
    {
        void* memory = Native(new string('e', 2 * Marshal.SizeOf(value)));
        Marshal.StructureToPtr(value, (IntPtr)memory, false);
        return hex(memory, Marshal.SizeOf(value));
    }

    static void Show(string name, Func<object> action)
    {
        Logger.Log = "";
        object result;
        try { result = action(); } catch (Exception e) { result = e.GetType().Name; }
        Console.WriteLine($"{name}: {result ?? "null"} {Logger.Log}".TrimEnd());
    }

    [DllImport(C, EntryPoint = "identity")] static extern short VariantIn([MarshalAs(VariantBool)] bool flag);
    [DllImport(C, EntryPoint = "identity")] [return: MarshalAs(VariantBool)] static extern bool VariantResult(int word);
    [DllImport(C, EntryPoint = "identity")] static extern int LetterIn(char letter);
    [DllImport(C, EntryPoint = "identity")] static extern char LetterResult(int word);
    [DllImport(C, EntryPoint = "identity")] static extern int Misdeclared([MarshalAs(LPStr)] int word);
    [DllImport(C)] static extern string hex([MarshalAs(VariantBool)] ref bool flag, int count);
    [DllImport(C)] static extern string hex(ref char letter, int count);
    [DllImport(C)] static extern void fill(ref char letter, byte[] bytes, int count);
    [DllImport(C, EntryPoint = "fill")] static extern void FillIn([In] ref bool flag, byte[] bytes, int count);
    [DllImport(C, EntryPoint = "fill")] static extern void FillIn([In] ref int number, byte[] bytes, int count);
    [DllImport(C, EntryPoint = "same_double")] static extern double DateIn(DateTime when);
    [DllImport(C, EntryPoint = "same_double")] static extern DateTime DateResult(double days);
    [DllImport(C)] static extern decimal same_sixteen(decimal amount);
    [DllImport(C)] static extern string hex(ref decimal amount, int count);
    [DllImport(C, EntryPoint = "hex")]
    static extern string HexCurrency([MarshalAs(Currency)] ref decimal amount, int count);
    [DllImport(C, EntryPoint = "hex")] static extern string HexPointed([MarshalAs(LPStruct)] Guid id, int count);
    [DllImport(C)] static extern string hex_behind([MarshalAs(LPStruct)] ref Guid id, int index, int offset, int count);
    [DllImport(C, EntryPoint = "duplicate")] [return: MarshalAs(LPStruct)]
    static extern Guid GuidResult(byte[] bytes, int count);
    [DllImport(C)] static extern string hex(ref Pair<short> pair, int count);
    [DllImport(C, EntryPoint = "identity")] static extern IntPtr TypeHandleIn(RuntimeTypeHandle handle);

    static void Scalars()
    {
        Show("VariantBool", () => VariantIn(true) + " " + VariantResult(-1) + " " + VariantResult(0x10000));
        // expect: VariantBool: -1 True False
        Show("VariantBool of 1", () => VariantResult(1)); // expect: VariantBool of 1: True
        Show("ref VariantBool", () => { bool flag = true; return hex(ref flag, 2); }); // expect: ref VariantBool: ffff
        Show("char beyond ASCII",
            () => LetterIn('\u20ac').ToString("x") + " " + ((int)LetterResult(0xe9)).ToString("x"));
        // expect: char beyond ASCII: 20ac e9
        Show("a clause that does not fit", () => Misdeclared(3)); // expect: a clause that does not fit: 3
        Show("ref char", () => {
            char letter = 'a';
            string before = hex(ref letter, 1);
            fill(ref letter, Bytes("7a"), 1);
            return before + letter;
        }); // expect: ref char: 61z
        Show("[In] ref bool", () => { bool flag = false; FillIn(ref flag, Bytes("01"), 1); return flag; });
        // expect: [In] ref bool: False
        Show("[In] ref int", () => { int number = 0; FillIn(ref number, Bytes("01"), 1); return number; });
        // expect: [In] ref int: 1
        Show("DateTime", () => DateIn(new DateTime(1900, 1, 1, 12, 0, 0)) + " " + DateResult(3.25).ToString("s"));
        // expect: DateTime: 2.5 1900-01-02T06:00:00
        Show("decimal", () => { decimal amount = -1.5m; return same_sixteen(amount) + " " + hex(ref amount, 16); });
        // expect: decimal: -1.5 00000180000000000f00000000000000
        Show("Currency", () => { decimal amount = 1.5m; return HexCurrency(ref amount, 8); });
        // expect: Currency: 983a000000000000
        Show("LPStruct", () => HexPointed(new Guid(7, 0, 0, new byte[8]), 4)); // expect: LPStruct: 07000000
        Show("ref LPStruct", () => { var id = new Guid(7, 0, 0, new byte[8]); return hex_behind(ref id, 0, 0, 4); });
        // expect: ref LPStruct: 07000000
        Show("LPStruct result", () => GuidResult(Bytes("07000000000000000000000000000001"), 16));
        // expect: LPStruct result: 00000007-0000-0000-0000-000000000001
        Show("generic struct", () => {
            var pair = new Pair<short> { First = 1, Second = 2 };
            return hex(ref pair, 4);
        }); // expect: generic struct: 01000200
        Show("RuntimeTypeHandle", () => TypeHandleIn(typeof(int).TypeHandle) == typeof(int).TypeHandle.Value);
        // expect: RuntimeTypeHandle: True
    }

    [DllImport(C, EntryPoint = "hex")] static extern string HexPlatform([MarshalAs(LPTStr)] string text, int count);
    [DllImport(C, EntryPoint = "hex", CharSet = CharSet.Auto)] static extern string HexAuto(string text, int count);
    [DllImport(C, EntryPoint = "hex")] static extern string HexUtf8([MarshalAs(LPUTF8Str)] string text, int count);
    [DllImport(C, EntryPoint = "hex_at")]
    static extern string HexBStr([MarshalAs(BStr)] string text, int offset, int count);
    [DllImport(C, EntryPoint = "hex_at")]
    static extern string HexAnsiBStr([MarshalAs(AnsiBStr)] string text, int offset, int count);
    [DllImport(C, EntryPoint = "hex_at")]
    static extern string HexTBStr([MarshalAs(TBStr)] string text, int offset, int count);
    [DllImport(C, EntryPoint = "identity")] [return: MarshalAs(BStr)] static extern string BStrResult(IntPtr text);
    [DllImport(C, EntryPoint = "set_word")] static extern void GiveBStr([MarshalAs(BStr)] out string text, IntPtr word);
    [DllImport(C, EntryPoint = "duplicate")] [return: MarshalAs(LPWStr)]
    static extern string WideResult(byte[] bytes, int count);
    [DllImport(C, EntryPoint = "duplicate")] static extern string TextResult(byte[] bytes, int count);
    [DllImport(C)] static extern void replace(ref string text, byte[] bytes, int count);
    [DllImport(C, EntryPoint = "replace", CharSet = CharSet.Unicode)]
    static extern void ReplaceWide(ref string text, byte[] bytes, int count);
    [DllImport(C, EntryPoint = "replace")] static extern void ReplaceIn([In] ref string text, byte[] bytes, int count);
    [DllImport(C, EntryPoint = "fill")]
    static extern void FillByRef([MarshalAs(VBByRefStr)] ref string text, byte[] bytes, int count);
    [DllImport(C, EntryPoint = "fill")] static extern void FillText([In, Out] string text, byte[] bytes, int count);
    [DllImport(C)] static extern void fill(StringBuilder text, byte[] bytes, int count);
    [DllImport(C, EntryPoint = "fill")] static extern void FillIn([In] StringBuilder text, byte[] bytes, int count);
    [DllImport(C, EntryPoint = "hex")] static extern string HexOut([Out] StringBuilder text, int count);
    [DllImport(C, EntryPoint = "hex")]
    static extern string HexPlatform([MarshalAs(LPTStr)] StringBuilder text, int count);
    [DllImport(C)] static extern void replace(ref StringBuilder text, byte[] bytes, int count);
    [DllImport(C)] static extern void give(out StringBuilder text, byte[] bytes, int count);
    [DllImport(C, EntryPoint = "duplicate")] static extern StringBuilder BuilderResult(byte[] bytes, int count);

    static void Strings()
    {
        Show("LPTStr", () => HexPlatform("ab", 3) + " " + HexPlatform(new StringBuilder("ab"), 3));
        // expect: LPTStr: 616200 616200
        Show("CharSet.Auto", () => HexAuto("ab", 3)); // expect: CharSet.Auto: 616200
        Show("LPUTF8Str", () => HexUtf8("\u00e9", 3)); // expect: LPUTF8Str: c3a900
        Show("a lone surrogate", () => HexUtf8("\ud800", 3)); // expect: a lone surrogate: efbfbd
        Show("ill-formed UTF-8", () => List(TextResult(Bytes("61ff6200"), 4)?.Select(c => (int)c).ToArray()));
        // expect: ill-formed UTF-8: 97,65533,98
        Show("BStr", () => HexBStr("a\0b", -4, 12)); // expect: BStr: 060000006100000062000000
        Show("AnsiBStr", () => HexAnsiBStr("ab", 0, 3)); // expect: AnsiBStr: 616200
        Show("AnsiBStr's length", () => HexAnsiBStr("ab", -4, 4)); // expect: AnsiBStr's length: 02000000
        Show("TBStr", () => HexTBStr("ab", 0, 3)); // expect: TBStr: 610062
        Show("BStr result", () => BStrResult(Marshal.StringToBSTR("a\0b")).Length); // expect: BStr result: 3
        Show("out BStr", () => { GiveBStr(out string text, Marshal.StringToBSTR("abc")); return text; });
        // expect: out BStr: abc
        Show("UTF-16 result", () => WideResult(Bytes("610062000000"), 6)); // expect: UTF-16 result: ab
        Show("ref string", () => { string text = "old"; replace(ref text, Bytes("6100"), 2); return text; });
        // expect: ref string: a
        Show("ref UTF-16", () => { string text = "old"; ReplaceWide(ref text, Bytes("61000000"), 4); return text; });
        // expect: ref UTF-16: a
        Show("[In] ref string", () => { string text = "old"; ReplaceIn(ref text, Bytes("6100"), 2); return text; });
        // expect: [In] ref string: old
        Show("VBByRefStr", () => { string text = "old"; FillByRef(ref text, Bytes("61"), 1); return text; });
        // expect: VBByRefStr: ald
        Show("[In, Out] string", () => { string text = "old"; FillText(text, Bytes("61"), 1); return text; });
        // expect: [In, Out] string: old
        Show("StringBuilder", () => { var text = new StringBuilder("old"); fill(text, Bytes("61"), 1); return text; });
        // expect: StringBuilder: ald
        Show("[In] StringBuilder", () => {
            var text = new StringBuilder("old");
            FillIn(text, Bytes("61"), 1);
            return text;
        }); // expect: [In] StringBuilder: old
        Show("[Out] StringBuilder", () => HexOut(new StringBuilder("old"), 1)); // expect: [Out] StringBuilder: 6f
        Show("ref StringBuilder", () => {
            StringBuilder first = new StringBuilder("old"), text = first;
            replace(ref text, Bytes("6100"), 2);
            return first + " " + text;
        }); // expect: ref StringBuilder: old a
        Show("out StringBuilder", () => { give(out StringBuilder text, Bytes("6100"), 2); return text; });
        // expect: out StringBuilder: a
        Show("StringBuilder result", () => BuilderResult(Bytes("6100"), 2)); // expect: StringBuilder result: a
    }

    [DllImport(C)] static extern string hex(char[] letters, int count);
    [DllImport(C)] static extern string hex(bool[] flags, int count);
    [DllImport(C, EntryPoint = "hex")]
    static extern string HexBytes([MarshalAs(LPArray, ArraySubType = U1)] bool[] flags, int count);
    [DllImport(C, EntryPoint = "hex")]
    static extern string HexVariants([MarshalAs(LPArray, ArraySubType = VariantBool)] bool[] flags, int count);
    [DllImport(C)] static extern string hex(Small[] items, int count);
    [DllImport(C)] static extern string hex(int[,] grid, int count);
    [DllImport(C)] static extern string hex(Flag[,] grid, int count);
    [DllImport(C)] static extern string hex(Point[] points, int count);
    [DllImport(C)] static extern string hex(int[][] rows, int count);
    [DllImport(C)] static extern string hex(Safe[] handles, int count);
    [DllImport(C)] static extern void fill(char[] letters, byte[] bytes, int count);
    [DllImport(C)] static extern void fill(bool[] flags, byte[] bytes, int count);
    [DllImport(C)] static extern void fill(Flag[] flags, byte[] bytes, int count);
    [DllImport(C)] static extern void fill(Padded[] items, byte[] bytes, int count);
    [DllImport(C, EntryPoint = "fill", CharSet = CharSet.Unicode)]
    static extern void FillWide(char[] letters, byte[] bytes, int count);
    [DllImport(C, EntryPoint = "fill")] static extern void FillBoth([In, Out] char[] letters, byte[] bytes, int count);
    [DllImport(C, EntryPoint = "fill")] static extern void FillBoth([In, Out] Flag[] flags, byte[] bytes, int count);
    [DllImport(C)] static extern string hex_behind(string[] texts, int index, int offset, int count);
    [DllImport(C, EntryPoint = "hex_behind")]
    static extern string HexBStrs([MarshalAs(LPArray, ArraySubType = BStr)] string[] texts, int index, int offset, int count);
    [DllImport(C, EntryPoint = "hex_behind")]
    static extern string HexWides([MarshalAs(LPArray, ArraySubType = LPWStr)] string[] texts, int index, int offset, int count);
    [DllImport(C)] static extern string hex_behind(StringBuilder[] texts, int index, int offset, int count);
    [DllImport(C)] static extern string hex_behind(ref int[] numbers, int index, int offset, int count);
    [DllImport(C)] static extern void replace([In, Out] string[] texts, byte[] bytes, int count);
    [DllImport(C)] static extern void give([Out] string[] texts, byte[] bytes, int count);
    [DllImport(C)]
    static extern void give([MarshalAs(LPArray, SizeConst = 2)] out short[] numbers, byte[] bytes, int count);
    [DllImport(C)]
    static extern void give([MarshalAs(LPArray, SizeParamIndex = 2)] out byte[] numbers, byte[] bytes, int count);
    [DllImport(C)] static extern void give(out int[] numbers, byte[] bytes, int count);
    [DllImport(C)]
    static extern void replace([MarshalAs(LPArray, SizeParamIndex = 2)] ref byte[] numbers, byte[] bytes, int count);
    [DllImport(C)]
    static extern void give_counted([MarshalAs(LPArray, SizeParamIndex = 3)] out int[] numbers, byte[] bytes, int count, out int length);
    [DllImport(C)]
    static extern void give_counted([MarshalAs(LPArray, SizeParamIndex = 3)] out Flag[] flags, byte[] bytes, int count, out int length);
    [DllImport(C, EntryPoint = "duplicate")] [return: MarshalAs(LPArray, SizeParamIndex = 1)]
    static extern byte[] ArrayResult(byte[] bytes, int count);
    [DllImport(C)] static extern void fill([In, Out] ArrayWithOffset part, byte[] bytes, int count);

    static void Arrays()
    {
        Show("char[]", () => hex(new[] { 'a', 'b' }, 2)); // expect: char[]: 6162
        Show("char[] beyond ASCII", () => hex(new[] { '\u00e9', 'b' }, 2)); // expect: char[] beyond ASCII: e962
        Show("char[] is not copied back", () => {
            var letters = new[] { 'a', 'b' };
            fill(letters, Bytes("7a"), 1);
            return List(letters);
        }); // expect: char[] is not copied back: a,b
        Show("[In, Out] char[]", () => {
            var letters = new[] { 'a', 'b' };
            FillBoth(letters, Bytes("7a79"), 2);
            return List(letters);
        }); // expect: [In, Out] char[]: z,y
        Show("UTF-16 char[]", () => {
            var letters = new[] { 'a', 'b' };
            FillWide(letters, Bytes("7a"), 1);
            return List(letters);
        }); // expect: UTF-16 char[]: z,b
        Show("bool[]", () => hex(new[] { true, true, false, false, true, false, false, false }, 8));
        // expect: bool[]: 0100000001000000
        Show("bool[] is not copied back", () => {
            var flags = new bool[4];
            fill(flags, Bytes("01"), 1);
            return flags[0];
        }); // expect: bool[] is not copied back: False
        Show("bool[] as bytes", () => HexBytes(new[] { true, false, true }, 3)); // expect: bool[] as bytes: 010001
        Show("bool[] as VariantBool", () => HexVariants(new[] { true, false, false, false }, 4));
        // expect: bool[] as VariantBool: 01000000
        Show("an array of enums", () => hex(new[] { Small.One, Small.Two }, 2)); // expect: an array of enums: 0102
        Show("an empty array", () => hex(new Small[0], 0) + "|" + hex(new Flag[0, 0], 0) + "|" + hex((Small[])null, 0));
        // expect: an empty array: ||null
        Show("int[,]", () => hex(new[,] { { 1 }, { 2 } }, 8)); // expect: int[,]: 0100000002000000
        Show("structs in two dimensions", () => hex(new[,] { { new Flag() }, { new Flag { IsSet = true } } }, 8));
        // expect: structs in two dimensions: 0000000001000000
        Show("an array of classes", () => hex(new[] { new Point() }, 8));
        // expect: an array of classes: MarshalDirectiveException
        Show("an array of arrays", () => hex(new int[1][], 4)); // expect: an array of arrays: MarshalDirectiveException
        Show("an array of handles", () => hex(new[] { new Safe(1) }, 4));
        // expect: an array of handles: MarshalDirectiveException
        Show("converted structs", () => {
            var flags = new Flag[1];
            fill(flags, Bytes("01"), 1);
            return flags[0].IsSet;
        }); // expect: converted structs: False
        Show("blittable structs", () => {
            var items = new Padded[1];
            fill(items, Bytes("01"), 1);
            return items[0].First;
        }); // expect: blittable structs: 1
        Show("[In, Out] structs", () => {
            var flags = new Flag[1];
            FillBoth(flags, Bytes("01"), 1);
            return flags[0].IsSet;
        }); // expect: [In, Out] structs: True
        Show("string[]",
            () => hex_behind(new[] { "a", "bc" }, 1, 0, 3) + " " + hex_behind(new[] { "a", null }, 1, 0, 0));
        // expect: string[]: 626300 null
        Show("BStr[]", () => HexBStrs(new[] { "a" }, 0, -4, 8)); // expect: BStr[]: 0200000061000000
        Show("UTF-16 string[]", () => HexWides(new[] { "a" }, 0, 0, 4)); // expect: UTF-16 string[]: 61000000
        Show("StringBuilder[]", () => hex_behind(new[] { new StringBuilder("a") }, 0, 0, 2));
        // expect: StringBuilder[]: 6100
        Show("[In, Out] string[]", () => {
            var texts = new[] { "old", "kept" };
            replace(texts, Bytes("6100"), 2);
            return List(texts);
        }); // expect: [In, Out] string[]: a,kept
        Show("[Out] string[]", () => { var texts = new string[1]; give(texts, Bytes("6100"), 2); return List(texts); });
        // expect: [Out] string[]: a
        Show("ref int[]", () => {
            var numbers = new[] { 1, 2 };
            return hex_behind(ref numbers, 0, 0, 8) + " " + List(numbers);
        }); // expect: ref int[]: 0100000002000000 1,2
        Show("out with SizeConst", () => { give(out short[] numbers, Bytes("01000200"), 4); return List(numbers); });
        // expect: out with SizeConst: 1,2
        Show("out with SizeParamIndex", () => { give(out byte[] numbers, Bytes("010203"), 3); return List(numbers); });
        // expect: out with SizeParamIndex: 1,2,3
        Show("out with no size", () => {
            give(out int[] numbers, Bytes("0100000002000000"), 8);
            return List(numbers);
        }); // expect: out with no size: 1
        Show("ref with SizeParamIndex", () => {
            var numbers = new byte[1];
            replace(ref numbers, Bytes("010203"), 3);
            return List(numbers);
        }); // expect: ref with SizeParamIndex: 1,2,3
        Show("out with an out size", () => {
            give_counted(out int[] numbers, Bytes("0100000002000000"), 2, out _);
            return List(numbers);
        }); // expect: out with an out size: 1,2
        Show("out structs", () => {
            give_counted(out Flag[] flags, Bytes("0000000002000000"), 2, out _);
            return flags[1].IsSet;
        }); // expect: out structs: True
        Show("an array result", () => List(ArrayResult(Bytes("0102"), 2)));
        // expect: an array result: MarshalDirectiveException
        Show("ArrayWithOffset", () => {
            var bytes = new byte[3];
            fill(new ArrayWithOffset(bytes, 1), Bytes("07"), 1);
            return List(bytes);
        }); // expect: ArrayWithOffset: 0,7,0
    }

    [DllImport(C)] static extern string hex(Point point, int count);
    [DllImport(C)] static extern void fill(Point point, byte[] bytes, int count);
    [DllImport(C)] static extern void fill(Flagged flagged, byte[] bytes, int count);
    [DllImport(C, EntryPoint = "fill")] static extern void FillBoth([In, Out] Flagged flagged, byte[] bytes, int count);
    [DllImport(C, EntryPoint = "fill")] static extern void FillIn([In] ref Flag flag, byte[] bytes, int count);
    [DllImport(C)] static extern void replace(ref Flagged flagged, byte[] bytes, int count);
    [DllImport(C)] static extern string hex_behind(ref Point point, int index, int offset, int count);
    [DllImport(C)] static extern void give(out Point point, byte[] bytes, int count);
    [DllImport(C, EntryPoint = "duplicate")] static extern Flagged ClassResult(byte[] bytes, int count);
    [DllImport(C)] static extern void replace(ref Named named, byte[] bytes, int count);
    [DllImport(C)] static extern void fill(out Buffered buffered, byte[] bytes, int count);
    [DllImport(C, EntryPoint = "hex")] static extern string HexAny([MarshalAs(AsAny)] object anything, int count);
    [DllImport(C, EntryPoint = "fill")]
    static extern void FillAny([MarshalAs(AsAny)] object anything, byte[] bytes, int count);
    [DllImport(C, EntryPoint = "fill")]
    static extern void FillAnyBoth([In, Out, MarshalAs(AsAny)] object anything, byte[] bytes, int count);
    [DllImport(C, PreserveSig = false)] static extern Point give_with_status(byte[] bytes, int count);

    static void Objects()
    {
        Show("a class", () => hex(new Point(), 8) + " " + hex((Point)null, 0));
        // expect: a class: 0100000002000000 null
        Show("a subclass", () => hex(new Point3(), 12)); // expect: a subclass: 010000000200000003000000
        Show("a blittable class", () => { var point = new Point(); fill(point, Bytes("07"), 1); return point; });
        // expect: a blittable class: 7,2
        Show("a converted class", () => {
            var flagged = new Flagged();
            fill(flagged, Bytes("00"), 1);
            return flagged;
        }); // expect: a converted class: True,2
        Show("[In, Out] class", () => {
            var flagged = new Flagged();
            FillBoth(flagged, Bytes("00"), 1);
            return flagged;
        }); // expect: [In, Out] class: False,2
        Show("[In] ref struct", () => { var flag = new Flag(); FillIn(ref flag, Bytes("01"), 1); return flag.IsSet; });
        // expect: [In] ref struct: False
        Show("ref class", () => {
            Point first = new Point(), point = first;
            return hex_behind(ref point, 0, 0, 8) + " " + (point == first);
        }); // expect: ref class: 0100000002000000 False
        Show("ref class replaced", () => {
            Flagged first = new Flagged(), flagged = first;
            replace(ref flagged, Bytes("0000000007000000"), 8);
            return first + " " + flagged;
        }); // expect: ref class replaced: True,2 False,7
        Show("out class", () => { give(out Point point, Bytes("0500000007000000"), 8); return point; });
        // expect: out class: 5,7
        Show("a class result", () => ClassResult(Bytes("0000000007000000"), 8)); // expect: a class result: False,7
        Show("a field replaced", () => {
            var named = new Named { Name = "old" };
            replace(ref named, Bytes("6100"), 2);
            return named.Name;
        }); // expect: a field replaced: a
        Show("out fixed buffer", () => {
            fill(out Buffered buffered, Bytes("0100000001020304"), 8);
            return hex(buffered.Bytes, 4);
        }); // expect: out fixed buffer: 01020304
        Show("AsAny", () => HexAny("ab", 3) + " " + HexAny(new Flagged(), 8) + " " + HexAny(null, 0));
        // expect: AsAny: 616200 0100000002000000 null
        Show("AsAny struct", () => HexAny(new Flag { IsSet = true }, 4)); // expect: AsAny struct: 01000000
        Show("AsAny array", () => HexAny(new short[] { 1, 2 }, 4)); // expect: AsAny array: 01000200
        Show("AsAny number", () => HexAny(7, 4)); // expect: AsAny number: 07000000
        Show("AsAny StringBuilder", () => {
            var text = new StringBuilder("old");
            FillAnyBoth(text, Bytes("61"), 1);
            return text;
        }); // expect: AsAny StringBuilder: ald
        Show("AsAny by default", () => {
            var flagged = new Flagged();
            FillAny(flagged, Bytes("00"), 1);
            return flagged;
        }); // expect: AsAny by default: True,2
        Show("[In, Out] AsAny", () => {
            var flagged = new Flagged();
            FillAnyBoth(flagged, Bytes("00"), 1);
            return flagged;
        }); // expect: [In, Out] AsAny: False,2
        Show("AsAny of no layout", () => HexAny(new object(), 0)); // expect: AsAny of no layout: ArgumentException
        Show("a class after a status", () => give_with_status(Bytes("0500000007000000"), 8));
        // expect: a class after a status: 5,7
    }

    [DllImport(C)] static extern int identity(Critical handle);
    [DllImport(C, EntryPoint = "identity")] static extern int Both(Safe first, Safe second);
    [DllImport(C, EntryPoint = "identity")] static extern Safe SafeResult(IntPtr word);
    [DllImport(C, EntryPoint = "identity")] static extern SafeHandle AbstractResult(IntPtr word);
    [DllImport(C, EntryPoint = "identity")] static extern Critical CriticalResult(IntPtr word);
    [DllImport(C)] static extern void set_word(ref Safe handle, IntPtr word);
    [DllImport(C)] static extern void set_word(ref Critical handle, IntPtr word);
    [DllImport(C)] static extern void set_word(ref Holder holder, IntPtr word);
    [DllImport(C)] static extern string hex(ref Safe handle, int count);
    [DllImport(C)] static extern string hex(ref CriticalHolder holder, int count);
    [DllImport(C, EntryPoint = "call")] static extern IntPtr CallWith(Words function, Safe handle, void* second);

    static int ReleasesAfter(Action<Safe> use)
    {
        var handle = new Safe(1);
        try { use(handle); } catch (Exception e) { Logger.Log += e.GetType().Name; }
        GC.WaitForPendingFinalizers();
        Safe.Releases = 0;
        handle.Dispose();
        return Safe.Releases;
    }

    static void Handles()
    {
        Show("CriticalHandle", () => identity(new Critical(5)) + " " + CriticalResult((IntPtr)6));
        // expect: CriticalHandle: 5 6
        Show("a closed CriticalHandle", () => {
            var handle = new Critical(5);
            handle.Dispose();
            return identity(handle);
        }); // expect: a closed CriticalHandle: 5
        Show("ref CriticalHandle", () => {
            Critical first = new Critical(5), handle = first;
            set_word(ref handle, (IntPtr)6);
            return first + " " + handle;
        }); // expect: ref CriticalHandle: 5 6
        Show("SafeHandle result", () => SafeResult((IntPtr)6)); // expect: SafeHandle result: 6
        Show("an abstract result", () => AbstractResult((IntPtr)6));
        // expect: an abstract result: MarshalDirectiveException
        Show("ref SafeHandle", () => {
            Safe first = new Safe(5), handle = first;
            set_word(ref handle, (IntPtr)6);
            return first + " " + handle;
        }); // expect: ref SafeHandle: 5 6
        Show("ref SafeHandle untouched", () => {
            Safe first = new Safe(5), handle = first;
            return hex(ref handle, 4) + " " + (handle == first);
        }); // expect: ref SafeHandle untouched: 05000000 True
        Show("a null handle", () => ReleasesAfter(handle => Both(handle, null)));
        // expect: a null handle: 1 ArgumentNullException
        Show("a closed handle",
            () => ReleasesAfter(handle => { var closed = new Safe(2); closed.Dispose(); Both(handle, closed); }));
        // expect: a closed handle: 1 ObjectDisposedException
        Show("a handle in a field",
            () => ReleasesAfter(handle => { var holder = new Holder { Handle = handle }; set_word(ref holder, (IntPtr)1); }));
        // expect: a handle in a field: 1
        Show("a field that C changes",
            () => ReleasesAfter(handle => { var holder = new Holder { Handle = handle }; set_word(ref holder, (IntPtr)2); }));
        // expect: a field that C changes: 1 NotSupportedException
        Show("a null field", () => {
            var holder = new Holder();
            set_word(ref holder, IntPtr.Zero);
            return holder.Handle;
        }); // expect: a null field: ArgumentNullException
        Show("CriticalHandle in a field", () => {
            var holder = new CriticalHolder { Handle = new Critical(5) };
            return hex(ref holder, 4);
        }); // expect: CriticalHandle in a field: 05000000
        Show("a callback that throws",
            () => ReleasesAfter(handle => CallWith((first, second) => throw new FormatException(), handle, null)));
        // expect: a callback that throws: 1 FormatException
    }

    const string Logged = "Logger";
    [DllImport(C, EntryPoint = "identity")]
    static extern int CustomIn([MarshalAs(CustomMarshaler, MarshalType = Logged)] string text);
    [DllImport(C, EntryPoint = "identity")]
    static extern int CustomOut([Out, MarshalAs(CustomMarshaler, MarshalType = Logged)] object text);
    [DllImport(C, EntryPoint = "identity")]
    static extern int CustomBoth([In, Out, MarshalAs(CustomMarshaler, MarshalType = Logged)] object text);
    [DllImport(C, EntryPoint = "identity")] [return: MarshalAs(CustomMarshaler, MarshalType = Logged)]
    static extern string CustomResult(IntPtr word);
    [DllImport(C, EntryPoint = "set_word")]
    static extern void CustomRef([MarshalAs(CustomMarshaler, MarshalType = Logged)] ref string text, IntPtr word);
    [DllImport(C, EntryPoint = "set_word")]
    static extern void CustomInRef([In, MarshalAs(CustomMarshaler, MarshalType = Logged)] ref string text, IntPtr word);
    [DllImport(C, EntryPoint = "set_word")]
    static extern void CustomGive([MarshalAs(CustomMarshaler, MarshalType = Logged)] out string text, IntPtr word);
    [DllImport(C, EntryPoint = "identity")]
    static extern int CustomMissing([MarshalAs(CustomMarshaler, MarshalType = "Absent")] string text);
    [DllImport(C, EntryPoint = "identity")]
    static extern int CustomUnfit([MarshalAs(CustomMarshaler, MarshalType = "Point")] string text);
    [DllImport(C, EntryPoint = "identity")]
    static extern int CustomValue([MarshalAs(CustomMarshaler, MarshalType = Logged)] int number);
    [return: MarshalAs(CustomMarshaler, MarshalType = Logged)] delegate string CustomFunction([MarshalAs(CustomMarshaler, MarshalType = Logged)] string text);
    delegate void CustomRefAction([MarshalAs(CustomMarshaler, MarshalType = Logged)] ref string text);
    delegate void CustomOutAction([MarshalAs(CustomMarshaler, MarshalType = Logged)] out string text);

    static void CustomMarshalers()
    {
        Show("custom", () => CustomIn("5")); // expect: custom: 5 to(5) free(5)
        Show("custom null", () => CustomIn(null)); // expect: custom null: 0
        Show("custom [Out]", () => CustomOut("5")); // expect: custom [Out]: 0
        Show("custom [In, Out]", () => CustomBoth("5")); // expect: custom [In, Out]: 5 to(5) from(5) free(5)
        Show("custom result", () => CustomResult((IntPtr)6)); // expect: custom result: 6 from(6) free(6)
        Show("custom null result", () => CustomResult(IntPtr.Zero)); // expect: custom null result: null
        Show("custom ref", () => { string text = "5"; CustomRef(ref text, (IntPtr)6); return text; });
        // expect: custom ref: 6 to(5) from(6) free(6)
        Show("custom [In] ref", () => { string text = "5"; CustomInRef(ref text, (IntPtr)6); return text; });
        // expect: custom [In] ref: 5 to(5) free(6)
        Show("custom out", () => { CustomGive(out string text, (IntPtr)6); return text; });
        // expect: custom out: 6 from(6) free(6)
        Show("a missing marshaler", () => CustomMissing("5")); // expect: a missing marshaler: TypeLoadException
        Show("an unfit marshaler", () => CustomUnfit("5")); // expect: an unfit marshaler: ApplicationException
        Show("a marshaler for a value", () => CustomValue(5));
        // expect: a marshaler for a value: MarshalDirectiveException
        Show("custom callback", () => Call<CustomFunction>(text => text + "1", (void*)5));
        // expect: custom callback: 51 from(5) to(51) drop(51) drop(5)
        Show("custom ref callback", () => {
            void** cell = Cell((void*)5);
            Call<CustomRefAction>((ref string text) => text += "1", cell);
            return (int)*cell;
        }); // expect: custom ref callback: 51 from(5) to(51) drop(51)
        Show("custom out callback", () => {
            void** cell = Cell((void*)5);
            Call<CustomOutAction>((out string text) => text = "7", cell);
            return (int)*cell;
        }); // expect: custom out callback: 7 to(7) drop(7)
    }

    delegate IntPtr Words(IntPtr first, IntPtr second);
    delegate void RefText(ref string text);
    delegate void OutText(out string text);
    [return: MarshalAs(LPWStr)] delegate string WideFunction();
    [return: MarshalAs(BStr)] delegate string BStrFunction([MarshalAs(BStr)] string text);
    delegate void BuilderAction(StringBuilder text);
    delegate void RefBool(ref bool flag);
    delegate void RefLetter(ref char letter);
    [return: MarshalAs(VariantBool)] delegate bool VariantFunction([MarshalAs(VariantBool)] bool flag);
    delegate void Numbers([MarshalAs(LPArray, SizeParamIndex = 1)] byte[] numbers, int count);
    delegate void NumbersBoth([In, Out, MarshalAs(LPArray, SizeParamIndex = 1, SizeConst = 1)] byte[] numbers, int count);
    delegate void Unsized(byte[] numbers);
    delegate void Texts([MarshalAs(LPArray, SizeConst = 1)] string[] texts);
    delegate void Flags([In, Out, MarshalAs(LPArray, SizeConst = 2)] Flag[] flags);
    delegate void OutNumbers([MarshalAs(LPArray, SizeParamIndex = 1)] out byte[] numbers, out int count);
    delegate void RefNumbers([MarshalAs(LPArray, SizeParamIndex = 1)] ref byte[] numbers, ref int count);
    delegate void PointAction(Point point);
    delegate void FlaggedAction(Flagged flagged);
    delegate void FlaggedBoth([In, Out] Flagged flagged);
    delegate void RefPoint(ref Point point);
    delegate Point PointFunction();
    delegate void RefNamed(ref Named named);
    delegate void RefWords(ref Words function);
    delegate void SafeAction(Safe handle);
    delegate void CriticalAction(Critical handle);
    delegate void GuidAction([MarshalAs(LPStruct)] Guid id);

    static void Callbacks()
    {
        Show("callback ref string", () => {
            void** cell = Cell(Native("6100"));
            Call<RefText>((ref string text) => text += "b", cell);
            return hex(*cell, 3);
        }); // expect: callback ref string: 616200
        Show("callback out string", () => {
            void** cell = Cell((void*)1);
            Call<OutText>((out string text) => text = "b", cell);
            return hex(*cell, 2);
        }); // expect: callback out string: 6200
        Show("callback UTF-16 result", () => hex((void*)Call<WideFunction>(() => "a", null), 4));
        // expect: callback UTF-16 result: 61000000
        Show("callback BStr",
            () => Marshal.PtrToStringBSTR(Call<BStrFunction>(text => text + "b", (void*)Marshal.StringToBSTR("a"))));
        // expect: callback BStr: ab
        Show("callback StringBuilder", () => {
            void* memory = Native("61626300");
            Call<BuilderAction>(text => text.Remove(0, 1), memory);
            return hex(memory, 3);
        }); // expect: callback StringBuilder: 626300
        Show("callback ref bool", () => {
            void* memory = Native("00010000");
            Call<RefBool>((ref bool flag) => flag = !flag, memory);
            return hex(memory, 4);
        }); // expect: callback ref bool: 00000000
        Show("callback ref char", () => {
            void* memory = Native("61ee");
            Call<RefLetter>((ref char letter) => letter++, memory);
            return hex(memory, 2);
        }); // expect: callback ref char: 62ee
        Show("callback VariantBool", () => (short)Call<VariantFunction>(flag => !flag, (void*)0x10000));
        // expect: callback VariantBool: -1
        Show("callback array", () => {
            void* memory = Native("0102");
            Call<Numbers>((numbers, count) => numbers[0] += (byte)numbers.Length, memory, (void*)2);
            return hex(memory, 2);
        }); // expect: callback array: 0102
        Show("callback [In, Out] array", () => {
            void* memory = Native("0102");
            Call<NumbersBoth>((numbers, count) => numbers[0] += (byte)numbers.Length, memory, (void*)1);
            return hex(memory, 2);
        }); // expect: callback [In, Out] array: 0302
        Show("callback null array", () => {
            string seen = "";
            Call<Numbers>((numbers, count) => seen = List(numbers), null, (void*)2);
            return seen;
        }); // expect: callback null array: null
        Show("callback array with no size", () => {
            string seen = "";
            Call<Unsized>(numbers => seen = List(numbers), Native("0102"));
            return seen;
        }); // expect: callback array with no size: 1
        Show("callback string[]", () => {
            string seen = "";
            Call<Texts>(texts => seen = List(texts), Cell(Native("6100")));
            return seen;
        }); // expect: callback string[]: a
        Show("callback structs", () => {
            void* memory = Native("0000000002000000");
            Call<Flags>(flags => flags[0] = flags[1], memory);
            return hex(memory, 8);
        }); // expect: callback structs: 0100000001000000
        Show("callback out array", () => {
            void** cell = Cell(null);
            Call<OutNumbers>((out byte[] numbers, out int count) => count = (numbers = Bytes("0102")).Length, cell, Cell(null));
            return hex(*cell, 2);
        }); // expect: callback out array: 0102
        Show("callback ref array", () => {
            void** cell = Cell(Native("0102"));
            Call<RefNumbers>((ref byte[] numbers, ref int count) => Array.Reverse(numbers), cell, Cell((void*)2));
            return hex(*cell, 2);
        }); // expect: callback ref array: 0201
        Show("callback blittable class", () => {
            void* memory = Native("0500000007000000");
            Call<PointAction>(point => point.X = point.Y, memory);
            return hex(memory, 8);
        }); // expect: callback blittable class: 0500000007000000
        Show("callback converted class", () => {
            void* memory = Native("0100000007000000");
            Call<FlaggedAction>(flagged => flagged.Count++, memory);
            return hex(memory, 8);
        }); // expect: callback converted class: 0100000007000000
        Show("callback [In, Out] class", () => {
            void* memory = Native("0100000007000000");
            Call<FlaggedBoth>(flagged => flagged.Count++, memory);
            return hex(memory, 8);
        }); // expect: callback [In, Out] class: 0100000008000000
        Show("callback ref class", () => {
            void** cell = Cell(Native("0500000007000000"));
            Call<RefPoint>((ref Point point) => point = new Point { Y = point.X }, cell);
            return hex(*cell, 8);
        }); // expect: callback ref class: 0100000005000000
        Show("callback class result", () => hex((void*)Call<PointFunction>(() => new Point(), null), 8));
        // expect: callback class result: 0100000002000000
        Show("callback ref struct", () => {
            void** cell = Cell(Native("6100"));
            Call<RefNamed>((ref Named named) => named.Name += "b", cell);
            return hex(*cell, 3);
        }); // expect: callback ref struct: 616200
        Show("callback ref delegate", () => {
            void** cell = Cell(null);
            Call<RefWords>((ref Words function) => function = (first, second) => second, cell);
            return Marshal.GetDelegateForFunctionPointer<Words>((IntPtr)(*cell))(IntPtr.Zero, (IntPtr)3);
        }); // expect: callback ref delegate: 3
        Show("callback SafeHandle", () => { Call<SafeAction>(handle => { }, (void*)5); return ""; });
        // expect: callback SafeHandle: MarshalDirectiveException
        Show("callback CriticalHandle", () => { Call<CriticalAction>(handle => { }, (void*)5); return ""; });
        // expect: callback CriticalHandle: MarshalDirectiveException
        Show("callback LPStruct", () => {
            Guid seen = Guid.Empty;
            Call<GuidAction>(id => seen = id, Native("07000000000000000000000000000001"));
            return seen;
        }); // expect: callback LPStruct: 00000007-0000-0000-0000-000000000001
    }

    static string Behind<T>(T value, int offset, int count)
    {
        var cells = (byte**)Marshal.AllocHGlobal(Marshal.SizeOf(value));
        Marshal.StructureToPtr(value, (IntPtr)cells, false);
        string seen = hex(*cells + offset, count);
        Marshal.DestroyStructure<T>((IntPtr)cells);
        return seen;
    }

    static void Structures()
    {
        Show("fixed bytes", () => Written(Read<Buffered>("0200000001020304"))); // expect: fixed bytes: 0100000001020304
        Show("fixed UTF-16", () => Written(Read<WideBuffer>("0102030405060708")));
        // expect: fixed UTF-16: 0102030405060708
        Show("fixed ANSI", () => {
            var buffer = new AnsiBuffer();
            buffer.Letters[0] = 'a';
            buffer.Letters[1] = 'b';
            return Written(buffer);
        }); // expect: fixed ANSI: 61620000eeeeeeee
        Show("fixed bool", () => {
            var buffer = new BoolBuffer();
            buffer.Flags[0] = buffer.Flags[1] = true;
            return Written(buffer);
        }); // expect: fixed bool: 01010000
        Show("only a size", () => Written(Read<Opaque>("01020304"))); // expect: only a size: 01020304
        Show("padding", () => Written(Read<Padded>("0102030405060708"))); // expect: padding: 0102030405060708
        Show("padding after a bool", () => Written(Read<PaddedFlag>("0100000005060708")));
        // expect: padding after a bool: 01000000eeeeeeee
        Show("bools", () => Written(new Bools { Variant = true, Byte = true, Int = true }));
        // expect: bools: ffff01ee01000000
        Show("a class in a field",
            () => Written(new Nesting { Before = 7, Inner = new Point() }) + " " + Read<Nesting>("070000000500000006000000").Inner);
        // expect: a class in a field: 070000000100000002000000 5,6
        Show("a null class in a field", () => Written(new Nesting()));
        // expect: a null class in a field: 000000000000000000000000
        Show("ByValTStr", () => Written(new InlineText { Text = "abcdef" }) + " " + Read<InlineText>("61626364").Text);
        // expect: ByValTStr: 61626300 abcd
        Show("ByValTStr cut in a character", () => Written(new InlineText { Text = "ab\u20ac" }));
        // expect: ByValTStr cut in a character: 61620000
        Show("ByValArray of char",
            () => Written(new InlineLetters { Letters = "abcd".ToCharArray() }) + " " + List(Read<InlineLetters>("61626364").Letters));
        // expect: ByValArray of char: 61626364 a,b,c,d
        Show("ByValArray of bool", () => Written(new InlineFlags { Flags = new[] { true, true } }));
        // expect: ByValArray of bool: 0100000001000000
        Show("ByValArray too short", () => Written(new InlineNumbers { Numbers = new[] { 1 } }));
        // expect: ByValArray too short: 0100000000000000
        Show("ByValArray too long", () => Written(new InlineNumbers { Numbers = new[] { 1, 2, 3 } }));
        // expect: ByValArray too long: 0100000002000000
        Show("ByValArray null", () => Written(new InlineNumbers())); // expect: ByValArray null: 0000000000000000
        Show("ByValArray of strings", () => Behind(new InlineNames { Names = new[] { "a", "b" } }, 0, 2));
        // expect: ByValArray of strings: 6100
        Show("BStr field", () => Behind(new CountedText { Text = "a" }, -4, 8)); // expect: BStr field: 0200000061000000
        Show("LPTStr field", () => Behind(new PlatformText { Text = "ab" }, 0, 3)); // expect: LPTStr field: 616200
        Show("CharSet.Auto field", () => Behind(new AutoText { Text = "ab" }, 0, 3));
        // expect: CharSet.Auto field: 616200
        Show("SafeHandle field", () => Written(new Holder { Handle = new Safe(5) }).Substring(0, 8));
        // expect: SafeHandle field: 05000000
        Show("SafeHandle field read", () => Read<Holder>("0500000000000000").Handle);
        // expect: SafeHandle field read: null
        Show("Delegate field", () => {
            Words function = (first, second) => first;
            return Read<Calling>(Written(new Calling { Function = function })).Function == (Delegate)function;
        }); // expect: Delegate field: True
        Show("DateTime field", () => Written(new Dated { When = new DateTime(1900, 1, 1) }));
        // expect: DateTime field: 0000000000000040
        Show("decimal field", () => (int)Marshal.OffsetOf<Priced>("Amount") / IntPtr.Size); // expect: decimal field: 1
        Show("Currency field", () => Written(new Paid { Amount = 1.5m })); // expect: Currency field: 983a000000000000
        Show("sizes",
            () => Marshal.SizeOf<bool>() + " " + Marshal.SizeOf<char>() + " " + Marshal.SizeOf<Point3>() + " " + Marshal.SizeOf(typeof(void*)) / IntPtr.Size);
        // expect: sizes: 4 1 12 1
        Show("the size of an enum", () => Marshal.SizeOf(typeof(Small)));
        // expect: the size of an enum: ArgumentException
        Show("the size of void", () => Marshal.SizeOf(typeof(void))); // expect: the size of void: 1
        Show("the size of a generic struct", () => Marshal.SizeOf(new Pair<short>()));
        // expect: the size of a generic struct: 4
        Show("the size of a string", () => Marshal.SizeOf(typeof(string)));
        // expect: the size of a string: ArgumentException
        Show("an inherited offset", () => Marshal.OffsetOf<Point3>("Y") + " " + Marshal.OffsetOf<Point3>("Z"));
        // expect: an inherited offset: 4 8
        Show("reading into a box", () => {
            Marshal.PtrToStructure((IntPtr)Native("01000000"), (object)new Flag());
            return "";
        }); // expect: reading into a box: ArgumentException
    }

    static void Main()
    {
        Scalars();
        Strings();
        Arrays();
        Objects();
        Handles();
        CustomMarshalers();
        Callbacks();
        Structures();
    }
}

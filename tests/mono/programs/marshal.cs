// Strings, arrays and structs in native memory.
using System;
using System.Runtime.InteropServices;

struct Pair
{
    public byte Small;
    public int Large;
}

[StructLayout(LayoutKind.Sequential, Pack = 2)]
struct Record
{
    public bool Flag;
    [MarshalAs(UnmanagedType.U1)] public bool SmallFlag;
    public char Letter;
    [MarshalAs(UnmanagedType.ByValTStr, SizeConst = 4)] public string Code;
    [MarshalAs(UnmanagedType.ByValArray, SizeConst = 3)] public short[] Numbers;
    public Pair Pair;
    public string Text;
}

[StructLayout(LayoutKind.Sequential)]
class Box
{
    public byte Small;
    public int Large;
}

static class Program
{
    static void Main()
    {
        IntPtr text = Marshal.StringToHGlobalAnsi("h\u00e9"), wide = Marshal.StringToBSTR("wide");
        Console.WriteLine(Marshal.PtrToStringAnsi(text) + " " + Marshal.ReadByte(text, 1) + " " + Marshal.PtrToStringUni(wide) + Marshal.PtrToStringBSTR(wide));
        Marshal.FreeHGlobal(text);
        Marshal.FreeBSTR(wide);

        IntPtr block = Marshal.AllocHGlobal(64);
        Marshal.Copy(new[] { 9, 1, 258 }, 1, block, 2);
        var box = new Box();
        Marshal.PtrToStructure(block, box);
        Console.WriteLine(Marshal.PtrToStructure<Pair>(block).Large + " " + box.Small + " " + Marshal.SizeOf<Pair>() + " " + Marshal.SizeOf(typeof(bool)));

        var record = new Record { Flag = true, SmallFlag = true, Letter = 'x', Code = "abcdef", Numbers = new short[] { 1, 2, 3 }, Text = "text" };
        record.Pair.Large = 5;
        Marshal.StructureToPtr(record, block, false);
        record = Marshal.PtrToStructure<Record>(block);
        Marshal.DestroyStructure<Record>(block);
        Console.WriteLine(string.Join(" ", record.Flag, record.SmallFlag, record.Letter, record.Code, record.Numbers[2], record.Pair.Large, record.Text));
        Console.WriteLine(Marshal.OffsetOf<Record>("Pair") + " " + (Marshal.SizeOf<Record>() - IntPtr.Size));
        Marshal.FreeHGlobal(block);
        try {
            Marshal.SizeOf(typeof(Version));
        } catch (ArgumentException) {
            Console.WriteLine("no layout");
        }
    }
}

// expect: hé 195 widewide
// expect: 258 1 8 4
// expect: True True x abc 3 5 text
// expect: 16 24
// expect: no layout

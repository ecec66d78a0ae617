// Under DisableRuntimeMarshalling, values cross as they lie in memory. The other side is forms.c.in.
using System;
using System.Runtime.InteropServices;

[assembly: System.Runtime.CompilerServices.DisableRuntimeMarshalling]

namespace System.Runtime.CompilerServices { class DisableRuntimeMarshallingAttribute : Attribute { } }

struct Flags { public bool Low; [MarshalAs(UnmanagedType.Bool)] public bool High; public char Letter; }
struct Named { public string Name; }

static class Program
{
    delegate char Next(char letter, bool steps);

    [DllImport("forms", EntryPoint = "identity")] static extern int Pack(Flags flags);
    [DllImport("forms", EntryPoint = "identity")] static extern char Letter(int word);
    [DllImport("forms", EntryPoint = "identity")] static extern bool Truth(int word);
    [DllImport("forms")] static extern char call(IntPtr function, IntPtr first, IntPtr second);
    [DllImport("forms")] static extern void identity(string text);
    [DllImport("forms")] static extern void identity(ref int number);
    [DllImport("forms")] static extern void identity(Named named);
    [DllImport("forms", SetLastError = true)] static extern void identity(int number);

    static void Refuse(Action call)
    {
        try { call(); } catch (MarshalDirectiveException e) { Console.WriteLine(e.Message.Contains("DisableRuntimeMarshalling")); }
    }

    static void Main()
    {
        Console.WriteLine("{0:x}", Pack(new Flags { Low = true, High = true, Letter = '\u20ac' })); // expect: 20ac0101
        Console.WriteLine("{0:x} {1}", (int)Letter(0x20ac), Truth(0x100)); // expect: 20ac False
        IntPtr next = Marshal.GetFunctionPointerForDelegate<Next>((letter, steps) => steps ? ++letter : letter);
        Console.WriteLine("{0:x}", (int)call(next, (IntPtr)0x20ac, (IntPtr)0x100)); // expect: 20ac
        Console.WriteLine(Marshal.SizeOf<Flags>()); // expect: 12
        int number = 0;
        Refuse(() => identity("text")); // expect: True
        Refuse(() => identity(ref number)); // expect: True
        Refuse(() => identity(new Named())); // expect: True
        Refuse(() => identity(number)); // expect: True
    }
}

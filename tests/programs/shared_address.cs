// A sum whose operand is a load serves both as a value and, in a later block, as the parts of an address.
using System;

unsafe class Reader
{
    public byte* Start;

    [System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
    public long Read(long offset, bool wantsByte)
    {
        byte* at = (byte*)(offset + (long)Start);
        return wantsByte ? *at : (long)at & 1;
    }

    static void Main()
    {
        byte* bytes = stackalloc byte[8];
        bytes[3] = 42;
        var reader = new Reader { Start = bytes };
        Console.WriteLine(reader.Read(3, true) + " " + reader.Read(3, false));
    }
}

// expect: 42 1

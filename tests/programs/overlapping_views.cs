// A write under one type is seen by a read under another, however the two come to share memory.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

struct Halves { public ushort Low, High; }
struct Whole { public uint Bits; }

[StructLayout(LayoutKind.Explicit)]
struct Register
{
    [FieldOffset(0)] public Halves Halves;
    [FieldOffset(0)] public Whole Whole;
}

class Meter { public int Reading; }
class Gauge { public int Level; }

// Its last field lies where an array's first element does.
[StructLayout(LayoutKind.Explicit)]
class ArrayHead { [FieldOffset(8)] public int First; }

[StructLayout(LayoutKind.Explicit)]
struct Overlay
{
    [FieldOffset(0)] public int[] Integers;
    [FieldOffset(0)] public float[] Floats;
    [FieldOffset(0)] public byte[] Bytes;
    [FieldOffset(0)] public Meter Meter;
    [FieldOffset(0)] public Gauge Gauge;
    [FieldOffset(0)] public ArrayHead Head;
    [FieldOffset(0)] public string Text;
    [FieldOffset(0)] public object Anything;
}

unsafe class Program
{
    const MethodImplOptions Apart = MethodImplOptions.NoInlining;
    const int Count = 30000;

    Register field;
    static Register shared;
    static Whole plain;
    static readonly int[] pinned = new int[1];
    static readonly Whole* intoHeap = (Whole*)GCHandle.Alloc(pinned, GCHandleType.Pinned).AddrOfPinnedObject();

    // Each of these writes a counter one way, and adds it up by reading it the other.
    [MethodImpl(Apart)] long InField() { long sum = 0; for (uint i = 0; i < Count; i++) { field.Whole.Bits = i; sum += field.Halves.Low; } return sum; }
    [MethodImpl(Apart)] static long InStatic() { long sum = 0; for (uint i = 0; i < Count; i++) { shared.Whole.Bits = i; sum += shared.Halves.Low; } return sum; }
    [MethodImpl(Apart)] static long InElement(Register[] a) { long sum = 0; for (uint i = 0; i < Count; i++) { a[1].Whole.Bits = i; sum += a[1].Halves.Low; } return sum; }
    [MethodImpl(Apart)] static long ByClasses(Meter meter, Gauge gauge) { long sum = 0; for (int i = 0; i < Count; i++) { meter.Reading = i; sum += gauge.Level; } return sum; }
    [MethodImpl(Apart)] static long ByArrays(int[] integers, float[] floats) { long sum = 0; for (int i = 0; i < Count; i++) { floats[0] = i; int bits = integers[0]; sum += (long)*(float*)&bits; } return sum; }
    [MethodImpl(Apart)] static long ByHead(int[] array, ArrayHead head) { long sum = 0; for (int i = 0; i < Count; i++) { array[i & 0] = i; sum += head.First; } return sum; }
    [MethodImpl(Apart)] static long ByConstant(int[] array) { long sum = 0; for (uint i = 0; i < Count; i++) { intoHeap->Bits = i; sum += array[0]; } return sum; }

    [MethodImpl(Apart)]
    static long ByCastStatic()
    {
        long sum = 0;
        fixed (Whole* pointer = &plain)
            for (int i = 0; i < Count; i++) {
                ((Halves*)pointer)->Low = (ushort)i;
                sum += plain.Bits;
            }
        return sum;
    }

    [MethodImpl(Apart)]
    static long ByCastSpan(Whole[] array)
    {
        Span<Halves> halves = MemoryMarshal.Cast<Whole, Halves>(new Span<Whole>(array));
        long sum = 0;
        for (int i = 0; i < Count; i++) {
            halves[0].Low = (ushort)i;
            sum += array[0].Bits;
        }
        return sum;
    }

    [MethodImpl(Apart)]
    static long ByDistance(int[] from, int[] to)
    {
        long sum = 0;
        fixed (int* a = from, b = to) {
            long distance = b - a;
            for (int i = 0; i < Count; i++) {
                a[distance] = i;
                sum += to[0];
            }
        }
        return sum;
    }

    // Each element that is written changes the bytes that four later iterations read.
    [MethodImpl(Apart)]
    static void Widen(byte[] from, int[] to)
    {
        for (int i = 0; i < to.Length; i++)
            to[i] = from[i] + 0x01010101;
    }

    [MethodImpl(Apart)]
    static bool HoldsText(bool isText, object one, object other, out string text)
    {
        var overlay = new Overlay();
        if (isText)
            overlay.Anything = one;
        else
            overlay.Anything = other;
        bool holdsText = overlay.Anything is string;
        text = holdsText ? overlay.Text : null;
        return holdsText;
    }

    static void Main()
    {
        var meter = new Overlay { Meter = new Meter() };
        var array = new Overlay { Integers = new int[64] };
        long[] sums = {
            new Program().InField(), InStatic(), InElement(new Register[2]), ByClasses(meter.Meter, meter.Gauge),
            ByArrays(array.Integers, array.Floats), ByHead(array.Integers, array.Head), ByConstant(pinned), ByCastStatic(),
            ByCastSpan(new Whole[1]), ByDistance(new int[1], new int[1]),
        };
        foreach (long sum in sums)
            Console.Write(sum == (long)Count * (Count - 1) / 2 ? '.' : 'X');
        Console.WriteLine(); // expect: ..........

        Array.Clear(array.Integers, 0, 64);
        Widen(array.Bytes, array.Integers);
        Console.WriteLine("{0:x} {1:x}", array.Integers[1], array.Integers[63]); // expect: 1010102 1010102
        string text;
        Console.WriteLine("{0} {1}", HoldsText(true, "text", 1, out text), HoldsText(false, "text", 1, out text)); // expect: True False
    }
}

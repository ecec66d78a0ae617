// Pointers, pinning, stack memory and explicit layouts.
using System;
using System.Runtime.InteropServices;

unsafe struct Packet
{
    public short Kind;
    public fixed byte Payload[5];
    public Packet* Next;
}

[StructLayout(LayoutKind.Sequential, Pack = 1)]
struct Tight
{
    public byte A;
    public long B;
    public short C;
}

class Box
{
    public long Value;
}

static unsafe class Program
{
    static long SumOnStack(int count)
    {
        long* numbers = stackalloc long[count];
        long* more = stackalloc long[count + 1];
        for (int i = 0; i < count; i++)
            more[i] += numbers[i] += i;
        long sum = count > 1 ? SumOnStack(count / 2) : 0;
        for (long* p = more + count; p-- > more;)
            sum += *p;
        return sum;
    }

    static int Spill(int a, int b, int c, int d, int e, int f, int g, int h)
    {
        int* first = &a, last = &h;
        *first += *last;
        *last = 0;
        return a + b + c + d + e + f + g + h;
    }

    static void Main()
    {
        Console.WriteLine($"{SumOnStack(5000)} {Spill(1, 2, 3, 4, 5, 6, 7, 8)} {sizeof(Tight)} {sizeof(decimal)} {sizeof(Packet) - sizeof(void*)}");

        float real = 1;
        *(int*)&real += 1 << 23;
        ulong word = 0x0807060504030201;
        byte* bytes = (byte*)&word;
        bytes[7] = 0xFF;
        Console.WriteLine($"{real} {*(ushort*)(bytes + 1):x} {((sbyte*)bytes)[7]} {word:x}");

        Packet second = new Packet { Kind = 2 }, first = new Packet { Kind = 1, Next = &second };
        for (int i = 0; i < 5; i++)
            first.Next->Payload[i] = (byte)(i * 60);
        Packet copy = *first.Next;
        Console.WriteLine($"{copy.Kind} {copy.Payload[4]} {copy.Next == null}");

        var tights = new Tight[3];
        var box = new Box();
        string text = "pinned" + tights.Length;
        fixed (Tight* t = tights)
        fixed (long* value = &box.Value)
        fixed (char* letters = text)
        fixed (int* nothing = new int[0])
        {
            GC.Collect();
            t[1].B = -1;
            (t + 2)->C = 7;
            *value = t + 2 - t + ((byte*)&t[2].C - (byte*)t);
            Console.WriteLine($"{letters[6]} {(int)letters[7]} {nothing == null} {new string(letters, 1, 3)} {t + 1 > t}");
        }
        Console.WriteLine($"{tights[1].A} {tights[1].B} {tights[1].C} {tights[2].C} {box.Value}");

        IntPtr block = Marshal.AllocHGlobal(32);
        var middle = (int*)block + 4;
        int back = -tights.Length;
        middle[back] = 11;
        Console.WriteLine(Marshal.ReadInt32(block, 4));
        Marshal.FreeHGlobal(block);

        int number = 5;
        TypedReference reference = __makeref(number);
        __refvalue(reference, int) += 1;
        Console.WriteLine($"{number} {__reftype(reference)}");
    }
}

// expect: 16661439 36 11 16 8
// expect: 2 302 -1 ff07060504030201
// expect: 2 240 True
// expect: 3 0 True inn True
// expect: 0 -1 0 7 33
// expect: 11
// expect: 6 System.Int32

// A load may be reused only if nothing between could have changed it.
using System;
using System.Runtime.CompilerServices;

class Cell
{
    public int Value;
    public Cell Next;
    public Point Place;

    public virtual void Touch() => Value++;
}

struct Point
{
    public int X, Y;
}

static class Program
{
    const MethodImplOptions Opaque = MethodImplOptions.NoInlining;
    static int counter;

    [MethodImpl(Opaque)]
    static int TwoFields(Cell a, Cell b) { a.Value = 1; b.Value = 2; return a.Value; }

    [MethodImpl(Opaque)]
    static int FieldAndReference(Cell a, ref int r) { a.Value = 1; r = 2; return a.Value; }

    [MethodImpl(Opaque)]
    static int ReferenceAndStatic(ref int r) { r = 1; counter = 2; return r; }

    [MethodImpl(Opaque)]
    static int TwoElements(int[] a, int i, int j) { a[i] = 1; a[j] = 2; return a[i]; }

    [MethodImpl(Opaque)]
    static int SignedAndUnsigned(int[] a, uint[] b) { a[0] = 1; b[0] = 2; return a[0]; }

    [MethodImpl(Opaque)]
    static object CovariantArrays(string[] a, object[] b) { a[0] = "1"; b[0] = "2"; return a[0]; }

    [MethodImpl(Opaque)]
    static int FieldAndWholeStruct(Cell a, ref Point p) { a.Place.Y = 1; p = new Point { Y = 2 }; return a.Place.Y; }

    [MethodImpl(Opaque)]
    static int ElementFieldAndReference(Point[] a, ref int r) { a[0].Y = 1; r = 2; return a[0].Y; }

    [MethodImpl(Opaque)]
    static unsafe int ElementAndPointer(int[] a, byte* p) { a[0] = 1; *p = 2; return a[0]; }

    [MethodImpl(Opaque)]
    static int AcrossCall(Cell a) { a.Value = 1; a.Touch(); return a.Value; }

    [MethodImpl(Opaque)]
    static int AcrossBranch(Cell a, bool taken) { a.Value = 1; if (taken) a.Next.Value = 2; return a.Value; }

    [MethodImpl(Opaque)]
    static int AcrossCopy(int[] a) { a[0] = 1; Array.Copy(new[] { 2 }, a, 1); return a[0]; }

    [MethodImpl(Opaque)]
    static int InLoop(Cell a, Cell b)
    {
        int sum = 0;
        a.Value = 0;
        for (int i = 0; i < 5; i++)
        {
            sum += a.Value;
            if (i % 2 == 0)
                b.Value += 10;
        }
        return sum;
    }

    [MethodImpl(Opaque)]
    static void StoresRoundThrow(Cell a, int divisor) { a.Value = 1; counter = 10 / divisor; a.Value = 3; }

    static unsafe void Main()
    {
        var cell = new Cell();
        cell.Next = cell;
        var numbers = new int[1];
        var texts = new string[1];
        var points = new Point[1];
        Console.WriteLine($"{TwoFields(cell, cell)} {FieldAndReference(cell, ref cell.Value)} {ReferenceAndStatic(ref counter)}");
        Console.WriteLine($"{TwoElements(numbers, 0, 0)} {SignedAndUnsigned(numbers, (uint[])(object)numbers)} {CovariantArrays(texts, texts)}");
        Console.WriteLine($"{FieldAndWholeStruct(cell, ref cell.Place)} {ElementFieldAndReference(points, ref points[0].Y)}");
        fixed (int* first = numbers)
            Console.WriteLine(ElementAndPointer(numbers, (byte*)first));
        Console.WriteLine($"{AcrossCall(cell)} {AcrossBranch(cell, true)} {AcrossCopy(numbers)} {InLoop(cell, cell)}");
        try
        {
            StoresRoundThrow(cell, 0);
        }
        catch (DivideByZeroException)
        {
            Console.WriteLine(cell.Value);
        }
    }
}

// expect: 2 2 2
// expect: 2 2 2
// expect: 2 2
// expect: 2
// expect: 2 2 2 60
// expect: 1

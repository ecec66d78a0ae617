// The exceptions that instructions raise, even where the result is not used.
using System;
using System.Runtime.InteropServices;

interface IThing
{
    void Use();
}

class Thing : IThing
{
    public int Number;
    public object Reference;
    public Guid Value;

    public void Use() { }
    public virtual void UseVirtually() { }
}

[StructLayout(LayoutKind.Sequential, Size = 1 << 17)]
struct Padding
{
}

class Huge
{
    public Padding Padding;
    public Pair Far;
}

struct Pair
{
    public long A, B;
}

static class Program
{
    static T Null<T>() where T : class => null;
    static void Ignore<T>(T value) { }
    static void Take<T>(ref T location) { }

    static void Try(string name, Action action)
    {
        try
        {
            action();
            Console.WriteLine(name + ": nothing");
        }
        catch (Exception e)
        {
            Console.WriteLine(name + ": " + e.GetType().Name);
        }
    }

    static void Main(string[] args)
    {
        int zero = args.Length;
        Thing thing = zero == 0 ? null : new Thing();
        object[] strings = new string[1];
        Try("load", () => Ignore(thing.Number));
        Try("load from a constant", () => Ignore(Null<Thing>().Number));
        Try("store", () => thing.Number = 1);
        Try("store a reference", () => thing.Reference = "text");
        Try("load a struct", () => Ignore(thing.Value));
        Try("store a struct", () => thing.Value = Guid.Empty);
        Try("field address", () => Take(ref thing.Number));
        Try("far field", () => ((Huge)(object)thing).Far.B = 1);
        Try("call", () => thing.Use());
        Try("virtual call", () => thing.UseVirtually());
        Try("interface call", () => ((IThing)thing).Use());
        Try("bind a virtual method", () => Ignore<Action>(thing.UseVirtually));
        Try("invoke", () => Null<Action>()());
        Try("type", () => Ignore(thing.GetType()));
        Try("length", () => Ignore(Null<int[]>().Length));
        Try("string length", () => Ignore(Null<string>().Length));
        Try("element", () => Ignore(Null<int[,]>()[0, 0]));
        Try("unbox null", () => Ignore((int)(object)thing));
        Try("throw null", () => throw null);
        Try("lock null", () => { lock (thing) { } });
        Try("cast null", () => Ignore((string)(object)thing));
        Try("cast", () => Ignore((Thing)(object)strings));
        Try("cast to an interface", () => Ignore((IThing)(object)strings));
        Try("unbox another type", () => Ignore((long)(object)zero));
        Try("covariant store", () => strings[0] = zero);
        Try("covariant store of null", () => strings[0] = null);
        Try("covariant store, out of range", () => strings[1] = zero);
        Try("covariant address", () => Take(ref strings[0]));
        Try("negative length", () => Ignore(new int[zero - 1]));
        Try("vast length", () => Ignore(new Guid[int.MaxValue - zero, int.MaxValue]));
        Try("division", () => Ignore(1 / zero));
        Try("long remainder", () => Ignore(1UL % (ulong)zero));
        Try("overflow", () => Ignore(checked(zero - 1 + int.MinValue)));
        Try("no value", () => Ignore(((int?)(object)thing).Value));
    }
}

// expect: load: NullReferenceException
// expect: load from a constant: NullReferenceException
// expect: store: NullReferenceException
// expect: store a reference: NullReferenceException
// expect: load a struct: NullReferenceException
// expect: store a struct: NullReferenceException
// expect: field address: NullReferenceException
// expect: far field: NullReferenceException
// expect: call: NullReferenceException
// expect: virtual call: NullReferenceException
// expect: interface call: NullReferenceException
// expect: bind a virtual method: NullReferenceException
// expect: invoke: NullReferenceException
// expect: type: NullReferenceException
// expect: length: NullReferenceException
// expect: string length: NullReferenceException
// expect: element: NullReferenceException
// expect: unbox null: NullReferenceException
// expect: throw null: NullReferenceException
// expect: lock null: ArgumentNullException
// expect: cast null: nothing
// expect: cast: InvalidCastException
// expect: cast to an interface: InvalidCastException
// expect: unbox another type: InvalidCastException
// expect: covariant store: ArrayTypeMismatchException
// expect: covariant store of null: nothing
// expect: covariant store, out of range: IndexOutOfRangeException
// expect: covariant address: ArrayTypeMismatchException
// expect: negative length: OverflowException
// expect: vast length: OutOfMemoryException
// expect: division: DivideByZeroException
// expect: long remainder: DivideByZeroException
// expect: overflow: OverflowException
// expect: no value: InvalidOperationException

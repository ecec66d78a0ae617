// What hooks are told, in what order, and how they call managed code.
using System;
using System.Runtime.CompilerServices;

class Box<T>
{
    public U Pass<U>(U value) => value;
}

static class Program
{
    static int Half(int n) => n >= 0 ? n / 2 : throw new ArgumentException("negative");
    static int Twice(int n) => n >= -5 ? 2 * n : throw new ArgumentException("too low");
    static int Over(int a) => 1;
    static int Over(int a, int b) => 2;
    static void Inner(int zero) => Console.WriteLine(1 / zero);
    static void Outer() => Inner(0);
    static void Once() { }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Use()
    {
        Half(8);
        // expect: 0 enters int32 Program::Half(int32) n=8
        // expect: 1 enters int32 Program::Half(int32) n=8
        // expect: 1 leaves Program::Half returned 4
        // expect: 0 leaves Program::Half returned 4
        try { Half(-1); } catch (ArgumentException) { Console.WriteLine("caught"); }
        // expect: 0 enters int32 Program::Half(int32) n=-1
        // expect: 1 enters int32 Program::Half(int32) n=-1
        // expect: 1 leaves Program::Half unwound System.ArgumentException "negative"
        // expect: 0 leaves Program::Half unwound System.ArgumentException "negative"
        // expect: caught

        // One overload, and a hook that asks for no values.
        Over(1);
        Over(1, 2);
        // expect: 2 enters int32 Program::Over(int32, int32)
        // expect: 2 leaves Program::Over returned

        try { Outer(); } catch (DivideByZeroException) { }
        // expect: called by Program::Outer Program::Use Program::Main
        // expect: called by Program::Outer Program::Use Program::Main

        new Box<int>().Pass("text");
        new Box<string>().Pass(1.5);
        // expect: Box`1::Pass of int32 and string, with this, 2 bytes from 03
        // expect: Box`1::Pass of string and float64, with this, 2 bytes from 03

        // The hook calls the hooked method: it is not entered again, though the other hook is.
        Twice(3);
        Twice(6);
        Console.WriteLine($"{Control.Enters()} {Control.Leaves()}");
        // expect: again: -6, returned
        // expect: again: 0, threw
        // expect: 4 4

        // A call that was entered is left, though the hook is gone by then.
        Once();
        Once();
        // expect: 7 enters void Program::Once()
        // expect: 7 leaves Program::Once returned

        // The class library's: an intrinsic, and a function in C.
        Math.Sqrt(9);
        Math.Pow(2, 3);
        // expect: 8 enters float64 System.Math::Sqrt(float64) d=9.0
        // expect: 8 leaves System.Math::Sqrt returned 3.0
        // expect: 9 enters float64 System.Math::Pow(float64, float64) x=2.0 y=3.0
        // expect: 9 leaves System.Math::Pow returned 8.0
    }

    static void Main()
    {
        Control.Attach("log", "Program::Half");
        Control.Attach("log", "Program::H*");
        Control.Attach("glance", "Program::Over", 2);
        Control.Attach("callers", "Program::Inner");
        Control.Attach("describe", "Box`1::Pass", 1);
        Control.Attach("again", "Program::Twice");
        Control.Attach("count", "Program::Twice");
        Control.Attach("once", "Program::Once");
        Control.Attach("log", "System.Math::Sqrt");
        Control.Attach("log", "System.Math::Pow");
        Use();
    }
}

// Which types an object can be cast to, unboxed as and stored among.
using System;
using System.Collections;
using System.Collections.Generic;

enum Small : byte { One = 1 }
interface INested<in T> { }
class Endless : INested<INested<Endless>> { }
class Deep1 { } class Deep2 : Deep1 { } class Deep3 : Deep2 { } class Deep4 : Deep3 { } class Deep5 : Deep4 { }
class Deep6 : Deep5 { } class Deep7 : Deep6 { } class Deep8 : Deep7 { } class Deep9 : Deep8 { } class Deep10 : Deep9 { }

static class Program
{
    static char Is<T>(object item) => item is T ? 'y' : 'n';

    static string Outcome(Func<object> action)
    {
        try {
            return action()?.ToString() ?? "null";
        } catch (Exception e) {
            return e.GetType().Name;
        }
    }

    static void Print(params char[] answers) => Console.WriteLine(answers);

    static void Main()
    {
        object numbers = new int[1], words = new string[1], grid = new string[1, 1];
        Print(Is<uint[]>(numbers), Is<float[]>(numbers), Is<object[]>(numbers), Is<IList<uint>>(numbers)); // expect: ynny
        Print(Is<byte[]>(new Small[1]), Is<byte[]>(new bool[1]), Is<ushort[]>(new char[1]));               // expect: ynn
        Print(Is<IComparable[]>(words), Is<IReadOnlyList<object>>(words), Is<IList>(words));               // expect: yyy
        Print(Is<object[,]>(grid), Is<object[]>(grid), Is<IList<string>>(grid), Is<Array>(grid));          // expect: ynny
        Print(Is<IEnumerable<object>>(new List<string>()), Is<IEnumerable<object>>(new List<int>()));      // expect: yn
        Print(Is<Func<object>>(new Func<string>(() => "")), Is<Action<object>>(new Action<string>(_ => { }))); // expect: yn
        Print(Is<Deep9>(new Deep10()), Is<Deep10>(new Deep9()), Is<INested<Endless>>(new Endless()));      // expect: ynn
        Print(Is<int?>(1), Is<long?>(1), Is<Enum>(Small.One), Is<ValueType>(Small.One));                   // expect: ynyy

        object one = Small.One, none = null;
        Console.WriteLine(Outcome(() => (byte)one));                  // expect: 1
        Console.WriteLine(Outcome(() => (sbyte)one));                 // expect: InvalidCastException
        Console.WriteLine(Outcome(() => (byte?)one));                 // expect: InvalidCastException
        Console.WriteLine(Outcome(() => (Small?)one));                // expect: One
        Console.WriteLine(Outcome(() => (Small?)none));               // expect: null
        Console.WriteLine(Outcome(() => (Small)none));                // expect: NullReferenceException
        Console.WriteLine(Outcome(() => ((object[])words)[0] = one)); // expect: ArrayTypeMismatchException
        try {
            Console.WriteLine((long)words);
        } catch (InvalidCastException e) {
            Console.WriteLine(e.Message); // expect: Unable to cast object of type 'System.String[]' to type 'System.Int64'.
        }
    }
}

// Each row tests one object against every type in Row: variance, arrays, enums and nullables included.
using System;
using System.Collections;
using System.Collections.Generic;

interface ISource<out T> { T Get(); }
interface ISink<in T> { string Put(T value); }
class Animal { }
class Cat : Animal { }
sealed class Kitten : Cat { }
enum Colour { Red }

class Pipe<T> : ISource<T>, ISink<T> where T : new()
{
    public T Get() => new T();
    public string Put(T value) => typeof(T).Name + " takes " + value;
}

static class Program
{
    static char Test<T>(object value)
    {
        bool casts = true;
        try { GC.KeepAlive((T)value); }
        catch (InvalidCastException) { casts = false; }
        return value is T ? (casts ? 'Y' : '!') : (casts ? 'c' : '.');
    }

    static string Row(object o) => new string(new[]
    {
        Test<Animal>(o), Test<Cat>(o), Test<Kitten>(o), ' ',
        Test<ISource<Animal>>(o), Test<ISource<object>>(o), Test<ISource<Kitten>>(o), Test<ISink<Kitten>>(o), Test<ISink<Animal>>(o), ' ',
        Test<object[]>(o), Test<Animal[]>(o), Test<Kitten[]>(o), Test<Animal[,]>(o), Test<Array[]>(o), Test<int[]>(o), Test<uint[]>(o), Test<float[]>(o), Test<Array>(o), ' ',
        Test<IList>(o), Test<IList<Animal>>(o), Test<IEnumerable<object>>(o), Test<IReadOnlyList<int>>(o), Test<IEnumerable<IEnumerable<Animal>>>(o), ' ',
        Test<int>(o), Test<int?>(o), Test<uint>(o), Test<Colour>(o), Test<Enum>(o), Test<ValueType>(o), Test<IComparable<int>>(o), ' ',
        Test<Func<Kitten, Animal>>(o), Test<Func<Animal, Cat>>(o), Test<Delegate>(o),
    });

    static void Main()
    {
        object[] values =
        {
            new Animal(), new Kitten(), new Pipe<Cat>(), new Pipe<int>(), new Cat[0], new Cat[0, 0], new Cat[0][], new ISink<Cat>[0],
            new int[0], new Colour[0], new List<Cat>(), new List<int>(), 1, Colour.Red, "text", new Func<Cat, Cat>(cat => cat),
        };
        foreach (object value in values)
            Console.WriteLine(Row(value) + " " + value.GetType().Name);

        ISource<object> source = new Pipe<Cat>();
        ISink<Kitten> sink = new Pipe<Animal>();
        IList<Animal> animals = new Cat[] { new Kitten() };
        Console.WriteLine($"{source.Get()}, {sink.Put(new Kitten())}, {animals[0]} {animals.Count} {animals.IndexOf(null)}");
        foreach (object animal in (IEnumerable<object>)new List<Cat> { new Cat() })
            Console.WriteLine(animal);
    }
}

// expect: Y.. ..... ......... ..... ....... ... Animal
// expect: YYY ..... ......... ..... ....... ... Kitten
// expect: ... YY.Y. ......... ..... ....... ... Pipe`1
// expect: ... ..... ......... ..... ....... ... Pipe`1
// expect: ... ..... YY......Y YYY.. ....... ... Cat[]
// expect: ... ..... ...Y....Y Y.... ....... ... Cat[,]
// expect: ... ..... Y...Y...Y Y.Y.Y ....... ... Cat[][]
// expect: ... ..... Y.......Y Y.Y.. ....... ... ISink`1[]
// expect: ... ..... .....YY.Y Y..Y. ....... ... Int32[]
// expect: ... ..... .....YY.Y Y..Y. ....... ... Colour[]
// expect: ... ..... ......... Y.Y.. ....... ... List`1
// expect: ... ..... ......... Y..Y. ....... ... List`1
// expect: ... ..... ......... ..... YY.c.YY ... Int32
// expect: ... ..... ......... ..... c..YYY. ... Colour
// expect: ... ..... ......... ..... ....... ... String
// expect: ... ..... ......... ..... ....... Y.Y Func`2
// expect: Cat, Animal takes Kitten, Kitten 1 -1
// expect: Cat

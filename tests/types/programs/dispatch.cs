// Which method a virtual or interface call reaches.
using System;
using System.Collections.Generic;

interface INamed { string Name(); }
interface ISource<out T> { T Take(); }
interface ISink<in T> { string Put(T item); }
interface IMapper { string Map<T>(T item); }

class Animal : INamed, IMapper
{
    public virtual string Name() => "animal";
    public virtual string Map<T>(T item) => "animal " + typeof(T).Name;
}

class Dog : Animal
{
    public override string Name() => "dog";
    public override string Map<T>(T item) => "dog " + typeof(T).Name;
}

class Hider : Dog { public new virtual string Name() => "hider"; }
class Reimplementer : Hider, INamed { public override string Name() => "reimplementer"; }
class Plain { public virtual string Name() => "plain"; }
class Adopter : Plain, INamed { }
class Private : Animal, INamed { string INamed.Name() => "explicit"; }

class Pipe<T> : ISource<T>, ISink<T> where T : new()
{
    public T Take() => new T();
    public string Put(T item) => "T";
    public string Put(int item) => "int";
}

class Overloads<T> { public virtual string Pick(T item) => "base T"; public virtual string Pick(long item) => "base long"; }
class Narrowed : Overloads<string> { public override string Pick(string item) => "derived string"; }

struct Counter : INamed { int count; public string Name() => "counter " + ++count; }

static class Program
{
    static string Twice<T>(T named) where T : INamed => named.Name() + ", " + named.Name();

    static void Main()
    {
        foreach (INamed named in new INamed[] { new Dog(), new Hider(), new Reimplementer(), new Adopter(), new Private() })
            Console.WriteLine(named.Name());
        // expect: dog
        // expect: dog
        // expect: reimplementer
        // expect: plain
        // expect: explicit
        Console.WriteLine(((Animal)new Reimplementer()).Name()); // expect: dog
        Console.WriteLine(((IMapper)new Hider()).Map(1.5));      // expect: dog Double
        Console.WriteLine(((Animal)new Private()).Map("text"));  // expect: animal String

        ISource<Animal> source = new Pipe<Dog>();
        ISink<Dog> sink = new Pipe<Animal>();
        Console.WriteLine(source.Take().Name() + " " + sink.Put(null)); // expect: dog T
        Console.WriteLine(((ISink<int>)new Pipe<int>()).Put(1));        // expect: T

        Overloads<string> overloads = new Narrowed();
        Console.WriteLine(overloads.Pick("") + ", " + overloads.Pick(1)); // expect: derived string, base long
        Console.WriteLine(Twice(new Counter()));                          // expect: counter 1, counter 2

        IList<object> list = new[] { "a", "b" };
        Console.WriteLine(list.Count + " " + list[1] + " " + list.IndexOf("b")); // expect: 2 b 1
        foreach (int number in (IEnumerable<int>)new[] { 7 })
            Console.WriteLine(number); // expect: 7
    }
}

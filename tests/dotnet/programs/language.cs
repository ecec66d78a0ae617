// What C# 14 compiles its newer constructs to.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

var ada = new Person("Ada", 36) { Tags = ["maths", "engines"] };
var (name, age) = ada with { Age = 37 };
Console.WriteLine($"{name,-5}|{age,4:X}|{1234.5:N1}|{ada == ada with { }}|{new Point(1, 2)}|{null}|{$"{age + 1}"}");
Console.WriteLine(new StringBuilder().Append($"{age:D3} ").AppendLine($"{name,4}").ToString().TrimEnd());

int[] odd = [1, 3, 5, 7];
List<int> all = [0, .. odd, 8];
List<string> words = ["b", "a"];
IEnumerable<long> wide = [1, 2];
ReadOnlySpan<int> primes = [2, 3, 5, 7, 11];
Span<string> pair = [name, "x"];
HashSet<char> letters = [.. "hello"];
Console.WriteLine($"{all.Count} {string.Join(",", all[1..^1])} {odd[^1]} {primes[1..].Length} {pair[0]} {letters.Count} {wide.Sum()} {words[1]}");
Console.WriteLine("{0} {1} {2} {3}", Sum(1), Sum(1, 2, age), Sum(), Sum(primes));
Console.WriteLine(string.Join("-", name, age, 'c', true) + ' ' + name[0] + name.Substring(1) + '!');
Console.WriteLine(odd.Contains(3) + " " + odd.Reverse().First() + " " + "héllo"u8.Length + " " + """a "raw" one""");

Console.WriteLine(string.Join(" ", new object?[] { 5, -1, "", odd, ada, null }.Select(Describe)));
Console.WriteLine(Total([new Money(2), new Money(3)]) + " " + new Counter(4).Next() + " " + ((IGreeter)new Counter(0)).Greet());
Console.WriteLine(new Options { Size = -3 }.Size + " " + "text".IsLong + " " + new Derived().Clone().GetType().Name);

Span<char> space = stackalloc char[8];
age.TryFormat(space, out int written);
Console.WriteLine(space[..written] is "37");
unsafe {
    delegate*<int, int> twice = &Twice;
    fixed (char* first = name)
        Console.WriteLine(*first + " " + twice(21) + " " + (nint)7 * 6);
}

var gate = new Lock();
int total = 0;
await Task.WhenAll(Task.Run(Add), Task.Run(Add), Task.Run(Add));
await foreach (int n in Countdown(3))
    Console.Write(n + " ");
await using (new Resource())
    Console.WriteLine(total);
Console.WriteLine(typeof(Person).GetCustomAttributes(false).Length + " " + typeof(Options).GetCustomAttributes(false).Length);
// A tuple has auto layout, so the inner one's first item lies after its second.
var (outer, inner) = Nested();
Console.WriteLine($"{outer} {inner}");
return 0;

[System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
static (string, (char, string)) Nested() => ("a", ('b', "c"));

void Add()
{
    lock (gate)
        total++;
}

static int Twice(int n) => 2 * n;

static int Sum(params ReadOnlySpan<int> values)
{
    int sum = 0;
    foreach (int value in values)
        sum += value;
    return sum;
}

static string Describe(object? value) => value switch {
    int and > 0 => "positive",
    string { Length: 0 } => "empty",
    int[] and [1, .. var rest, _] => $"list{rest.Length}",
    Person { Age: >= 18, Tags: [var first, ..] } => first,
    not null => "other",
    _ => "null",
};

static T Total<T>(T[] items) where T : ISummable<T> => items.Aggregate(T.Zero, (a, b) => a + b);

static async IAsyncEnumerable<int> Countdown(int n)
{
    while (n > 0) {
        await Task.Yield();
        yield return n--;
    }
}

record Person(string Name, int Age)
{
    public IReadOnlyList<string> Tags { get; init; } = [];
}

readonly record struct Point(int X, int Y);

interface ISummable<T> where T : ISummable<T>
{
    static abstract T Zero { get; }
    static abstract T operator +(T a, T b);
}

record struct Money(decimal Amount) : ISummable<Money>
{
    public static Money Zero => new(0);
    public static Money operator +(Money a, Money b) => new(a.Amount + b.Amount);
}

interface IGreeter
{
    string Greet() => "hello";
}

class Counter(int start) : IGreeter
{
    public int Next() => ++start;
}

class Options
{
    public required int Size { get; init => field = Math.Abs(value); }
}

class Base
{
    public virtual Base Clone() => new();
}

class Derived : Base
{
    public override Derived Clone() => new();
}

file class Resource : IAsyncDisposable
{
    public ValueTask DisposeAsync()
    {
        Console.WriteLine("disposed");
        return ValueTask.CompletedTask;
    }
}

static class Extensions
{
    extension(string text)
    {
        public bool IsLong => text.Length > 3;
    }
}

// expect: Ada  |  25|1,234.5|True|Point { X = 1, Y = 2 }||38
// expect: 037  Ada
// expect: 6 1,3,5,7 7 4 Ada 4 3 a
// expect: 1 40 0 28
// expect: Ada-37-c-True Ada!
// expect: True 7 6 a "raw" one
// expect: positive other empty list2 maths null
// expect: Money { Amount = 5 } 5 hello
// expect: 3 True Derived
// expect: True
// expect: A 42 42
// expect: 3 2 1 3
// expect: disposed
// expect: 2 1
// expect: a (b, c)

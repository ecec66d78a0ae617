// [UnsafeAccessorType] names a type that the accessor's own code could not mention.
using System;
using System.Collections;
using System.Reflection;
using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.UnsafeAccessorKind;

object secret = Reach.Make(4), other = null;
Reach.Number(secret)++;
Reach.Copy(null, secret, ref other);
Console.WriteLine($"{secret.GetType()} {Reach.Number(other)} {other == secret}");
IList list = (IList)ReachList<string>.Make();
ReachList<string>.Add(list, "item");
Console.WriteLine($"{list.GetType()} {list[0]}");
Console.WriteLine(AssemblyName.GetAssemblyName(typeof(Reach).Assembly.Location).Name);

Try(() => Reach.Number("text"));
Try(() => { object wrong = "text"; Reach.Copy(null, secret, ref wrong); });
Try(() => Reach.OfAbsent(null));
Try(() => Reach.OfAbsent(null));
Try(() => Reach.OfStruct(5));
Try(() => Reach.ThroughString(null));
Try(() => Reach.Next(secret));

static void Try(Action action)
{
    try {
        action();
    } catch (Exception e) {
        Console.WriteLine(e.GetType().Name);
    }
}

class Outer
{
    class Secret(int start)
    {
        int number = start;
        Secret next;

        static void Copy(Secret from, ref Secret to) => to = new(from.number);
    }
}

static class Reach
{
    const string Secret = "Outer+Secret";

    [UnsafeAccessor(Constructor)]
    [return: UnsafeAccessorType(Secret)]
    public static extern object Make(int start);

    [UnsafeAccessor(Field, Name = "number")]
    public static extern ref int Number([UnsafeAccessorType(Secret)] object secret);

    [UnsafeAccessor(StaticMethod)]
    public static extern void Copy([UnsafeAccessorType(Secret)] object _, [UnsafeAccessorType(Secret)] object from,
                                   [UnsafeAccessorType(Secret + "&")] ref object to);

    [UnsafeAccessor(Method)]
    public static extern void OfAbsent([UnsafeAccessorType("Absent")] object target);

    [UnsafeAccessor(Method, Name = "ToString")]
    public static extern string OfStruct([UnsafeAccessorType("System.Int32")] object target);

    [UnsafeAccessor(Field, Name = "number")]
    public static extern ref int ThroughString([UnsafeAccessorType(Secret)] string secret);

    [UnsafeAccessor(Field, Name = "next")]
    [return: UnsafeAccessorType(Secret + "&")]
    public static extern ref object Next([UnsafeAccessorType(Secret)] object secret);
}

static class ReachList<T>
{
    const string List = "System.Collections.Generic.List`1[[!0]]";

    [UnsafeAccessor(Constructor)]
    [return: UnsafeAccessorType(List)]
    public static extern object Make();

    [UnsafeAccessor(Method)]
    public static extern void Add([UnsafeAccessorType(List)] object list, T item);
}

// expect: Outer+Secret 5 False
// expect: System.Collections.Generic.List`1[System.String] item
// expect: accessors
// expect: InvalidCastException
// expect: InvalidCastException
// expect: TypeLoadException
// expect: TypeLoadException
// expect: NotSupportedException
// expect: BadImageFormatException
// expect: NotSupportedException

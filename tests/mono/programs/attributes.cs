// Custom attributes, as objects and as data.
using System;
using System.Reflection;

[assembly: Note("assembly")]

[AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
class NoteAttribute : Attribute
{
    readonly string text;
    public object Any;
    public Type Kind { get; set; }
    public NoteAttribute(string text) { this.text = text; }
    public NoteAttribute(DayOfWeek day, params int[] numbers) { text = day + string.Join("+", numbers); }
    public override string ToString() => text + "/" + Any + "/" + Kind;
}

[Note(DayOfWeek.Monday, 1, 2, Any = ConsoleColor.Red, Kind = typeof(int[])), Serializable]
class Base<[Note("parameter")] T>
{
    [Note(null, Any = new[] { "a" })] public int Field;
    [Note("property")] public int Property { get; set; }
    [return: Note("result")] public virtual int Method([Note("argument")] int x) => x;
}

class Derived : Base<int> { }

static class Program
{
    static void Show(ICustomAttributeProvider owner, bool inherits = false) => Console.WriteLine(string.Join(" ", owner.GetCustomAttributes(typeof(NoteAttribute), inherits)));

    static void Main()
    {
        Type type = typeof(Derived);
        Show(type.Assembly);
        Show(type, true);
        Show(typeof(Base<>).GetGenericArguments()[0]);
        Show(type.GetField("Field"));
        Show(type.GetProperty("Property"));
        Show(type.GetMethod("Method").ReturnParameter);
        Show(type.GetMethod("Method").GetParameters()[0]);
        Console.WriteLine(type.IsDefined(typeof(NoteAttribute), false) + " " + type.BaseType.GetCustomAttributes(false).Length);
        CustomAttributeData data = type.BaseType.GetCustomAttributesData()[0];
        Console.WriteLine(data.ConstructorArguments[0] + " " + data.NamedArguments[0].MemberName + " " + data.NamedArguments[1]);
    }
}

// expect: assembly//
// expect: Monday1+2/Red/System.Int32[]
// expect: parameter//
// expect: /System.String[]/
// expect: property//
// expect: result//
// expect: argument//
// expect: False 2
// expect: (System.DayOfWeek)1 Any Kind = typeof(System.Int32[])

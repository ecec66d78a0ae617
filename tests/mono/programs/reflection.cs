// Types, members and calls by reflection.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

interface IShape { int Sides { get; } }

class Shape : IShape
{
    public const DayOfWeek Day = DayOfWeek.Friday;
    public static int Count = 3;
    protected string label = "shape";
    private int secret;
    public event Action Changed;
    public virtual int Sides => 0;
    public virtual string Describe(int times = 2) => "shape" + times;
    public class Inner<T> where T : struct, IComparable { }
}

class Square : Shape
{
    public Square(string name) { label = name; }
    public override int Sides => 4;
    public override string Describe(int times) => label + times;
    public static int? Swap<T>(ref T a, out T b, int? bonus) { b = a; a = default(T); return bonus + 1; }
    public static void Fail() => throw new InvalidOperationException("inside");
}

static class Program
{
    const BindingFlags All = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

    static void Show(params object[] items) => Console.WriteLine(string.Join(" | ", items));

    static void Names()
    {
        Type type = typeof(Dictionary<string, int[,]>.KeyCollection);
        Show(type, type.Name, type.Namespace, type.DeclaringType, typeof(List<>).FullName, typeof(int).MakeByRefType());
        Show(typeof(List<int>).FullName, Type.GetType(type.AssemblyQualifiedName) == type);
        Show(Type.GetType("shape+inner`1[System.Int32][]", false, true), Type.GetType("Missing") == null, Type.GetType("Shape[") == null);
        Type parameter = typeof(Shape.Inner<>).GetGenericArguments()[0];
        Show(parameter, parameter.GenericParameterAttributes, parameter.BaseType, parameter.GetGenericParameterConstraints().Length);
        Show(typeof(int?).IsAssignableFrom(typeof(int)), typeof(Square).IsSubclassOf(typeof(Shape)), typeof(DayOfWeek).IsEnum,
             Type.GetTypeCode(typeof(DayOfWeek)), typeof(int[]).GetInterfaces().Contains(typeof(IList<int>)), typeof(Enum).IsValueType);
        Show(new AssemblyName("A.B, Version=1.2.3.4, Culture=neutral, PublicKeyToken=0123456789abcdef"), typeof(Program).Assembly.GetName().Name);
        Show(Assembly.GetExecutingAssembly().GetExportedTypes().Length, MethodBase.GetCurrentMethod(), Assembly.GetEntryAssembly().EntryPoint.Name);
    }

    static void Members()
    {
        Show(typeof(Square).GetMethods().Select(m => m.DeclaringType.Name + "." + m.Name).OrderBy(n => n, StringComparer.Ordinal).ToArray());
        Show(typeof(Square).GetFields(All | BindingFlags.FlattenHierarchy));
        Show(typeof(Square).GetProperties().Single().DeclaringType, typeof(Square).GetEvent("Changed").AddMethod, typeof(Square).GetConstructors()[0]);
        MethodInfo describe = typeof(Square).GetMethod("Describe").GetBaseDefinition();
        Show(describe.DeclaringType, describe.GetParameters()[0].DefaultValue, typeof(Square).GetInterfaceMap(typeof(IShape)).TargetMethods[0].DeclaringType);

        object square = Activator.CreateInstance(typeof(Square), "sq");
        typeof(Shape).GetField("secret", All).SetValue(square, (short)9);
        Show(describe.Invoke(square, new object[] { 5 }), typeof(IShape).GetProperty("Sides").GetValue(square),
             typeof(Shape).GetField("secret", All).GetValue(square), typeof(Shape).GetField("Day").GetValue(null), typeof(Shape).GetField("Count").GetValue(null));
        object[] arguments = { 2.5, null, 1 };
        Show(typeof(Square).GetMethod("Swap").MakeGenericMethod(typeof(double)).Invoke(null, arguments), arguments[0], arguments[1]);
        Show(typeof(TimeSpan).GetMethod("Negate").Invoke(Activator.CreateInstance(typeof(TimeSpan), 1, 2, 3), null));
        try {
            typeof(Square).GetMethod("Fail").Invoke(null, null);
        } catch (TargetInvocationException e) {
            Show(e.InnerException.Message, e.InnerException.TargetSite.Name);
        }
        try {
            typeof(Shape.Inner<>).MakeGenericType(typeof(string));
        } catch (ArgumentException) {
            Show("constraint refused");
        }
    }

    class Fussy
    {
        public Fussy() => throw new FormatException("fussy");
        public void Choose(DayOfWeek day = DayOfWeek.Friday) { }
    }

    static T Make<T>() where T : new() => new T();

    static void Construction()
    {
        AppDomain.CurrentDomain.AssemblyLoad += (sender, e) => Show(e.LoadedAssembly.GetName().Name);
        Assembly.Load("System.Security, Version=4.0.0.0, Culture=neutral, PublicKeyToken=b03f5f7f11d50a3a");
        Show(typeof(Fussy).GetMethod("Choose").GetParameters()[0].DefaultValue);
        Show(Make<Shape>().Describe(), Make<TimeSpan>());
        try {
            Make<Fussy>();
        } catch (TargetInvocationException e) {
            Show(e.InnerException.Message);
        }
    }

    static void Main()
    {
        Names();
        Members();
        Construction();
    }
}

// expect: System.Collections.Generic.Dictionary`2+KeyCollection[System.String,System.Int32[,]] | KeyCollection | System.Collections.Generic | System.Collections.Generic.Dictionary`2[TKey,TValue] | System.Collections.Generic.List`1 | System.Int32&
// expect: System.Collections.Generic.List`1[[System.Int32, mscorlib, Version=4.0.0.0, Culture=neutral, PublicKeyToken=b77a5c561934e089]] | True
// expect: Shape+Inner`1[System.Int32][] | True | True
// expect: T | NotNullableValueTypeConstraint, DefaultConstructorConstraint | System.ValueType | 2
// expect: True | True | True | Int32 | True | False
// expect: A.B, Version=1.2.3.4, Culture=neutral, PublicKeyToken=0123456789abcdef | reflection
// expect: 0 | Void Names() | Main
// expect: Object.Equals | Object.GetHashCode | Object.GetType | Object.ToString | Shape.add_Changed | Shape.remove_Changed | Square.Describe | Square.Fail | Square.Swap | Square.get_Sides
// expect: System.DayOfWeek Day | System.Int32 Count | System.String label
// expect: Square | Void add_Changed(System.Action) | Void .ctor(System.String)
// expect: Shape | 2 | Square
// expect: sq5 | 4 | 9 | Friday | 3
// expect: 2 | 0 | 2.5
// expect: -01:02:03
// expect: inside | Fail
// expect: constraint refused
// expect: System.Security
// expect: Friday
// expect: shape2 | 00:00:00
// expect: fussy

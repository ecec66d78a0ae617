// Late-bound calls, fields and construction. Each is done twice, since the class library changes its way after the first.
using System;
using System.Reflection;
using System.Runtime.CompilerServices;

Show(() => Call("Swap", null, "a", 5));
Show(() => Call("Double", null, 4));
Show(() => Call("Double", null, [null]));
Show(() => Call("Find", null, true));
Show(() => Call("Find", null, false));
Show(() => Call("Widen", null, (byte)3, DayOfWeek.Friday, new Point { X = 2 }, 1.5f, "x"));
Show(() => typeof(object).GetMethod("ToString").Invoke(new Point { X = 3 }, null));
Show(() => typeof(int?).GetProperty("HasValue").GetValue(3));
Show(() => typeof(string).GetConstructor([typeof(char), typeof(int)]).Invoke(['z', 3]));
Show(() => ((Array)typeof(int[,]).GetConstructors()[0].Invoke([2, 3])).Length);
Show(() => typeof(int[]).GetMethod("Get").Invoke(new[] { 4, 5 }, [1]));
Show(() => typeof(Point).GetConstructor([]).Invoke(null));
unsafe {
    Show(() => ((delegate*<int?, int?>)typeof(Subject).GetMethod("Double").MethodHandle.GetFunctionPointer())(8));
}
Show(() => typeof(Array).GetMethod("Empty").MethodHandle.GetFunctionPointer());
Show(() => { RuntimeHelpers.PrepareMethod(typeof(Array).GetMethod("Empty").MethodHandle); return 0; });
Show(() => { RuntimeHelpers.PrepareMethod(typeof(Array).GetMethod("Empty").MethodHandle, [typeof(int).TypeHandle]); return "prepared"; });

Show(() => Store("Maybe", 3));
Show(() => Store("Maybe", null));
Show(() => Store("Wide", (short)-2));
Show(() => Store("Origin", new Point { X = 9, Name = "nine" }));
Show(() => Store("PerThread", "mine"));
Show(() => Store("Fixed", 2));
Show(() => {
    var point = new Point();
    FieldInfo name = typeof(Point).GetField("Name");
    name.SetValueDirect(__makeref(point), "direct");
    return name.GetValueDirect(__makeref(point));
});
Show(() => typeof(Failing).GetField("Value").GetValue(null));

foreach (Type type in new[] { typeof(Point), typeof(int?), typeof(string), typeof(int[]), typeof(IDisposable), typeof(Action),
                              typeof(Uri), typeof(Span<int>), typeof(Failing) }) {
    Show(() => Activator.CreateInstance(type));
    Show(() => RuntimeHelpers.GetUninitializedObject(type)?.GetType());
}
Show(() => { int? value = 6; return RuntimeHelpers.Box(ref Unsafe.As<int?, byte>(ref value), typeof(int?).TypeHandle); });

static object Call(string name, object target, params object[] arguments)
{
    object result = typeof(Subject).GetMethod(name).Invoke(target, arguments);
    return $"{result} ({string.Join(", ", arguments)})";
}

static object Store(string name, object value)
{
    var subject = new Subject();
    typeof(Subject).GetField(name).SetValue(subject, value);
    return typeof(Subject).GetField(name).GetValue(subject);
}

static string Outcome(Func<object> action)
{
    try {
        return action()?.ToString() ?? "null";
    } catch (TargetInvocationException e) {
        return $"wrapped {e.InnerException.GetType().Name}: {e.InnerException.Message}";
    } catch (Exception e) {
        return $"{e.GetType().Name}: {e.Message}";
    }
}

static void Show(Func<object> action)
{
    string first = Outcome(action), second = Outcome(action);
    Console.WriteLine(first == second ? first : $"{first}, then {second}");
}

struct Point
{
    public int X;
    public string Name;
    public Point() => X = 1;
    public override string ToString() => $"{X}{Name}";
}

class Subject
{
    public int? Maybe;
    public long Wide;
    public static Point Origin;
    [ThreadStatic] public static string PerThread;
    public static readonly int Fixed = Environment.ProcessorCount;
    static int found = 11;

    public static void Swap(ref object text, ref int number) => (text, number) = (number, ((string)text).Length);
    public static int? Double(int? value) => value * 2;
    public static ref int Find(bool exists) => ref exists ? ref found : ref Unsafe.NullRef<int>();
    public static double Widen(long a, int b, Point c, double d, string e) => a + b + c.X + d + e.Length;
}

class Failing
{
    public static int Value;
    static Failing() => throw new FormatException();
}

// expect:  (5, 1)
// expect: 8 (4)
// expect:  ()
// expect: 11 (True)
// expect: wrapped NullReferenceException: The target method returned a null reference.
// expect: 12.5 (3, Friday, 2, 1.5, x)
// expect: 3
// expect: True
// expect: zzz
// expect: 6
// expect: 5
// expect: 1
// expect: 16
// expect: InvalidOperationException: Could not execute the method because either the method itself or the containing type is not fully instantiated.
// expect: ArgumentException: The given generic instantiation was invalid.
// expect: prepared
// expect: 3
// expect: null
// expect: -2
// expect: 9nine
// expect: mine
// expect: FieldAccessException: Cannot set initonly static field 'Fixed' after type 'Subject' is initialized.
// expect: direct
// expect: wrapped TypeInitializationException: The type initializer for 'Failing' threw an exception.
// expect: 1
// expect: Point
// expect: null
// expect: System.Int32
// expect: MissingMethodException: Cannot dynamically create an instance of type 'System.String'. Reason: Uninitialized Strings cannot be created.
// expect: ArgumentException: Uninitialized Strings cannot be created.
// expect: MissingMethodException: Cannot dynamically create an instance of type 'System.Int32[]'. Reason: Type is not supported.
// expect: ArgumentException: Type is not supported.
// expect: MissingMethodException: Cannot dynamically create an instance of type 'System.IDisposable'. Reason: Cannot create an instance of an interface.
// expect: MemberAccessException: Cannot create an instance of an interface.
// expect: ArgumentException: Cannot dynamically create an instance of type 'System.Action'. Reason: Type is not supported.
// expect: ArgumentException: Type is not supported.
// expect: MissingMethodException: Cannot dynamically create an instance of type 'System.Uri'. Reason: No parameterless constructor defined.
// expect: System.Uri
// expect: NotSupportedException: Cannot create boxed ByRef-like values.
// expect: NotSupportedException: Cannot create boxed ByRef-like values.
// expect: wrapped TypeInitializationException: The type initializer for 'Failing' threw an exception.
// expect: TypeInitializationException: The type initializer for 'Failing' threw an exception.
// expect: 6

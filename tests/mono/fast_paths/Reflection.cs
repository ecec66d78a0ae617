using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

[Flags] enum Rights : long { Read = 1, Write = 2, write = 4, Both = 3, Sign = long.MinValue }

class Base
{
    public int Count = 1;
    protected string name = "base";
    public virtual object Property { get; set; }
    public virtual string Say(object what) => "base " + what;
    public static int Twice(int n) => 2 * n;
}

class Derived : Base
{
    public new long Count = 2;
    public readonly Level level = Level.One;
    public int? maybe;
    public Pair pair;
    public IComparable comparable;
    public const int Constant = 3;
    public static object shared;
    public int this[int index] => index;
    public override string Say(object what) => "derived " + what;
    public void Fail(Exception failure) => throw failure;
    public string Optional(object what = null) => what + "!";
    public void Change(ref int n) => n++;
    public T Same<T>(T value) => value;
    public int? Maybe(int? n) => n;
}

abstract class Abstract { public Abstract() { } public abstract void Say(); }
class Hidden { Hidden() { } }
class Failing { public Failing() => throw Program.AnyFailure(); }
class Uninitialized { static Uninitialized() => throw new FormatException("in an initializer"); }
class Constrained<TStruct, TAny, TClass> where TStruct : struct where TClass : Base { public TStruct field; }

static partial class Program
{
    static readonly Type[] Types = new[] {
        null, typeof(Base), typeof(Derived), typeof(Abstract), typeof(Hidden), typeof(Failing), typeof(Uninitialized), typeof(Pair), typeof(Level),
        typeof(Rights), typeof(Enum), typeof(ValueType), typeof(void), typeof(int), typeof(int?), typeof(int[]), typeof(int[,]), typeof(int*),
        typeof(int).MakeByRefType(), typeof(IComparable), typeof(Action), typeof(DBNull), typeof(TypedReference), typeof(RuntimeArgumentHandle),
        typeof(Constrained<,,>), typeof(Constrained<int, Level, Base>), typeof(Nullable<>), new TypeDelegator(typeof(Derived)), new TypeDelegator(typeof(Level)),
    }.Concat(typeof(Constrained<,,>).GetGenericArguments()).ToArray();

    static object AnyValue() => OneOf<object>(null, 1, 2L, (sbyte)1, "text", Level.Low, new Pair(), new Base(), new Derived(), Missing.Value, AnyFailure());
    public static Exception AnyFailure() => OneOf<Exception>(new OverflowException("thrown"), new FormatException("thrown"), new MethodAccessException("thrown"));
    static T Make<T>() => Activator.CreateInstance<T>();

    static void Reflection()
    {
        Type type = OneOf(Types);
        var flags = (BindingFlags)(Below(128) | OneOf(0, 0x14, 0x3C));
        string name = OneOf(null, "", "Count", "count", "name", "Say", "Twice", "Property", "Item", "Same", "Sa*", "field", "Low");
        Func<MemberInfo, string> named = m => m?.ReflectedType + " " + m?.DeclaringType + " " + m;
        // The caller may write over what it is given.
        Func<Array, object> spoilt = list => { var shown = Show(list); Array.Clear(list, 0, list.Length); return shown; };
        Given(type, flags, name);
        Ask(() => All(type.IsValueType, type.IsEnum, type.IsClass));
        Ask(() => All(spoilt(type.GetFields(flags)), spoilt(type.GetProperties(flags)), spoilt(type.GetConstructors(flags)), type.GetMethods(flags).Length));
        Ask(() => named(type.GetField(name, flags)));
        Ask(() => named(type.GetMethod(name, flags)));
        Ask(() => named(type.GetProperty(name, flags)));
        Ask(() => spoilt(Enum.GetValues(type)));
        Ask(() => Activator.CreateInstance(type));
        Ask(OneOf<Func<object>>(Make<Base>, Make<Abstract>, Make<Hidden>, Make<Failing>, Make<Uninitialized>, Make<string>, Make<int[]>, Make<IComparable>,
                                () => Make<Pair>(), () => Make<int?>(), () => Make<Level>()));

        object target = Below(3) > 0 ? new Derived() : AnyValue(), value = AnyValue();
        object[] arguments = Rarely() ? OneOf(null, new object[0], new object[2]) : new[] { value };
        const BindingFlags own = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;
        Type owner = OneOf(typeof(Base), typeof(Derived), typeof(Derived), typeof(Constrained<,,>));
        FieldInfo field = OneOf(owner.GetFields(own));
        MethodInfo method = OneOf(OneOf(typeof(Base), typeof(Derived)).GetMethods(own));
        var how = OneOf(BindingFlags.Default, BindingFlags.Default, BindingFlags.ExactBinding, (BindingFlags)0x2000000);
        Given(target, value, arguments, field, method, how);
        Ask(() => All(method.Invoke(target, how, null, arguments, null), arguments));
        Ask(() => { field.SetValue(target, value); return null; });
        Ask(() => field.GetValue(target));

        var one = new Derived();
        Func<Delegate> anyDelegate = () => OneOf<Delegate>(
            new Func<object, string>(one.Say), new Converter<object, string>(one.Say), new Func<object, string>(new Derived().Say), new Func<object, string>(one.Optional),
            new Func<string, string>(one.Same), new Func<object, object>(one.Same), (Func<object, string>)one.Say + one.Optional,
            Delegate.CreateDelegate(typeof(Func<object, string>), one, "Say"), Delegate.CreateDelegate(typeof(Func<object, string>), one, typeof(Base).GetMethod("Say")),
            Delegate.CreateDelegate(typeof(Func<Derived, object, string>), OneOf(typeof(Base), typeof(Derived)).GetMethod("Say")),
            Delegate.CreateDelegate(typeof(Func<int, int>), OneOf(typeof(Base), typeof(Derived)).GetMethod("Twice", BindingFlags.Public | BindingFlags.Static | BindingFlags.FlattenHierarchy)));
        Delegate first = anyDelegate(), second = anyDelegate();
        Given(first.Method, second.Method);
        Ask(() => first.Equals(second));
    }

    static void Enums()
    {
        long bits = OneOf(Below(9), -Below(4), AnyBits());
        Enum value = OneOf<Enum>((Level)bits, (Rights)bits, (DayOfWeek)bits), flag = OneOf<Enum>(null, Level.One, Rights.Both, Rights.Sign);
        Type type = Rarely() ? OneOf(Types) : value.GetType();
        string text = OneOf(null, "", "Low", "low", " Low", "Write", "write", "WRITE", "Read, Write", "value__", "1", "-2", "Monday");
        bool ignoresCase = Below(2) == 0;
        Given(bits, type, text, ignoresCase);
        Ask(() => All(value.ToString(), value.GetHashCode(), ((Level)bits).GetHashCode(), ((Rights)bits).GetHashCode(), ((Rights)bits).HasFlag(Rights.Both)));
        Ask(() => value.HasFlag(flag));
        Ask(() => Enum.Parse(type, text, ignoresCase));
        Ask(() => All(Enum.TryParse(text, ignoresCase, out Rights parsed), parsed));
    }
}

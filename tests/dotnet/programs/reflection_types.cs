// Reflection on types: names, constructed types and their refusals, members that hide others, and tokens.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

[assembly: TypeForwardedTo(typeof(List<>))]

const BindingFlags All = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;

unsafe {
    Type function = typeof(delegate*<int, List<string>, void>);
    Show(() => $"{function} '{function.Name}' '{function.MakePointerType().Name}' {function.FullName == null}");
    Show(() => $"{List(function.GetFunctionPointerParameterTypes())} {typeof(delegate* unmanaged<int>).IsUnmanagedFunctionPointer}");
}
Show(() => $"{typeof(Derived.Inner<int>[,])} {typeof(int).MakeArrayType(1).Name} {typeof(List<>).GetGenericArguments()[0].DeclaringType}");
Show(() => $"{typeof(List<Derived>).IsVisible} {typeof(List<int>[]).IsVisible} {typeof(int[]).GetInterfaces().Length}");
Show(() => $"{typeof(IShape).GUID} {typeof(string).GUID}");
Show(() => List(typeof(int[,]).GetMembers(All | BindingFlags.DeclaredOnly).Cast<MethodBase>().Select(m => $"{m.Name} {m.Attributes:D}")));

Show(() => typeof(Nullable<>).MakeGenericType(typeof(string)));
Show(() => typeof(List<>).MakeGenericType(typeof(Span<int>)));
Show(() => typeof(Action<>).MakeGenericType(typeof(Span<int>)));
Show(() => typeof(Action<>).MakeGenericType(typeof(TypedReference)));
Show(() => typeof(Span<int>).MakeArrayType());
Show(() => typeof(void).MakeArrayType(2));
Show(() => typeof(int).MakeArrayType(33));
Show(() => typeof(int).MakeByRefType().MakeArrayType());
Show(() => typeof(int).MakeByRefType().MakeByRefType());
Show(() => typeof(int).MakeByRefType().MakePointerType());
Show(() => typeof(Derived).GetMethod("Pick").MakeGenericMethod(typeof(int)));
Show(() => typeof(Derived).GetMethod("Pick").MakeGenericMethod(typeof(List<int>)));

Show(() => List(typeof(Derived).GetMembers().Where(m => m.DeclaringType != typeof(object)).Select(m => $"{m.DeclaringType.Name}.{m.Name}")));
Show(() => typeof(Derived).GetMethod("Area").GetBaseDefinition().DeclaringType);
Show(() => List(typeof(Derived).GetInterfaceMap(typeof(IShape)).TargetMethods.Select(m => $"{m.DeclaringType.Name}.{m.Name}")));
Show(() => typeof(Derived).GetInterfaceMap(typeof(IDisposable)));
Show(() => typeof(Derived).GetInterfaceMap(typeof(string)));
Show(() => typeof(Derived).GetMethod("ÄNDERN", All | BindingFlags.IgnoreCase).Name.Length);
Show(() => List(typeof(Derived).GetField("Flag").GetRequiredCustomModifiers()));
Show(() => $"{List(Enum.GetNames<Level>())} {List(Enum.GetValuesAsUnderlyingType<Level>().Cast<sbyte>())}");

Module module = typeof(Derived).Module;
Show(() => module.ResolveMember(typeof(Base<>).GetMethod("Area").MetadataToken).DeclaringType);
Show(() => module.ResolveField(typeof(Derived).GetField("Limit").MetadataToken).GetValue(null));
Show(() => module.ResolveType(0x0200FFFF));
MethodBody body = typeof(Derived).GetMethod("Pick").GetMethodBody();
Show(() => $"{body.LocalVariables[0].LocalType} {List(body.ExceptionHandlingClauses.Select(c => c.Flags))} {body.ExceptionHandlingClauses[0].CatchType}");
Show(() => $"{Derived.Inner<int>.Current<string>()} {Derived.Inner<int>.Current<string>().DeclaringType}");
Show(() => $"{RuntimeHelpers.SizeOf(typeof(Guid).TypeHandle)} {RuntimeHelpers.SizeOf(typeof(string).TypeHandle)}");
Show(() => $"{Unsafe.SizeOf<Mixed>()} {Unsafe.SizeOf<Mixed?>()} {Marshal.SizeOf<Mixed>()} {default(Mixed?).HasValue}");
Show(() => $"{FailureOf(() => typeof(Huge).MakeArrayType())} {FailureOf(() => Array.CreateInstance(typeof(Huge), 1, 1))}");
Show(() => List(module.Assembly.GetForwardedTypes().Select(t => t.Name).Order()));

static string FailureOf(Action action)
{
    try {
        action();
        return "none";
    } catch (Exception e) {
        return e.GetType().Name;
    }
}

static string List<T>(IEnumerable<T> items) => string.Join(", ", items);

static void Show(Func<object> action)
{
    try {
        Console.WriteLine(action());
    } catch (Exception e) {
        Console.WriteLine($"{e.GetType().Name}: {e.Message.Replace(typeof(object).Assembly.FullName, "CoreLib").Split(" is not valid in")[0]}");
    }
}

// Its reference lets the runtime reorder it, but not in its C form.
struct Mixed
{
    public byte Before;
    public string Text;
    public byte After;
}

[StructLayout(LayoutKind.Sequential, Size = 65536)]
struct Huge { }

enum Level : sbyte { High = 1, Low = -1, None = 0 }

[Guid("0badf00d-1234-5678-9abc-def012345678")]
interface IShape
{
    static virtual int Sides() => 0;
    int Area();
    string Describe() => "shape";
}

abstract class Base<T>
{
    public T Inherited;
    public virtual int Area() => 0;
    public virtual T Size => default;
    public int Hidden => 0;
}

class Derived : Base<long>, IShape
{
    [ThreadStatic] public static int PerThread;
    public const int Limit = 7;
    public static int Shared;
    public volatile bool Flag;
    public override int Area() => 1;
    public override long Size => 1;
    public new int Hidden => 1;
    void ändern() { }

    public static T Pick<T>(Func<T> make) where T : class
    {
        try {
            return make();
        } catch (FormatException) {
            return null;
        } finally {
            Shared++;
        }
    }

    public class Inner<T>
    {
        public static MethodBase Current<U>() => MethodBase.GetCurrentMethod();
    }
}

// expect: System.Void(System.Int32, System.Collections.Generic.List`1[System.String]) '' '*' True
// expect: System.Int32, System.Collections.Generic.List`1[System.String] True
// expect: Derived+Inner`1[System.Int32][,] Int32[*] System.Collections.Generic.List`1[T]
// expect: False True 11
// expect: 0badf00d-1234-5678-9abc-def012345678 3127f6f0-3cbc-3027-b4a5-81cdc58f3883
// expect: Get 6, Set 6, Address 6, .ctor 4102, .ctor 4102
// expect: ArgumentException: GenericArguments[0], 'System.String', on 'System.Nullable`1[T]' violates the constraint of type 'T'.
// expect: ArgumentException: GenericArguments[0], 'System.Span`1[System.Int32]', on 'System.Collections.Generic.List`1[T]' violates the constraint of type 'T'.
// expect: System.Action`1[System.Span`1[System.Int32]]
// expect: TypeLoadException: The generic type 'System.Action`1' was used with an invalid instantiation in assembly 'CoreLib'.
// expect: TypeLoadException: Could not create array type 'System.Span`1[System.Int32][]' from assembly 'CoreLib' because the element type is ByRef-like.
// expect: TypeLoadException: Could not create array type 'System.Void[,]' from assembly 'CoreLib' because the element type is System.Void.
// expect: TypeLoadException: 'System.Int32[,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,]' from assembly 'CoreLib' has too many dimensions.
// expect: TypeLoadException: Could not create array type 'System.Int32&' from assembly 'CoreLib' because the element type is ByRef.
// expect: TypeLoadException: Could not create a ByRef of a ByRef. Type: 'System.Int32&'. Assembly: 'CoreLib'.
// expect: TypeLoadException: Could not create a pointer to a ByRef. Type: 'System.Int32&'. Assembly: 'CoreLib'.
// expect: ArgumentException: GenericArguments[0], 'System.Int32', on 'T Pick[T](System.Func`1[T])' violates the constraint of type 'T'.
// expect: System.Collections.Generic.List`1[System.Int32] Pick[List`1](System.Func`1[System.Collections.Generic.List`1[System.Int32]])
// expect: Derived.Area, Derived.get_Size, Derived.get_Hidden, Derived.Pick, Base`1.get_Hidden, Derived..ctor, Derived.Size, Derived.Hidden, Derived.Flag, Derived.Shared, Derived.PerThread, Derived.Limit, Base`1.Inherited, Derived.Inner`1
// expect: Base`1[System.Int64]
// expect: Derived.Area, IShape.Describe, IShape.Sides
// expect: ArgumentException: Interface not found.
// expect: ArgumentException: Type passed must be an interface.
// expect: 6
// expect: System.Runtime.CompilerServices.IsVolatile
// expect: None, High, Low 0, 1, -1
// expect: Base`1[T]
// expect: 7
// expect: ArgumentOutOfRangeException: Token 200ffff
// expect: T Clause, Finally System.FormatException
// expect: System.Reflection.MethodBase Current[U]() Derived+Inner`1[T]
// expect: 16 8
// expect: 16 24 24 False
// expect: TypeLoadException TypeLoadException
// expect: Enumerator, List`1

// TypeBuilder: members of several types defined in turn keep their tokens, and a type that is needed is asked for.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;

public interface IEcho
{
    KeyValuePair<T, Environment.SpecialFolder> Echo<T>(T value) where T : IComparable<T>;
}

class Hidden
{
    static int Answer() => 42;
}

namespace System.Runtime.CompilerServices
{
    public class IgnoresAccessChecksToAttribute(string name) : Attribute
    {
        public string Name => name;
    }
}

static class Program
{
    const MethodAttributes Static = MethodAttributes.Public | MethodAttributes.Static;
    const BindingFlags Declared = BindingFlags.Public | BindingFlags.Static | BindingFlags.Instance | BindingFlags.DeclaredOnly;

    static ModuleBuilder NewModule(string name = "Emitted") =>
        AssemblyBuilder.DefineDynamicAssembly(new AssemblyName(name), AssemblyBuilderAccess.Run).DefineDynamicModule("M");

    static MethodBuilder Returning(MethodBuilder method, Action<ILGenerator> write)
    {
        write(method.GetILGenerator());
        method.GetILGenerator().Emit(OpCodes.Ret);
        return method;
    }

    static void Interleaved()
    {
        ModuleBuilder module = NewModule();
        TypeBuilder[] types = [module.DefineType("N.A", TypeAttributes.Public), module.DefineType("N.B", TypeAttributes.Public)];
        var tokens = new Dictionary<string, int>();
        for (int i = 0; i < 6; i++)
        {
            TypeBuilder type = types[i % 2];
            FieldBuilder field = type.DefineField("f" + i, typeof(int), FieldAttributes.Public | FieldAttributes.Static | FieldAttributes.Literal);
            field.SetConstant(i);
            MethodBuilder getter = Returning(type.DefineMethod("m" + i, Static, typeof(int), []), il => il.Emit(OpCodes.Ldc_I4, i));
            getter.DefineParameter(0, ParameterAttributes.Retval, null);
            type.DefineProperty("p" + i, 0, typeof(int), []).SetGetMethod(getter);
            type.DefineEvent("e" + i, 0, typeof(Action)).SetAddOnMethod(getter);
            type.SetCustomAttribute(new CustomAttributeBuilder(typeof(ObsoleteAttribute).GetConstructor([typeof(string)]), ["a" + i]));
            tokens[field.Name] = field.MetadataToken;
            tokens[getter.Name] = getter.MetadataToken;
        }
        foreach (Type type in types.Select(t => t.CreateType()))
        {
            Console.WriteLine(string.Join(" ", type.GetMembers(Declared).Select(m => m.Name)));
            Console.WriteLine(string.Join(" ", type.GetProperties().Select(p => p.GetValue(null))
                .Concat(type.GetFields().Select(f => f.GetRawConstantValue()))
                .Concat(type.GetCustomAttributesData().Select(a => a.ConstructorArguments[0].Value))));
        }
        Console.WriteLine(tokens.All(t => module.ResolveMember(t.Value) is var m && m.Name == t.Key && m.MetadataToken == t.Value));
    }

    static void Generic()
    {
        TypeBuilder type = NewModule().DefineType("Echo`1", TypeAttributes.Public, null, [typeof(IEcho)]);
        type.DefineGenericParameters("U")[0].SetGenericParameterAttributes(GenericParameterAttributes.ReferenceTypeConstraint);
        MethodBuilder echo = type.DefineMethod("Other", MethodAttributes.Private | MethodAttributes.Virtual | MethodAttributes.NewSlot);
        GenericTypeParameterBuilder t = echo.DefineGenericParameters("T")[0];
        t.SetInterfaceConstraints(typeof(IComparable<>).MakeGenericType(t));
        Type pair = typeof(KeyValuePair<,>).MakeGenericType(t, typeof(Environment.SpecialFolder));
        echo.SetSignature(pair, null, null, [t], null, null);
        Returning(echo, il =>
        {
            il.Emit(OpCodes.Ldarg_1);
            il.Emit(OpCodes.Ldc_I4_0);
            il.Emit(OpCodes.Newobj, TypeBuilder.GetConstructor(pair, typeof(KeyValuePair<,>).GetConstructors()[0]));
        });
        type.DefineMethodOverride(echo, typeof(IEcho).GetMethod("Echo"));
        var instance = (IEcho)Activator.CreateInstance(type.CreateType().MakeGenericType(typeof(string)));
        Console.WriteLine($"{instance.GetType()} {instance.Echo(1.5)}");
    }

    static void Incomplete()
    {
        ModuleBuilder module = NewModule();
        TypeBuilder Struct(string name) => module.DefineType(name, TypeAttributes.Public | TypeAttributes.Sealed, typeof(ValueType));
        TypeBuilder outer = module.DefineType("Outer", TypeAttributes.Public), part = Struct("Part"), later = module.DefineType("Later");
        TypeBuilder inner = outer.DefineNestedType("Inner", TypeAttributes.NestedPublic);
        part.DefineField("x", typeof(long), FieldAttributes.Public);
        outer.DefineField("part", part, FieldAttributes.Public);
        outer.DefineField("later", typeof(List<>).MakeGenericType(later), FieldAttributes.Public);
        outer.DefineField("shared", later, FieldAttributes.Public | FieldAttributes.Static);
        AppDomain.CurrentDomain.TypeResolve += (_, e) =>
        {
            Console.WriteLine("asked for " + e.Name);
            return e.Name == "Part" ? part.CreateType().Assembly : null;
        };
        Type created = outer.CreateType();
        later.CreateType();
        inner.CreateType();
        Console.WriteLine(string.Join(" ", created.GetFields().Select(f => f.FieldType).Concat(created.GetNestedTypes())));

        TypeBuilder broken = Struct("Broken");
        broken.DefineField("never", Struct("N.Never"), FieldAttributes.Public);
        try { broken.CreateType(); }
        catch (TypeLoadException e) { Console.WriteLine(e.Message); }
    }

    // Two assemblies have one name, and the first has global members.
    static void SeveralAssemblies()
    {
        ModuleBuilder first = NewModule(), second = NewModule();
        FieldBuilder data = first.DefineInitializedData("data", [1, 2, 0, 0], FieldAttributes.Public);
        MethodBuilder global = Returning(first.DefineGlobalMethod("Global", Static, typeof(int), []), il =>
        {
            il.Emit(OpCodes.Ldsflda, data);
            il.Emit(OpCodes.Ldind_I4);
        });
        first.CreateGlobalFunctions();
        TypeBuilder callee = first.DefineType("T", TypeAttributes.Public), caller = second.DefineType("T", TypeAttributes.Public);
        MethodBuilder target = Returning(callee.DefineMethod("F", Static, typeof(int), [callee]), il => il.Emit(OpCodes.Call, global));
        Returning(caller.DefineMethod("F", Static, typeof(int), []), il =>
        {
            il.Emit(OpCodes.Ldnull);
            il.Emit(OpCodes.Call, target);
        });
        Type created = caller.CreateType();
        callee.CreateType();
        Console.WriteLine($"{created.GetMethod("F").Invoke(null, null)} {first.GetMethod("Global").Invoke(null, null)}");
    }

    static void Access(bool ignoresChecks)
    {
        ModuleBuilder module = NewModule();
        if (ignoresChecks)
            ((AssemblyBuilder)module.Assembly).SetCustomAttribute(new CustomAttributeBuilder(
                typeof(IgnoresAccessChecksToAttribute).GetConstructors()[0], [typeof(Program).Assembly.GetName().Name]));
        TypeBuilder type = module.DefineType("T");
        Returning(type.DefineMethod("F", Static, typeof(int), []),
            il => il.Emit(OpCodes.Call, typeof(Hidden).GetMethod("Answer", BindingFlags.NonPublic | BindingFlags.Static)));
        try { Console.WriteLine(type.CreateType().GetMethod("F").CreateDelegate<Func<int>>()()); }
        catch (MethodAccessException) { Console.WriteLine("no access"); }
    }

    static string Outcome(Action<TypeBuilder> define, TypeAttributes attributes = TypeAttributes.Public, int size = 0)
    {
        try
        {
            TypeBuilder type = NewModule().DefineType("Odd", attributes, null, size);
            define(type);
            return $"{type.CreateType().GetFields().Length}";
        }
        catch (Exception e)
        {
            return e.GetType().Name.Replace("Exception", "");
        }
    }

    static void Oddities()
    {
        const MethodAttributes Virtual = MethodAttributes.Public | MethodAttributes.Virtual;
        static void Show(params string[] outcomes) => Console.WriteLine(string.Join(" ", outcomes));
        static MethodBuilder Empty(TypeBuilder type, MethodAttributes attributes, CallingConventions convention = CallingConventions.Standard) =>
            Returning(type.DefineMethod("m", attributes, convention), il => { });

        Show(Outcome(t => t.SetParent(typeof(ArraySegment<>))),
             Outcome(t => t.SetParent(typeof(List<>))),
             Outcome(t => t.SetParent(typeof(Random)), TypeAttributes.Interface | TypeAttributes.Abstract),
             Outcome(t => t.AddInterfaceImplementation(typeof(ArraySegment<>))),
             Outcome(t => t.AddInterfaceImplementation(typeof(List<>).GetGenericArguments()[0])));
        Show(Outcome(t => { MethodBuilder method = Empty(t, Virtual); t.DefineMethodOverride(method, method); }),
             Outcome(t => t.DefineMethodOverride(Empty(t, Virtual), typeof(IComparable<>).GetMethod("CompareTo"))),
             Outcome(t => Empty(t, Static, CallingConventions.HasThis)),
             Outcome(t => t.DefineConstructor(Static, CallingConventions.Standard, [typeof(int)]).GetILGenerator().Emit(OpCodes.Ret)),
             Outcome(t => t.DefineConstructor(Static, CallingConventions.VarArgs, []).GetILGenerator().Emit(OpCodes.Ret)));
        Show(Outcome(t => t.DefineField("f", typeof(int), FieldAttributes.FieldAccessMask)),
             Outcome(t => t.DefineField("f", typeof(int), FieldAttributes.Public).SetOffset(-1)),
             Outcome(t => t.DefineField("f", typeof(int), FieldAttributes.Public | FieldAttributes.Literal)),
             Outcome(t => t.DefineField("f", typeof(List<>), FieldAttributes.Public)),
             Outcome(t => { }, size: int.MaxValue));

        TypeBuilder unflagged = NewModule().DefineType("Unflagged");
        unflagged.DefineEvent("e", (EventAttributes)(-1), typeof(Action)).SetAddOnMethod(Empty(unflagged, Virtual));
        Type derived = NewModule().DefineEnum("Derived", TypeAttributes.Public, typeof(DayOfWeek)).CreateType();
        Console.WriteLine($"{unflagged.CreateType().GetEvent("e").Attributes} {Enum.GetUnderlyingType(derived)}");
    }

    static void Main()
    {
        Interleaved();
        Generic();
        SeveralAssemblies();
        Access(false);
        Access(true);
        Incomplete();
        Oddities();
    }
}

// expect: m0 m2 m4 .ctor p0 p2 p4 e0 e2 e4 f0 f2 f4
// expect: 0 2 4 0 2 4 a0 a2 a4
// expect: m1 m3 m5 .ctor p1 p3 p5 e1 e3 e5 f1 f3 f5
// expect: 1 3 5 1 3 5 a1 a3 a5
// expect: True
// expect: Echo`1[System.String] [1.5, Desktop]
// expect: 513 513
// expect: no access
// expect: 42
// expect: asked for Part
// expect: Part System.Collections.Generic.List`1[Later] Later Outer+Inner
// expect: asked for N.Never
// expect: Could not load type 'N.Never' from assembly 'Emitted, Version=0.0.0.0, Culture=neutral, PublicKeyToken=null'.
// expect: TypeLoad BadImageFormat TypeLoad TypeLoad TypeLoad
// expect: TypeLoad TypeLoad TypeLoad TypeLoad TypeLoad
// expect: TypeLoad Argument 1 1 0
// expect: None System.Int32

// Types made with Reflection.Emit: run at once, then saved, loaded and run again.
using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Reflection.Emit;

public interface IGreeter { string Greet(string name); }

static class Program
{
    const MethodAttributes Static = MethodAttributes.Public | MethodAttributes.Static;

    // class Box<T> { public List<T> Items = new List<T>(); public static U First<U>(U[] all) => all[0]; }
    static TypeBuilder DefineBox(ModuleBuilder module, out ConstructorBuilder constructor, out FieldBuilder items, out MethodBuilder first)
    {
        TypeBuilder box = module.DefineType("Made.Box`1", TypeAttributes.Public);
        Type list = typeof(List<>).MakeGenericType(box.DefineGenericParameters("T"));
        items = box.DefineField("Items", list, FieldAttributes.Public);
        constructor = box.DefineConstructor(MethodAttributes.Public, CallingConventions.Standard, Type.EmptyTypes);
        ILGenerator il = constructor.GetILGenerator();
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Newobj, TypeBuilder.GetConstructor(list, typeof(List<>).GetConstructor(Type.EmptyTypes)));
        il.Emit(OpCodes.Stfld, items);
        il.Emit(OpCodes.Ret);

        first = box.DefineMethod("First", Static);
        Type u = first.DefineGenericParameters("U")[0];
        first.SetReturnType(u);
        first.SetParameters(u.MakeArrayType());
        il = first.GetILGenerator();
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Ldc_I4_0);
        il.Emit(OpCodes.Ldelem, u);
        il.Emit(OpCodes.Ret);
        return box;
    }

    static void DefineGreet(TypeBuilder greeter, MethodInfo prefix)
    {
        MethodBuilder greet = greeter.DefineMethod("Hidden", MethodAttributes.Private | MethodAttributes.Virtual | MethodAttributes.NewSlot, typeof(string), new[] { typeof(string) });
        greet.DefineParameter(1, ParameterAttributes.None, "name");
        greeter.DefineMethodOverride(greet, typeof(IGreeter).GetMethod("Greet"));
        ILGenerator il = greet.GetILGenerator();
        LocalBuilder text = il.DeclareLocal(typeof(string));
        il.BeginExceptionBlock();
        il.Emit(OpCodes.Call, prefix);
        il.Emit(OpCodes.Ldarg_1);
        il.Emit(OpCodes.Callvirt, typeof(string).GetMethod("ToUpperInvariant"));
        il.Emit(OpCodes.Call, typeof(string).GetMethod("Concat", new[] { typeof(string), typeof(string) }));
        il.Emit(OpCodes.Stloc, text);
        il.BeginCatchBlock(typeof(NullReferenceException));
        il.Emit(OpCodes.Callvirt, typeof(object).GetMethod("GetType"));
        il.Emit(OpCodes.Callvirt, typeof(MemberInfo).GetMethod("get_Name"));
        il.Emit(OpCodes.Stloc, text);
        il.EndExceptionBlock();
        il.Emit(OpCodes.Ldloc, text);
        il.Emit(OpCodes.Ret);
    }

    static void Build(AssemblyBuilder assembly, ModuleBuilder module)
    {
        EnumBuilder colour = module.DefineEnum("Made.Colour", TypeAttributes.Public, typeof(byte));
        colour.DefineLiteral("Red", (byte)7);
        ConstructorBuilder newBox;
        FieldBuilder items;
        MethodBuilder first;
        TypeBuilder box = DefineBox(module, out newBox, out items, out first);

        TypeBuilder greeter = module.DefineType("Made.Greeter", TypeAttributes.Public, null, new[] { typeof(IGreeter) });
        greeter.SetCustomAttribute(new CustomAttributeBuilder(typeof(ObsoleteAttribute).GetConstructor(new[] { typeof(string), typeof(bool) }), new object[] { "old", true }));
        TypeBuilder inner = greeter.DefineNestedType("Inner", TypeAttributes.NestedPublic);
        MethodBuilder prefix = inner.DefineMethod("get_Prefix", Static, typeof(string), null);
        inner.DefineProperty("Prefix", PropertyAttributes.None, typeof(string), null).SetGetMethod(prefix);
        ILGenerator il = prefix.GetILGenerator();
        il.Emit(OpCodes.Ldstr, "hello,you");
        il.Emit(OpCodes.Ldnull);
        il.Emit(OpCodes.Callvirt, typeof(string).GetMethod("Split", new[] { typeof(char[]) }));
        il.Emit(OpCodes.Call, TypeBuilder.GetMethod(box.MakeGenericType(colour), first).MakeGenericMethod(typeof(string)));
        il.Emit(OpCodes.Ret);
        DefineGreet(greeter, prefix);

        MethodBuilder main = module.DefineGlobalMethod("Make", Static, typeof(int), null);
        il = main.GetILGenerator();
        il.Emit(OpCodes.Newobj, TypeBuilder.GetConstructor(box.MakeGenericType(greeter), newBox));
        il.Emit(OpCodes.Ldfld, TypeBuilder.GetField(box.MakeGenericType(greeter), items));
        il.Emit(OpCodes.Call, typeof(Console).GetMethod("WriteLine", new[] { typeof(object) }));
        il.Emit(OpCodes.Ldc_I4_5);
        il.Emit(OpCodes.Ret);
        assembly.SetEntryPoint(main);

        greeter.CreateType();
        inner.CreateType();
        box.CreateType();
        colour.CreateType();
        module.CreateGlobalFunctions();
    }

    static void Use(Assembly assembly)
    {
        Type type = assembly.GetType("Made.Greeter");
        var greeter = (IGreeter)Activator.CreateInstance(type);
        Console.WriteLine(greeter.Greet("all") + " " + greeter.Greet(null) + " " + type.GetCustomAttribute<ObsoleteAttribute>().Message);
        Type inner = type.GetNestedType("Inner");
        Console.WriteLine(inner.AssemblyQualifiedName + " " + (inner.DeclaringType == type) + " " + inner.GetProperty("Prefix").GetValue(null));
        Console.WriteLine(Enum.ToObject(assembly.GetType("Made.Colour"), 7) + " " + type.Module.GetMethod("Make").Invoke(null, null));
    }

    static void Main()
    {
        string file = Guid.NewGuid() + ".exe", path = Path.Combine(Path.GetTempPath(), file);
        AssemblyBuilder assembly = AppDomain.CurrentDomain.DefineDynamicAssembly(new AssemblyName("Made, Version=1.2.0.0"), AssemblyBuilderAccess.RunAndSave, Path.GetTempPath());
        Build(assembly, assembly.DefineDynamicModule(file, file));
        assembly.Save(file);
        Use(assembly);
        Assembly saved = Assembly.Load(File.ReadAllBytes(path));
        File.Delete(path);
        Use(saved);
        Console.WriteLine(saved.EntryPoint.Name);
    }
}

// The saved half expects what the run half does: Mono 6.8 cannot save this assembly.
// expect: hello,youALL NullReferenceException old
// expect: Made.Greeter+Inner, Made, Version=1.2.0.0, Culture=neutral, PublicKeyToken=null True hello,you
// expect: System.Collections.Generic.List`1[Made.Greeter]
// expect: Red 5
// expect: hello,youALL NullReferenceException old
// expect: Made.Greeter+Inner, Made, Version=1.2.0.0, Culture=neutral, PublicKeyToken=null True hello,you
// expect: System.Collections.Generic.List`1[Made.Greeter]
// expect: Red 5
// expect: Make

// A builder's pseudo-attributes become flags, layouts, imports and marshalling, and bad ones are refused.
using System;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

static class Program
{
    static CustomAttributeBuilder Attribute<T>(object[] arguments, params (string Name, object Value)[] fields) =>
        new(typeof(T).GetConstructor(arguments.Select(a => a.GetType()).ToArray()), arguments,
            fields.Select(f => typeof(T).GetField(f.Name)).ToArray(), fields.Select(f => f.Value).ToArray());

    static void Main()
    {
        ModuleBuilder module = AssemblyBuilder.DefineDynamicAssembly(new AssemblyName("A"), AssemblyBuilderAccess.RunAndCollect)
            .DefineDynamicModule("M");
        TypeBuilder type = module.DefineType("S", TypeAttributes.Public | TypeAttributes.Sealed, typeof(ValueType));
        type.SetCustomAttribute(Attribute<StructLayoutAttribute>([LayoutKind.Explicit], ("Size", 32), ("CharSet", CharSet.Unicode)));
        type.SetCustomAttribute(Attribute<SpecialNameAttribute>([]));
        FieldBuilder text = type.DefineField("text", typeof(string), FieldAttributes.Public);
        text.SetCustomAttribute(Attribute<FieldOffsetAttribute>([8]));
        text.SetCustomAttribute(Attribute<MarshalAsAttribute>([UnmanagedType.ByValTStr], ("SizeConst", 5)));

        MethodBuilder length = type.DefineMethod("Length", MethodAttributes.Public | MethodAttributes.Static, typeof(nint), [typeof(string)]);
        length.SetCustomAttribute(Attribute<DllImportAttribute>(["libc"], ("EntryPoint", "strlen"), ("SetLastError", true)));
        length.SetCustomAttribute(Attribute<MethodImplAttribute>([MethodImplOptions.NoInlining]));
        ParameterBuilder parameter = length.DefineParameter(1, ParameterAttributes.None, "s");
        parameter.SetCustomAttribute(Attribute<InAttribute>([]));
        parameter.SetCustomAttribute(Attribute<MarshalAsAttribute>([UnmanagedType.LPWStr]));

        foreach (CustomAttributeBuilder bad in new[] { Attribute<InAttribute>([]), Attribute<GuidAttribute>(["x"]),
                     Attribute<StructLayoutAttribute>([LayoutKind.Sequential], ("Pack", 3)) })
            try { type.SetCustomAttribute(bad); }
            catch (ArgumentException e) { Console.WriteLine(e.Message); }

        Type created = type.CreateType();
        MethodInfo method = created.GetMethod("Length");
        Console.WriteLine($"{created.Attributes}; {created.GetCustomAttributesData().Count} {created.IsCollectible}");
        Console.WriteLine($"{Marshal.SizeOf(created)} {Marshal.OffsetOf(created, "text")} " +
                          created.GetField("text").GetCustomAttribute<MarshalAsAttribute>().SizeConst);
        Console.WriteLine($"{method.Attributes}; {method.MethodImplementationFlags}; {method.GetParameters()[0].Attributes}");
        Console.WriteLine($"{method.GetCustomAttribute<DllImportAttribute>().SetLastError} {method.Invoke(null, ["abc"])}");
    }
}

// expect: Invalid custom attribute provided.
// expect: Invalid custom attribute provided.
// expect: Invalid custom attribute provided.
// expect: Public, ExplicitLayout, Sealed, SpecialName, UnicodeClass; 0 True
// expect: 32 8 5
// expect: Public, Static, PinvokeImpl; 136; In, HasFieldMarshal
// expect: True 1

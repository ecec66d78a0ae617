// Reflection below the level of members: tokens, method bodies, modifiers and an assembly's own tables.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

[StructLayout(LayoutKind.Sequential, Pack = 2, Size = 12)]
struct Packed { public byte Small; public int Large; }

struct Outer { public Packed Inner; public string Name; }

class Box { public Outer Held; }

class Late { static Late() { Console.WriteLine("initialised"); } }

public class NoteAttribute : Attribute
{
    public NoteAttribute(Type type, object boxed, DayOfWeek[] days) { Text = $"{type} {boxed} {string.Join("+", days)}"; }
    public string Text;
    public object Extra { get; set; }
}

static class Program
{
    static volatile int flag;
    static int Number { get { return flag; } }

    static string Guarded(int count)
    {
        try {
            var items = new List<long>(count);
            return "size " + items.Capacity + flag;
        } catch (ArgumentException) {
            return null;
        } finally {
            flag = 0;
        }
    }

    static void Show(params object[] values) => Console.WriteLine(string.Join(" | ", values));

    static void Try(Action action)
    {
        try { action(); } catch (Exception e) { Show(e.GetType().Name); }
    }

    static int OperandOf(byte[] code, OpCode op, byte table)
    {
        return BitConverter.ToInt32(code, 1 + Enumerable.Range(0, code.Length - 4).First(i => code[i] == (byte)op.Value && code[i + 4] == table));
    }

    static void Bodies(MethodInfo method, Module module)
    {
        MethodBody body = method.GetMethodBody();
        Show(body.InitLocals, string.Join(",", body.LocalVariables.Select(local => local.LocalType.Name)));
        Show(string.Join(",", body.ExceptionHandlingClauses.Select(clause => clause.Flags)), body.ExceptionHandlingClauses[0].CatchType);
        byte[] code = body.GetILAsByteArray();
        Show(module.ResolveString(OperandOf(code, OpCodes.Ldstr, 0x70)), module.ResolveMember(OperandOf(code, OpCodes.Ldsfld, 0x04)));
        Show(module.ResolveMethod(OperandOf(code, OpCodes.Newobj, 0x0A)).DeclaringType, module.ResolveSignature(body.LocalSignatureMetadataToken)[0]);
        Show(typeof(IDisposable).GetMethod("Dispose").GetMethodBody() == null);
    }

    static void Tokens(MethodInfo method, FieldInfo field, Module module)
    {
        Show(module.ResolveType(typeof(Packed).MetadataToken), module.ResolveField(field.MetadataToken) == field, module.ResolveMethod(method.MetadataToken) == method);
        Show(method.GetParameters()[0].MetadataToken >> 24, module.MetadataToken, module.GetTypes().Contains(typeof(Late)));
        Try(() => module.ResolveType(method.MetadataToken));
        Try(() => module.ResolveMethod(0x06FFFFFF));
        Try(() => module.ResolveString(field.MetadataToken));
        module.GetPEKind(out PortableExecutableKinds kind, out ImageFileMachine machine);
        Show(kind, machine);
        RuntimeMethodHandle add = typeof(List<int>).GetMethod("Add").MethodHandle;
        Show(MethodBase.GetMethodFromHandle(add, typeof(List<int>).TypeHandle));
    }

    static void Layouts(MethodInfo method, FieldInfo field)
    {
        Show(field.GetRequiredCustomModifiers().Single().Name, field.GetOptionalCustomModifiers().Length);
        Show(method.ReturnParameter.GetRequiredCustomModifiers().Length, typeof(Program).GetProperty("Number", (BindingFlags)(-1)).GetRequiredCustomModifiers().Length);
        Show(typeof(Packed).StructLayoutAttribute.Pack, typeof(Packed).StructLayoutAttribute.Size, typeof(int).MakePointerType());
        var outer = new Outer();
        FieldInfo name = typeof(Outer).GetField("Name");
        name.SetValueDirect(__makeref(outer), "direct");
        Show(outer.Name, name.GetValueDirect(__makeref(outer)));
        var box = new Box();
        box.Held.Inner.Large = 7;
        FieldInfo[] path = { typeof(Box).GetField("Held"), typeof(Outer).GetField("Inner") };
        Show(((Packed)TypedReference.ToObject(TypedReference.MakeTypedReference(box, path))).Large);
        object boxed = outer;
        Show(ReferenceEquals(RuntimeHelpers.GetObjectValue(boxed), boxed), ReferenceEquals(RuntimeHelpers.GetObjectValue(box), box));
        RuntimeHelpers.RunClassConstructor(typeof(Late).TypeHandle);
        Show(((Array)Activator.CreateInstance(typeof(int[,]), 2, 3)).Length);
    }

    static void Assemblies(Assembly own)
    {
        Show(own.GetModules().Length, own.GetFiles().Length, own.GetManifestResourceNames().Length, own.GlobalAssemblyCache);
        Show(string.Join(",", own.GetReferencedAssemblies().Select(name => name.Name).OrderBy(name => name, StringComparer.Ordinal)));
        Show(AssemblyName.GetAssemblyName(own.Location).Name, AppDomain.CurrentDomain.FriendlyName, AppDomain.CurrentDomain.GetAssemblies().Contains(own));
        Show(typeof(object).Assembly.GetManifestResourceNames().Contains("mscorlib.xml"));
        Try(() => own.GetSatelliteAssembly(new System.Globalization.CultureInfo("de")));
    }

    static void Emitted()
    {
        TypeBuilder type = AssemblyBuilder.DefineDynamicAssembly(new AssemblyName("made"), AssemblyBuilderAccess.Run).DefineDynamicModule("made").DefineType("Made");
        type.SetCustomAttribute(new CustomAttributeBuilder(typeof(NoteAttribute).GetConstructors()[0],
            new object[] { typeof(List<int>), 2.5, new[] { DayOfWeek.Monday, DayOfWeek.Friday } },
            new[] { typeof(NoteAttribute).GetProperty("Extra") }, new object[] { "more" }));
        type.DefinePInvokeMethod("abs", "libc", MethodAttributes.Public | MethodAttributes.Static | MethodAttributes.PinvokeImpl, CallingConventions.Standard,
            typeof(int), new[] { typeof(int) }, CallingConvention.Cdecl, CharSet.Ansi).SetImplementationFlags(MethodImplAttributes.PreserveSig);
        Type made = type.CreateType();
        NoteAttribute note = made.GetCustomAttribute<NoteAttribute>();
        Show(note.Text, note.Extra, made.GetMethod("abs").Invoke(null, new object[] { -4 }));
    }

    static void Main()
    {
        MethodInfo method = typeof(Program).GetMethod("Guarded", BindingFlags.NonPublic | BindingFlags.Static);
        FieldInfo field = typeof(Program).GetField("flag", BindingFlags.NonPublic | BindingFlags.Static);
        Bodies(method, method.Module);
        Tokens(method, field, method.Module);
        Layouts(method, field);
        Assemblies(method.Module.Assembly);
        Emitted();
    }
}

// skip-mode: first optimised (it tests the class library's native half)
// expect: True | List`1,String
// expect: Clause,Finally | System.ArgumentException
// expect: size  | System.Int32 flag
// expect: System.Collections.Generic.List`1[System.Int64] | 7
// expect: True
// expect: Packed | True | True
// expect: 8 | 1 | True
// expect: ArgumentException
// expect: ArgumentOutOfRangeException
// expect: ArgumentException
// expect: ILOnly | I386
// expect: Void Add(Int32)
// expect: IsVolatile | 0
// expect: 0 | 0
// expect: 2 | 12 | System.Int32*
// expect: direct | direct
// expect: 7
// expect: False | True
// expect: initialised
// expect: 6
// expect: 1 | 1 | 0 | False
// expect: System.Core,mscorlib
// expect: metadata_tokens | metadata_tokens.exe | True
// expect: True
// expect: FileNotFoundException
// expect: System.Collections.Generic.List`1[System.Int32] 2.5 Monday+Friday | more | 4

// The further reaches of AssemblyBuilder: what is run, and what is saved and loaded again.
using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.InteropServices;

public class NamesAttribute : Attribute
{
    public readonly Type Named;

    public NamesAttribute(Type named) { Named = named; }
}

public static class Program
{
    const MethodAttributes Static = MethodAttributes.Public | MethodAttributes.Static;

    static readonly string Folder = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), Path.GetRandomFileName())).FullName;
    static AssemblyBuilder assembly;

    public static int CountExtra(int first, __arglist) => new ArgIterator(__arglist).GetRemainingCount();

    static ModuleBuilder Begin(string name)
    {
        assembly = AppDomain.CurrentDomain.DefineDynamicAssembly(new AssemblyName(name), AssemblyBuilderAccess.RunAndSave, Folder);
        return assembly.DefineDynamicModule(name, name + ".dll", true);
    }

    static MethodBuilder Define(ModuleBuilder module, string type, Action<ILGenerator> write)
    {
        MethodBuilder method = module.DefineType(type, TypeAttributes.Public).DefineMethod("Run", Static, typeof(int), null);
        write(method.GetILGenerator());
        method.GetILGenerator().Emit(OpCodes.Ret);
        return method;
    }

    static Type Create(MethodBuilder method) => ((TypeBuilder)method.DeclaringType).CreateType();

    static object Run(Type type)
    {
        try {
            return type.GetMethod("Run").Invoke(null, null);
        } catch (TargetInvocationException e) {
            StackFrame frame = new StackTrace(e.InnerException, true).GetFrame(0);
            return frame.GetFileName() == "made.src" ? "line " + frame.GetFileLineNumber() : e.InnerException.Message;
        }
    }

    static Assembly Reload(string name)
    {
        assembly.Save(name + ".dll");
        return Assembly.LoadFrom(Path.Combine(Folder, name + ".dll"));
    }

    static void SeveralModules()
    {
        ModuleBuilder main = Begin("several"), other = assembly.DefineDynamicModule("other", "other.netmodule");
        MethodBuilder far = Define(other, "Far", il => {
            il.Emit(OpCodes.Ldc_I4_1);
            il.Emit(OpCodes.Ldc_I4_2);
            il.Emit(OpCodes.Ldstr, "three");
            il.EmitCall(OpCodes.Call, typeof(Program).GetMethod("CountExtra"), new[] { typeof(int), typeof(string) });
        });
        Create(far);
        Type near = Create(Define(main, "Near", il => il.Emit(OpCodes.Call, far)));
        File.WriteAllText(Path.Combine(Folder, "notes.txt"), "linked");
        assembly.AddResourceFile("notes", "notes.txt");
        Assembly saved = Reload("several");
        Console.WriteLine($"{Run(near)} {Run(saved.GetType("Near"))} {saved.GetType("Far").Module.Name} " +
                          new StreamReader(saved.GetManifestResourceStream("notes")).ReadToEnd());
        // expect: 2 2 other.netmodule linked
    }

    static void Symbols()
    {
        ModuleBuilder module = Begin("symbols");
        var document = module.DefineDocument("made.src", Guid.Empty, Guid.Empty, Guid.Empty);
        Type type = Create(Define(module, "Fails", il => {
            il.MarkSequencePoint(document, 3, 1, 3, 9);
            il.Emit(OpCodes.Nop);
            il.MarkSequencePoint(document, 7, 1, 7, 9);
            il.ThrowException(typeof(IOException));
        }));
        Console.WriteLine(Run(type) + ", " + Run(Reload("symbols").GetType("Fails")));
        // expect: line 7, line 7
    }

    static void MarshallingAndAttributes()
    {
        ModuleBuilder module = Begin("attributes");
        Type named = module.DefineType("Named").CreateType();
        var names = new CustomAttributeBuilder(typeof(NamesAttribute).GetConstructors()[0], new object[] { named });
        assembly.SetCustomAttribute(names);
        TypeBuilder builder = module.DefineType("Text", TypeAttributes.SequentialLayout | TypeAttributes.Sealed, typeof(ValueType));
        builder.DefineField("text", typeof(string), FieldAttributes.Public).SetMarshal(UnmanagedMarshal.DefineByValTStr(20));
        builder.SetCustomAttribute(names);
        Type text = builder.CreateType();
        Console.WriteLine($"{Marshal.SizeOf(text)} {text.GetCustomAttribute<NamesAttribute>().Named == named} " +
                          assembly.GetCustomAttribute<NamesAttribute>().Named);
        // expect: 20 True Named
    }

    static void TypesNotYetCreated()
    {
        ModuleBuilder module = Begin("late");
        MethodBuilder late = Define(module, "Late", il => il.Emit(OpCodes.Ldc_I4_5));
        Type early = Create(Define(module, "Early", il => il.Emit(OpCodes.Call, late)));
        Console.WriteLine(Run(early));
        // expect: The type Late is used before TypeBuilder.CreateType has made it.
        AppDomain.CurrentDomain.TypeResolve += (sender, e) => e.Name == "Late" ? Create(late).Assembly : null;
        Console.WriteLine(Run(early));
        // expect: 5
        Console.WriteLine(Run(Create(Define(module, "Invalid", il => il.Emit(OpCodes.Ldloc_3)))).ToString().Split(new[] { ": " }, 0)[0]);
        // expect: Invalid IL in Invalid::Run at IL_0000
    }

    static void Main()
    {
        SeveralModules();
        Symbols();
        MarshallingAndAttributes();
        TypesNotYetCreated();
        Console.WriteLine(string.Join(" ", Directory.GetFiles(Folder).Select(Path.GetFileName).OrderBy(name => name)));
        // expect: notes.txt other.netmodule several.dll symbols.dll symbols.pdb
        Directory.Delete(Folder, true);
    }
}

// Dynamic methods that are alike share their code, and those that differ in any way do not.
using System;
using System.Linq;
using System.Reflection.Emit;

static class Program
{
    static DynamicMethod Made<T>(Action<ILGenerator> write)
    {
        var method = new DynamicMethod("Twin", typeof(T), Type.EmptyTypes);
        write(method.GetILGenerator());
        method.GetILGenerator().Emit(OpCodes.Ret);
        return method;
    }

    static Func<T> Bound<T>(DynamicMethod method) => (Func<T>)method.CreateDelegate(typeof(Func<T>));
    static T Run<T>(Action<ILGenerator> write) => Bound<T>(Made<T>(write))();

    static int ThroughLocal(Type type) => Run<int>(il => {
        il.DeclareLocal(type);
        il.Emit(OpCodes.Ldc_I4, 1000);
        il.Emit(OpCodes.Stloc_0);
        il.Emit(OpCodes.Ldloc_0);
    });

    static bool Catches(Type type)
    {
        try {
            return Run<bool>(il => {
                il.BeginExceptionBlock();
                il.Emit(OpCodes.Ldnull);
                il.Emit(OpCodes.Throw);
                il.BeginCatchBlock(type);
                il.Emit(OpCodes.Pop);
                il.EndExceptionBlock();
                il.Emit(OpCodes.Ldc_I4_1);
            });
        } catch (NullReferenceException) {
            return false;
        }
    }

    static IntPtr Handle(DynamicMethod method) =>
        ((RuntimeMethodHandle)typeof(DynamicMethod).GetField("mhandle", (System.Reflection.BindingFlags)36).GetValue(method)).Value;

    static void Main()
    {
        DynamicMethod one = Made<int>(il => il.Emit(OpCodes.Ldc_I4_7)), other = Made<int>(il => il.Emit(OpCodes.Ldc_I4_7));
        Func<int> first = Bound<int>(one), second = Bound<int>(other);
        Console.WriteLine($"{first()} {second()} shared: {Handle(one) == Handle(other)}");
        // expect: 7 7 shared: True
        Console.WriteLine($"{first == second} {first == Bound<int>(one)} {ReferenceEquals(second.Method, other)}");
        // expect: False True True

        Console.WriteLine(string.Concat(new[] { "a", "b" }.Select(text => Run<string>(il => il.Emit(OpCodes.Ldstr, text)))));
        // expect: ab
        Console.WriteLine($"{Run<int>(il => il.Emit(OpCodes.Ldc_I4_M1))} {Run<byte>(il => il.Emit(OpCodes.Ldc_I4_M1))}");
        // expect: -1 255
        Console.WriteLine($"{ThroughLocal(typeof(int))} {ThroughLocal(typeof(byte))}");
        // expect: 1000 232
        Console.WriteLine($"{Catches(typeof(Exception))} {Catches(typeof(FormatException))}");
        // expect: True False
    }
}

// DynamicMethod: tokens, locals, clauses, calls between dynamic methods, and methods that are alike.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;

class Secret
{
    static int number = 7;
}

static class Program
{
    static DynamicMethod Method(string name, Type result, Type[] parameters, Action<ILGenerator> write)
    {
        var method = new DynamicMethod(name, result, parameters);
        ILGenerator il = method.GetILGenerator();
        write(il);
        il.Emit(OpCodes.Ret);
        return method;
    }

    public static int Twice(int x) => 2 * x;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static MethodBase Caller() => new StackFrame(1).GetMethod();

    static void Tokens()
    {
        Console.WriteLine(Method("tokens", typeof(string), [], il =>
        {
            LocalBuilder list = il.DeclareLocal(typeof(List<int>));
            il.DeclareLocal(typeof(KeyValuePair<string, int[,]>).MakeByRefType(), pinned: true);
            il.Emit(OpCodes.Newobj, typeof(List<int>).GetConstructor([]));
            il.Emit(OpCodes.Stloc, list);
            il.Emit(OpCodes.Ldloc, list);
            il.Emit(OpCodes.Ldsfld, typeof(Secret).GetField("number", BindingFlags.NonPublic | BindingFlags.Static));
            il.Emit(OpCodes.Ldftn, typeof(Program).GetMethod("Twice"));
            il.EmitCalli(OpCodes.Calli, CallingConventions.Standard, typeof(int), [typeof(int)], null);
            il.EmitCall(OpCodes.Callvirt, typeof(List<int>).GetMethod("Add"), null);
            il.Emit(OpCodes.Ldstr, "item ");
            il.Emit(OpCodes.Ldloc, list);
            il.Emit(OpCodes.Ldc_I4_0);
            il.Emit(OpCodes.Callvirt, typeof(List<int>).GetMethod("get_Item"));
            il.Emit(OpCodes.Box, typeof(int));
            il.Emit(OpCodes.Call, typeof(string).GetMethod("Concat", [typeof(object), typeof(object)]));
        }).Invoke(null, null));
    }

    static void Clauses()
    {
        var divide = Method("clauses", null, [typeof(int)], il =>
        {
            il.BeginExceptionBlock();
            il.Emit(OpCodes.Ldc_I4_1);
            il.Emit(OpCodes.Ldarg_0);
            il.Emit(OpCodes.Div);
            il.Emit(OpCodes.Call, typeof(Console).GetMethod("WriteLine", [typeof(int)]));
            il.BeginExceptFilterBlock();
            il.Emit(OpCodes.Pop);
            il.EmitWriteLine("filter");
            il.Emit(OpCodes.Ldc_I4_0);
            il.BeginCatchBlock(null);
            il.Emit(OpCodes.Pop);
            il.BeginCatchBlock(typeof(ArithmeticException));
            il.Emit(OpCodes.Pop);
            il.EmitWriteLine("catch");
            il.BeginFinallyBlock();
            il.EmitWriteLine("finally");
            il.EndExceptionBlock();
        }).CreateDelegate<Action<int>>();
        divide(0);
    }

    // The second method has no IL yet when the first gets its delegate.
    static void Recursion()
    {
        DynamicMethod even = new("even", typeof(bool), [typeof(int)]), odd = new("odd", typeof(bool), [typeof(int)]);
        static void Write(DynamicMethod method, OpCode atZero, DynamicMethod next)
        {
            ILGenerator il = method.GetILGenerator();
            Label more = il.DefineLabel();
            il.Emit(OpCodes.Ldarg_0);
            il.Emit(OpCodes.Brtrue, more);
            il.Emit(atZero);
            il.Emit(OpCodes.Ret);
            il.MarkLabel(more);
            il.Emit(OpCodes.Ldarg_0);
            il.Emit(OpCodes.Ldc_I4_1);
            il.Emit(OpCodes.Sub);
            il.Emit(OpCodes.Call, next);
            il.Emit(OpCodes.Ret);
        }
        Write(even, OpCodes.Ldc_I4_1, odd);
        var isEven = even.CreateDelegate<Func<int, bool>>();
        Write(odd, OpCodes.Ldc_I4_0, even);
        var countdown = new DynamicMethod("countdown", typeof(bool), [typeof(int)]);
        Write(countdown, OpCodes.Ldc_I4_1, countdown);
        Console.WriteLine($"{isEven(10)} {isEven(7)} {countdown.Invoke(null, [5])}");
    }

    // try { throw null; } catch (Exception) { } return Twice(21);
    static void RawBytes()
    {
        var method = new DynamicMethod("raw", typeof(int), []);
        DynamicILInfo info = method.GetDynamicILInfo();
        byte[] twice = BitConverter.GetBytes(info.GetTokenFor(typeof(Program).GetMethod("Twice").MethodHandle));
        byte[] caught = BitConverter.GetBytes(info.GetTokenFor(typeof(Exception).TypeHandle));
        info.SetCode([0x14, 0x7A, 0x26, 0xDE, 0, 0x1F, 21, 0x28, .. twice, 0x2A], 1);
        info.SetLocalSignature(SignatureHelper.GetLocalVarSigHelper().GetSignature());
        info.SetExceptions([1, 16, 0, 0, 0, 0, 0, 0, 2, 2, 0, 3, .. caught]);
        Console.WriteLine(method.CreateDelegate<Func<int>>()());
    }

    static DynamicMethod Twin() => Method("twin", typeof(MethodBase), [], il =>
    {
        il.Emit(OpCodes.Call, typeof(Program).GetMethod("Caller"));
        il.Emit(OpCodes.Castclass, typeof(MethodInfo));
    });

    static void Twins()
    {
        for (int round = 0; round < 3; round++)
        {
            DynamicMethod a = Twin(), b = Twin();
            Func<MethodBase> f = a.CreateDelegate<Func<MethodBase>>(), g = b.CreateDelegate<Func<MethodBase>>();
            Console.WriteLine($"{f() == a} {g() == b} {f == g}");
            GC.KeepAlive(f);
            GC.KeepAlive(g);
            for (int i = 0; i < 3; i++)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        }
    }

    static void Main()
    {
        Tokens();
        Clauses();
        Recursion();
        RawBytes();
        Twins();
        DynamicMethod invalid = Method("invalid", typeof(int), [], il => il.Emit(OpCodes.Add));
        Console.WriteLine(invalid.Module.Assembly.FullName);
        try { invalid.CreateDelegate<Func<int>>()(); }
        catch (InvalidProgramException) { Console.WriteLine("invalid"); }
    }
}

// expect: item 14
// expect: filter
// expect: catch
// expect: finally
// expect: True False True
// expect: 42
// expect: True True False
// expect: True True False
// expect: True True False
// expect: Anonymously Hosted DynamicMethods Assembly, Version=0.0.0.0, Culture=neutral, PublicKeyToken=null
// expect: invalid

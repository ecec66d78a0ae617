// DynamicMethod, and the expression trees and regular expressions that compile to it.
using System;
using System.Linq.Expressions;
using System.Reflection.Emit;
using System.Text.RegularExpressions;

static class Program
{
    static void Guarded()
    {
        var method = new DynamicMethod("Divide", typeof(int), new[] { typeof(int) });
        ILGenerator il = method.GetILGenerator();
        LocalBuilder result = il.DeclareLocal(typeof(int));
        il.BeginExceptionBlock();
        il.Emit(OpCodes.Ldc_I4, 100);
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Div);
        il.Emit(OpCodes.Stloc, result);
        il.BeginCatchBlock(typeof(DivideByZeroException));
        il.Emit(OpCodes.Pop);
        il.EmitWriteLine("caught");
        il.BeginFinallyBlock();
        il.EmitWriteLine("finally");
        il.EndExceptionBlock();
        il.Emit(OpCodes.Ldloc, result);
        il.Emit(OpCodes.Ret);
        Console.WriteLine(((Func<int, int>)method.CreateDelegate(typeof(Func<int, int>)))(0));
        Console.WriteLine(method.Invoke(null, new object[] { 4 }));
    }

    static void Main()
    {
        Guarded();
        int offset = 3;
        Expression<Func<string, int, string>> tree = (text, count) => text.ToUpper() + new string('!', count + offset);
        Console.WriteLine(tree.Compile()("hi", 1));
        Expression<Func<int, Func<int, int>>> curried = a => b => a * b;
        Console.WriteLine(curried.Compile()(6)(7));
        foreach (RegexOptions options in new[] { RegexOptions.None, RegexOptions.Compiled })
            Console.WriteLine(new Regex(@"(\w+)@(\d+)", options).Replace("ab@12 c@3", "$2:$1"));
    }
}

// expect: caught
// expect: finally
// expect: 0
// expect: finally
// expect: 25
// expect: HI!!!!
// expect: 42
// expect: 12:ab 3:c
// expect: 12:ab 3:c

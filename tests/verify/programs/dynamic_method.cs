// A method made at run time is judged too, and its exception carries the diagnosis.
using System;
using System.Reflection.Emit;

class Program
{
    static void Main()
    {
        var method = new DynamicMethod("Broken", typeof(object), Type.EmptyTypes, typeof(Program));
        var il = method.GetILGenerator();
        il.Emit(OpCodes.Ldc_I4_1);
        il.Emit(OpCodes.Ret);
        try {
            ((Func<object>)method.CreateDelegate(typeof(Func<object>)))();
        } catch (InvalidProgramException e) {
            Console.WriteLine(e.Message.Substring(e.Message.IndexOf("IL_")));
        }
    }
}
// expect: IL_0001: ret needs object as the result, but gets int32 (box makes an object of a value); the stack holds [int32 from ldc.i4.1 at IL_0000]

// An unmanaged calli converts as an import does. The other side is forms.c.in.
using System;
using System.Reflection.Emit;
using System.Runtime.InteropServices;

struct Flag { public bool IsSet; }

static class Program
{
    [DllImport("forms")] static extern IntPtr function_named(string name);

    static object Call(string name, Type result, params object[] arguments)
    {
        Type[] types = Array.ConvertAll(arguments, argument => argument.GetType());
        var method = new DynamicMethod(name, result, types, typeof(Program));
        ILGenerator il = method.GetILGenerator();
        for (short i = 0; i < types.Length; i++)
            il.Emit(OpCodes.Ldarg, i);
        il.Emit(OpCodes.Ldc_I8, (long)function_named(name));
        il.Emit(OpCodes.Conv_I);
        il.EmitCalli(OpCodes.Calli, CallingConvention.Cdecl, result, types);
        il.Emit(OpCodes.Ret);
        return method.Invoke(null, arguments);
    }

    static void Main()
    {
        Console.WriteLine(Call("hex", typeof(string), "ab", 3)); // expect: 616200
        Console.WriteLine(Call("hex", typeof(string), new short[] { 1, 2 }, 4)); // expect: 01000200
        Console.WriteLine(Call("identity", typeof(bool), 0x100)); // expect: True
        Console.WriteLine(((Flag)Call("identity", typeof(Flag), new Flag { IsSet = true })).IsSet); // expect: True
    }
}

// localloc, initblk, cpblk, typed references, and a handler that still sees what localloc gave.
.assembly extern mscorlib {}
.assembly test {}

.method static int32 Fill(int32 size)
{
    .locals init (native int first, native int second)
    ldarg size localloc stloc first
    ldarg size localloc stloc second
    ldloc second ldind.i4 call void [mscorlib]System.Console::WriteLine(int32) // expect: 0
    ldloc first ldc.i4.1 ldarg size initblk
    .try {
        ldloc second ldloc first ldarg size cpblk
        ldc.i4.0 conv.u ldloc first ldarg size cpblk
        leave DONE
    } catch [mscorlib]System.NullReferenceException {
        pop ldstr "cpblk to null" call void [mscorlib]System.Console::WriteLine(string) // expect: cpblk to null
        leave DONE
    }
DONE:
    ldloc second ldarg size add ldc.i4.2 sub ldind.u2 ret
}

.method static void Main()
{
    .entrypoint
    .locals init (int32 number)
    ldc.i4 50000 call int32 Fill(int32) call void [mscorlib]System.Console::WriteLine(int32) // expect: 257
    ldloca number mkrefany int32 refanyval int32 ldc.i4.5 stind.i4
    ldloc number call void [mscorlib]System.Console::WriteLine(int32) // expect: 5
    ldloca number mkrefany int32 refanytype
    call class [mscorlib]System.Type [mscorlib]System.Type::GetTypeFromHandle(valuetype [mscorlib]System.RuntimeTypeHandle)
    call void [mscorlib]System.Console::WriteLine(object) // expect: System.Int32
    ret
}

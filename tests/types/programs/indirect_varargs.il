// A vararg import gets its extra arguments through calli and jmp as it does through call.
.assembly extern mscorlib {}
.assembly indirect_varargs {}

.method static pinvokeimpl("libc.so.6" cdecl) vararg int32 dprintf(int32, string) preservesig {}
.method static vararg int32 Forward(int32, string) { jmp vararg int32 dprintf(int32, string) }

.method static void Print(int32 number)
{
    ldc.i4.1 ldstr "%d %.1f %s %lld\n" ldarg number ldc.r4 2.5 ldstr "three" ldc.i8 40000000000
    ldftn vararg int32 dprintf(int32, string)
    calli vararg int32(int32, string, ..., int8, float32, string, int64)
    pop ret
}

.method static void Main()
{
    .entrypoint
    ldc.i4.m1 call void Print(int32) // expect: -1 2.5 three 40000000000
    ldc.i4.7 call void Print(int32)  // expect: 7 2.5 three 40000000000
    ldc.i4.1 ldstr "%s\n" ldstr "jumped" call vararg int32 Forward(int32, string, ..., string) // expect: jumped
    call void [mscorlib]System.Console::WriteLine(int32) // expect: 7
    ldc.i4.1 ldstr "alone\n" call vararg int32 Forward(int32, string) pop // expect: alone
    ret
}

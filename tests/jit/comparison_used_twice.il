// A comparison of loaded values is both tested, by the division's check, and used as a number.
.assembly extern mscorlib {}
.assembly test {}

.field static int32 low
.field static int32 high

.method static void Main()
{
    .entrypoint
    ldc.i4.1 stsfld int32 low
    ldc.i4.2 stsfld int32 high
    call void Divide()
    ret
}

.method static void Divide() noinlining
{
    ldc.i4 42 ldsfld int32 low ldsfld int32 high clt div
    call void [mscorlib]System.Console::WriteLine(int32) // expect: 42
    .try {
        ldc.i4 42 ldsfld int32 high ldsfld int32 low clt div
        call void [mscorlib]System.Console::WriteLine(int32)
        leave DONE
    } catch [mscorlib]System.DivideByZeroException {
        pop ldstr "zero"
        call void [mscorlib]System.Console::WriteLine(string) // expect: zero
        leave DONE
    }
DONE:
    ret
}

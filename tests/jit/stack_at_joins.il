// Values stay on the evaluation stack across branches: round a hot loop, into a block that only a later one reaches,
// and where a float32 meets a float64.
.assembly extern mscorlib {}
.assembly test {}

.method static int64 SumOnStack(int32 count)
{
    ldc.i8 0
AGAIN:
    ldarg count conv.i8 add
    ldarg count ldc.i4.1 sub dup starg count
    brtrue AGAIN
    ret
}

.method static int32 Backwards(int32 n)
{
    br LOAD
USE:
    mul ret
LOAD:
    ldarg n ldc.i4.7 br USE
}

.method static float64 Either(bool narrow)
{
    ldarg narrow brtrue NARROW
    ldc.r8 0.25 br JOIN
NARROW:
    ldc.r4 1.5
JOIN:
    ret
}

.method static void Main()
{
    .entrypoint
    ldc.i4 100000 call int64 SumOnStack(int32) call void [mscorlib]System.Console::WriteLine(int64) // expect: 5000050000
    ldc.i4.6 call int32 Backwards(int32) call void [mscorlib]System.Console::WriteLine(int32) // expect: 42
    ldc.i4.1 call float64 Either(bool) ldc.i4.0 call float64 Either(bool) add
    call void [mscorlib]System.Console::WriteLine(float64) // expect: 1.75
    ret
}

// Tail calls run in constant stack: with more arguments than the caller was given, through a table, and by pointer.
.assembly extern mscorlib {}
.assembly test {}

.class Walker
{
    .method public specialname rtspecialname instance void .ctor()
    {
        ldarg.0 call instance void [mscorlib]System.Object::.ctor() ret
    }
    .method public virtual instance int32 Down(int32 n, int32 steps)
    {
        ldarg n brtrue MORE
        ldarg steps ret
    MORE:
        ldarg.0 ldarg n ldc.i4.1 sub ldarg steps ldc.i4.1 add
        tail. callvirt instance int32 Walker::Down(int32, int32)
        ret
    }
}

.method static int64 Few(int32 n, int64 sum)
{
    ldarg n brtrue MORE
    ldarg sum ret
MORE:
    ldarg n ldc.i8 1 ldc.i8 2 ldc.i8 3 ldc.i8 4 ldc.i8 5 ldc.i8 6 ldc.i8 7 ldarg sum
    ldftn int64 Many(int32, int64, int64, int64, int64, int64, int64, int64, int64)
    tail. calli int64 (int32, int64, int64, int64, int64, int64, int64, int64, int64)
    ret
}

.method static int64 Many(int32 n, int64 a, int64 b, int64 c, int64 d, int64 e, int64 f, int64 g, int64 sum)
{
    ldarg n ldc.i4.1 sub
    ldarg sum ldarg g add ldarg f add ldarg a sub
    tail. call int64 Few(int32, int64)
    ret
}

.method static int64 Same(int32 n, int64 sum)
{
    jmp int64 Few(int32, int64)
}

// A result that differs only in sign needs no conversion.
.method static int32 Signed(int32 n)
{
    ldarg n brtrue MORE
    ldc.i4.7 ret
MORE:
    ldarg n ldc.i4.1 sub tail. call uint32 Unsigned(int32) ret
}

.method static uint32 Unsigned(int32 n)
{
    ldarg n tail. call int32 Signed(int32) ret
}

.method static void Main()
{
    .entrypoint
    ldc.i4 2000000 ldc.i8 0 call int64 Same(int32, int64)
    call void [mscorlib]System.Console::WriteLine(int64) // expect: 24000000
    newobj instance void Walker::.ctor()
    ldc.i4 2000000 ldc.i4.0 callvirt instance int32 Walker::Down(int32, int32)
    call void [mscorlib]System.Console::WriteLine(int32) // expect: 2000000
    ldc.i4 5000000 call int32 Signed(int32)
    call void [mscorlib]System.Console::WriteLine(int32) // expect: 7
    ret
}

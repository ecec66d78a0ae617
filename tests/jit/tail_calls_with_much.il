// Tail calls run in constant stack even with large structs, and with more arguments than any frame had room for.
// skip-mode: gc-stress x86-gc-stress (a million copies)
.assembly extern mscorlib {}
.assembly test {}

.class sealed Big extends [mscorlib]System.ValueType
{
    .field public int64 count .field public string name
    .field public int64 a .field public int64 b .field public int64 c .field public int64 d
}

.class sealed Four extends [mscorlib]System.ValueType
{
    .field public int64 a .field public int64 b .field public int64 c .field public int64 d
}
.typedef valuetype Four as F

// The two structs change places at each call, and each callee has copies of its own.
.method static valuetype Big Swap(int32 n, valuetype Big x, valuetype Big y)
{
    ldarg n brtrue MORE
    ldarg x ret
MORE:
    ldarga x ldarg x ldfld int64 Big::count ldc.i8 1 add stfld int64 Big::count
    ldarg n ldc.i4.1 sub ldarg y ldarg x
    tail. call valuetype Big Swap(int32, valuetype Big, valuetype Big)
    ret
}

.method static int64 Narrow(int32 n, F f)
{
    ldarg n brtrue MORE
    ldarg f ldfld int64 Four::d ret
MORE:
    ldarg n ldarg f dup dup
    tail. call int64 Middling(int32, F, F, F)
    ret
}

.method static int64 Middling(int32 n, F, F, F f)
{
    ldarg n ldarg f dup dup dup dup dup dup dup dup dup dup dup dup dup dup dup dup dup dup dup dup dup dup dup
    tail. call int64 Wide(int32, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F)
    ret
}

.method static int64 Wide(int32 n, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F last)
{
    ldarga last ldarg last ldfld int64 Four::d ldc.i8 3 add stfld int64 Four::d
    ldarg n ldc.i4.1 sub ldarg last
    tail. call int64 Narrow(int32, F)
    ret
}

.method static void Main()
{
    .entrypoint
    .locals init (valuetype Big x, valuetype Big y, F f)
    ldloca y ldstr "second" stfld string Big::name
    ldc.i4 1000001 ldloc x ldloc y call valuetype Big Swap(int32, valuetype Big, valuetype Big) stloc x
    ldloc x ldfld string Big::name call void [mscorlib]System.Console::WriteLine(string) // expect: second
    ldloc x ldfld int64 Big::count call void [mscorlib]System.Console::WriteLine(int64)  // expect: 500000
    ldloc y ldfld int64 Big::count call void [mscorlib]System.Console::WriteLine(int64)  // expect: 0
    ldc.i4 200000 ldloc f call int64 Narrow(int32, F)
    call void [mscorlib]System.Console::WriteLine(int64) // expect: 600000
    ret
}

// A loop that reads a large struct with `volatile.` sees another thread's change (I.12.6.7).
// expect: seen
.assembly extern mscorlib {}
.assembly volatile_struct {}

.class sequential Wide extends [mscorlib]System.ValueType
{
    .field public int32 a  .field public int32 b  .field public int32 c  .field public int32 d  .field public int32 e
    .field public int32 f  .field public int32 g  .field public int32 h  .field public int32 i  .field public int32 flag
}

.field static valuetype Wide shared

.method static void Raise()
{
    ldc.i4 50
    call void [mscorlib]System.Threading.Thread::Sleep(int32)
    ldsflda valuetype Wide shared
    ldc.i4.1
    volatile. stfld int32 Wide::flag
    ret
}

.method static void Wait() noinlining
{
    .locals init (valuetype Wide copy)
again:
    ldsflda valuetype Wide shared
    volatile. ldobj Wide
    stloc copy
    ldloca copy
    ldfld int32 Wide::flag
    brfalse again
    ret
}

.method static void Main()
{
    .entrypoint
    ldnull
    ldftn void Raise()
    newobj instance void [mscorlib]System.Threading.ThreadStart::.ctor(object, native int)
    newobj instance void [mscorlib]System.Threading.Thread::.ctor(class [mscorlib]System.Threading.ThreadStart)
    call instance void [mscorlib]System.Threading.Thread::Start()
    call void Wait()
    ldstr "seen"
    call void [mscorlib]System.Console::WriteLine(string)
    ret
}

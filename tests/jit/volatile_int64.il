// A `volatile.` access to an int64 is whole on IA-32 too. C# has no way to write one.
// skip-mode: gc-stress (it needs millions of rounds)
.assembly extern mscorlib {}
.assembly test {}

.class Program
{
    .field static int64 'value'
    .field static bool isDone

    // The two halves of each value are equal.
    .method static void Write()
    {
        .locals init (int64 next)
    AGAIN:
        ldloc next ldc.i8 0x100000001 add dup stloc next
        volatile. stsfld int64 Program::'value'
        volatile. ldsfld bool Program::isDone
        brfalse AGAIN
        ret
    }

    .method static void Main()
    {
        .entrypoint
        .locals init (int32 round, int32 torn, int64 seen)
        ldnull ldftn void Program::Write()
        newobj instance void [mscorlib]System.Threading.ThreadStart::.ctor(object, native int)
        newobj instance void [mscorlib]System.Threading.Thread::.ctor(class [mscorlib]System.Threading.ThreadStart)
        call instance void [mscorlib]System.Threading.Thread::Start()
    AGAIN:
        volatile. ldsfld int64 Program::'value' stloc seen
        ldloc seen conv.i4 ldloc seen ldc.i4 32 shr conv.i4 ceq ldc.i4.1 xor
        ldloc torn add stloc torn
        ldloc round ldc.i4.1 add dup stloc round ldc.i4 10000000 blt AGAIN
        ldc.i4.1 volatile. stsfld bool Program::isDone
        ldloc torn call void [mscorlib]System.Console::WriteLine(int32) // expect: 0
        ret
    }
}

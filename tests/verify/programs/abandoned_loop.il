// A loop with two entries, both of which turn out never to be taken.
.assembly extern mscorlib {}
.assembly abandoned_loop {}

.method static void Main()
{
    .entrypoint
    .locals init (int32 zero, int32 count)
    ldc.i4.0 stloc.0
    ldloc.0 brfalse.s done
    call int32 [mscorlib]System.Environment::get_TickCount() brtrue.s second
first:
    ldloc.1 ldc.i4.1 add stloc.1
second:
    ldloc.1 brtrue.s first
done:
    ldloc.1 call void [mscorlib]System.Console::WriteLine(int32)
    ret
}
// expect: 0

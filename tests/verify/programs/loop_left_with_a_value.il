// The branch that leaves the loop with a value on the stack is never taken, and is folded away.
.assembly extern mscorlib {}
.assembly loop_left_with_a_value {}

.method static void Main()
{
    .entrypoint
    .locals init (int32 i)
again:
    ldstr "never"
    ldnull brtrue.s print
    pop
    ldloc.0 ldc.i4.1 add dup stloc.0
    ldc.i4.3 blt.s again
    ldstr "done" call void [mscorlib]System.Console::WriteLine(string) ret
print:
    call void [mscorlib]System.Console::WriteLine(string)
    ret
}
// expect: done

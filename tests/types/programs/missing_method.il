// A missing method is named with its signature.
// expect-error: there is no method System.Int32 System.Console::WriteLine(System.Int32) in the assembly mscorlib
.assembly extern mscorlib {}
.assembly missing_method {}

.method static void Main() {
    .entrypoint
    ldc.i4.1
    call int32 [mscorlib]System.Console::WriteLine(int32)
    pop
    ret
}

// A stack trace of ILAsm text names the lines of that text.
.assembly extern mscorlib {}
.assembly trace_names_il_lines {}

.method static int32 Divide(int32 a, int32 b)
{
    ldarg a
    ldarg b
    div
    ret
}

.method static void Main()
{
    .entrypoint
    ldc.i4.1
    ldc.i4.0
    call int32 Divide(int32, int32)
    call void [mscorlib]System.Console::WriteLine(int32)
    ret
}

// expect-error: System.DivideByZeroException
// expect-error: trace_names_il_lines.il:9
// expect-error: trace_names_il_lines.il:18

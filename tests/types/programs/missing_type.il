// A missing type is named, with the assembly that lacks it.
// expect-error: there is no type System.Consol in the assembly mscorlib (/usr/lib/mono/4.5/mscorlib.dll)
.assembly extern mscorlib {}
.assembly missing_type {}

.method static void Main() {
    .entrypoint
    call void [mscorlib]System.Consol::WriteLine()
    ret
}

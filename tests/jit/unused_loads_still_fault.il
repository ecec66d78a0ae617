// Reading through a null pointer throws even though nothing uses what was read.
.assembly extern mscorlib {}
.assembly test {}

.class sealed Far extends [mscorlib]System.ValueType
{
    .field public int32 number
}

.method static void Indirect(int32& pointer) noinlining
{
    ldarg.0 ldind.i4 pop ret
}

.method static void Field(valuetype Far& pointer) noinlining
{
    .locals init (int32 unused)
    ldarg.0 ldfld int32 Far::number stloc unused ret
}

.method static void FieldAddress(valuetype Far& pointer) noinlining
{
    ldarg.0 ldflda int32 Far::number pop ret
}

.method static void Constrained(valuetype Far& pointer) noinlining
{
    ldarg.0 constrained. Far callvirt instance string [mscorlib]System.Object::ToString() pop ret
}

.method static void Length(int32[] vector) noinlining
{
    ldarg.0 ldlen pop ret
}

.method static void Try(native int target)
{
    .try {
        ldc.i4.0 conv.u ldarg.0 calli void (native int)
        leave DONE
    } catch [mscorlib]System.NullReferenceException {
        pop ldstr "null" call void [mscorlib]System.Console::WriteLine(string)
        leave DONE
    }
DONE:
    ret
}

.method static void Main()
{
    .entrypoint
    ldftn void Indirect(int32&) call void Try(native int)       // expect: null
    ldftn void Field(valuetype Far&) call void Try(native int)  // expect: null
    ldftn void Length(int32[]) call void Try(native int)        // expect: null
    ldftn void FieldAddress(valuetype Far&) call void Try(native int) // expect: null
    ldftn void Constrained(valuetype Far&) call void Try(native int)  // expect: null
    ret
}

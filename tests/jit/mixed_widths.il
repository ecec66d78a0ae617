// An int32 that meets a native int keeps its sign, even where the operation is unsigned.
.assembly extern mscorlib {}
.assembly test {}
.typedef method void [mscorlib]System.Console::WriteLine(bool) as Show

.method static void Compare(int32 narrow, native int wide) noinlining
{
    ldarg narrow ldarg wide div.un ldarg narrow conv.i ldarg wide div.un ceq call Show // expect: True
    ldarg narrow ldarg wide rem.un ldarg narrow conv.i ldarg wide rem.un ceq call Show // expect: True
    ret
}

.method static void Main()
{
    .entrypoint
    ldc.i4.m1 ldc.i4.7 conv.i call void Compare(int32, native int)
    ret
}

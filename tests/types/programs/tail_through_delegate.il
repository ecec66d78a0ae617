// A tail call through a delegate to a static method takes no stack.
.assembly extern mscorlib {}
.assembly tail_through_delegate {}

.field static class [mscorlib]System.Func`2<int32, string> again

.method static string CountDown(int32 left) {
    ldarg left
    brtrue more
    ldstr "done"
    ret
more:
    ldsfld class [mscorlib]System.Func`2<int32, string> again
    ldarg left
    ldc.i4.1
    sub
    tail. callvirt instance !1 class [mscorlib]System.Func`2<int32, string>::Invoke(!0)
    ret
}

.method static void Main() {
    .entrypoint
    ldnull
    ldftn string CountDown(int32)
    newobj instance void class [mscorlib]System.Func`2<int32, string>::.ctor(object, native int)
    stsfld class [mscorlib]System.Func`2<int32, string> again
    ldc.i4 5000000
    call string CountDown(int32)
    call void [mscorlib]System.Console::WriteLine(string) // expect: done
    ret
}

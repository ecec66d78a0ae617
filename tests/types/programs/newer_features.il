// What .NET has added to ECMA-335: inline arrays, ref fields, and methods that only C calls.
.assembly extern mscorlib {}
.assembly test {}
.typedef method void [mscorlib]System.Console::WriteLine(int32) as Show

.class System.Runtime.CompilerServices.InlineArrayAttribute extends [mscorlib]System.Attribute
{
    .method public specialname rtspecialname instance void .ctor(int32) { ret }
}
.class System.Runtime.InteropServices.UnmanagedCallersOnlyAttribute extends [mscorlib]System.Attribute
{
    .method public specialname rtspecialname instance void .ctor() { ret }
}

.class sealed sequential Three<T> extends [mscorlib]System.ValueType
{
    .custom instance void System.Runtime.CompilerServices.InlineArrayAttribute::.ctor(int32) = { int32(3) }
    .field public !T first
}

.class sealed sequential Cursor extends [mscorlib]System.ValueType
{
    .custom instance void [mscorlib]System.Runtime.CompilerServices.IsByRefLikeAttribute::.ctor()
    .field public int32& place
}

.method static !!T& Last<T>(valuetype Three<!!T>&) { ldarg.0 sizeof !!T ldc.i4.2 mul add ret }

.method static valuetype Three<float32> Turn(valuetype Three<float32> numbers)
{
    .custom instance void System.Runtime.InteropServices.UnmanagedCallersOnlyAttribute::.ctor()
    ldarga numbers dup call !!0& Last<float32>(valuetype Three<!!0>&) ldind.r4
    stfld !0 valuetype Three<float32>::first
    ldarg numbers ret
}

.method static native int OnThread(native int length)
{
    .custom instance void System.Runtime.InteropServices.UnmanagedCallersOnlyAttribute::.ctor()
    ldarg length newarr object ldlen ret
}

.method static pinvokeimpl("libc.so.6") int32 pthread_create(native int&, native int, native int, native int) preservesig {}
.method static pinvokeimpl("libc.so.6") int32 pthread_join(native int, native int&) preservesig {}

.method static void Main()
{
    .entrypoint
    .locals init (valuetype Three<string>[] names, valuetype Three<float32> numbers, valuetype Cursor cursor,
                  native int thread, native int result)
    sizeof valuetype Three<int16> call Show // expect: 6

    // The collector must see every element.
    ldc.i4.2 newarr valuetype Three<string> dup stloc names ldc.i4.1 ldelema valuetype Three<string>
    call !!0& Last<string>(valuetype Three<!!0>&)
    ldc.i4 120 ldc.i4.4 newobj instance void [mscorlib]System.String::.ctor(char, int32) stind.ref
    ldloca cursor ldc.i4.5 newarr int32 ldc.i4.4 ldelema int32 dup ldc.i4 77 stind.i4 stfld int32& Cursor::place
    call void [mscorlib]System.GC::Collect()
    ldloc names ldc.i4.1 ldelema valuetype Three<string> call !!0& Last<string>(valuetype Three<!!0>&) ldind.ref
    call void [mscorlib]System.Console::WriteLine(string) // expect: xxxx
    ldloc cursor ldfld int32& Cursor::place ldind.i4 call Show // expect: 77

    ldloca numbers call !!0& Last<float32>(valuetype Three<!!0>&) ldc.r4 9.0 stind.r4
    ldloc numbers ldftn valuetype Three<float32> Turn(valuetype Three<float32>)
    calli unmanaged cdecl valuetype Three<float32> (valuetype Three<float32>)
    ldfld !0 valuetype Three<float32>::first conv.i4 call Show // expect: 9

    ldloca thread ldc.i4.0 conv.i ldftn native int OnThread(native int) ldc.i4 12 conv.i
    call int32 pthread_create(native int&, native int, native int, native int) pop
    ldloc thread ldloca result call int32 pthread_join(native int, native int&) pop
    ldloc result conv.i4 call Show // expect: 12
    ret
}

// References as the .NET 10 SDK writes them: to the supplement's types, to each kind of method that it adds, and to
// what neither it nor Mono has.
.assembly extern System.Runtime { .ver 10:0:0:0 }
.assembly extern System.Console { .ver 10:0:0:0 }
.assembly extern System.Collections { .ver 10:0:0:0 }
.assembly references { }

.method static void MissingType()
{
    newobj instance void [System.Runtime]System.Nowhere::.ctor()
    pop
    ret
}

.method static void MissingMethod()
{
    ldnull
    call void [System.Runtime]System.String::Absent<int32>(class [System.Runtime]System.Elsewhere`1<!!0>[])
    ret
}

.method static void Report(method void *() attempt)
{
    .try {
        ldarg attempt
        calli void()
        leave done
    } catch [System.Runtime]System.Exception {
        callvirt instance string [System.Runtime]System.Exception::get_Message()
        ldstr " (/"
        ldc.i4.2 // TrimEntries, which Mono's own Split refuses
        callvirt instance string[] [System.Runtime]System.String::Split(string, valuetype [System.Runtime]System.StringSplitOptions)
        ldc.i4.0
        ldelem.ref
        call void [System.Console]System.Console::WriteLine(string)
        leave done
    }
done:
    ret
}

.method static void Main()
{
    .entrypoint
    .locals init (valuetype [System.Runtime]System.Runtime.CompilerServices.DefaultInterpolatedStringHandler text,
                  valuetype [System.Runtime]System.ReadOnlySpan`1<int32> span, int32 item)

    // A struct's constructor, and an indexer that Mono declares without its modifier.
    ldc.i4 42
    stloc item
    ldloca item
    newobj instance void valuetype [System.Runtime]System.ReadOnlySpan`1<int32>::.ctor(!0&)
    stloc span
    ldloca text
    ldc.i4.0
    ldc.i4.1
    call instance void [System.Runtime]System.Runtime.CompilerServices.DefaultInterpolatedStringHandler::.ctor(int32, int32)
    ldloca text
    ldloca span
    ldc.i4.0
    call instance !0& modreq([System.Runtime]System.Runtime.InteropServices.InAttribute) valuetype [System.Runtime]System.ReadOnlySpan`1<int32>::get_Item(int32)
    ldind.i4
    ldstr "X4"
    call instance void [System.Runtime]System.Runtime.CompilerServices.DefaultInterpolatedStringHandler::AppendFormatted<int32>(!!0, string)
    ldloca text
    call instance string [System.Runtime]System.Runtime.CompilerServices.DefaultInterpolatedStringHandler::ToStringAndClear()
    call void [System.Console]System.Console::WriteLine(string)
    // expect: 002A

    // A method of a generic class, and a generic method of a class.
    newobj instance void class [System.Collections]System.Collections.Generic.List`1<string>::.ctor()
    ldc.i4 100
    callvirt instance int32 class [System.Collections]System.Collections.Generic.List`1<string>::EnsureCapacity(int32)
    call void [System.Console]System.Console::WriteLine(int32)
    // expect: 100
    call class [System.Runtime]System.Random [System.Runtime]System.Random::get_Shared()
    ldc.i4.3
    newarr int64
    callvirt instance void [System.Runtime]System.Random::Shuffle<int64>(!!0[])

    ldftn void MissingType()
    call void Report(method void *())
    // expect: there is no type System.Nowhere in the assembly System.Runtime
    ldftn void MissingMethod()
    call void Report(method void *())
    // expect: there is no method System.Void System.String::Absent(System.Elsewhere`1<!!0>[]) in the assembly mscorlib
    ret
}

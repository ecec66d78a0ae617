// A reference, or an override, finds the overload whose signature agrees with its own to the end.
.assembly extern mscorlib {}
.assembly test {}
.typedef method void [mscorlib]System.Console::WriteLine(string) as Say

.class Base<T>
{
    .method public specialname rtspecialname instance void .ctor()
    {
        ldarg.0 call instance void [mscorlib]System.Object::.ctor() ret
    }
    .method public virtual instance string Of(int32[0...,0...]) { ldstr "plain" ret }
    .method public virtual instance string Of(int32[5,5]) { ldstr "sized" ret }
    .method public virtual instance string Of(int32[1...,1...]) { ldstr "from one" ret }
    .method public virtual instance string Of(int32[-1...,1...]) { ldstr "from minus one" ret }
    .method public static string Of(method vararg void *(int32, ..., int32)) { ldstr "narrow" ret }
    .method public static string Of(method vararg void *(int32, ..., int64)) { ldstr "wide" ret }
}

.class Derived extends class Base<int32>
{
    .method public specialname rtspecialname instance void .ctor()
    {
        ldarg.0 call instance void class Base<int32>::.ctor() ret
    }
    .method public virtual instance string Of(int32[,]) { ldstr "plain, overridden" ret }
}

.method static void Main()
{
    .entrypoint
    newobj instance void Derived::.ctor()
    dup ldnull callvirt instance string class Base<int32>::Of(int32[0...,0...]) call Say
    // expect: plain, overridden
    dup ldnull callvirt instance string class Base<int32>::Of(int32[5,5]) call Say
    // expect: sized
    dup ldnull callvirt instance string class Base<int32>::Of(int32[1...,1...]) call Say
    // expect: from one
    ldnull callvirt instance string class Base<int32>::Of(int32[-1...,1...]) call Say
    // expect: from minus one
    ldc.i4.0 conv.i call string class Base<int32>::Of(method vararg void *(int32, ..., int64)) call Say
    // expect: wide
    ret
}

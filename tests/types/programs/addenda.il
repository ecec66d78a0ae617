// Microsoft's addenda to ECMA-335: what interfaces may have, covariant results, and type tests on a ref struct.
.assembly extern mscorlib {}
.assembly addenda {}
.typedef method void [mscorlib]System.Console::WriteLine(object) as Show
#define CONSTRUCTOR ".method public specialname rtspecialname instance void .ctor() { ret }"
#define PRESERVE ".custom instance void System.Runtime.CompilerServices.PreserveBaseOverridesAttribute::.ctor()"

.class System.Runtime.CompilerServices.PreserveBaseOverridesAttribute extends [mscorlib]System.Attribute { CONSTRUCTOR }

.class interface abstract IGreeter
{
    .method static specialname rtspecialname void .cctor() { ldstr "initialized" call Show ret }
    .method public newslot virtual instance void Greet() { ldstr "hello" call Show ret }
}
.class Greeter implements IGreeter { CONSTRUCTOR }

.class interface abstract IShared`1<T> { .method family static string Secret() { ldstr "shared" ret } }
.class Sharer implements class IShared`1<int32>
{
    .method public static string Tell() { call string class IShared`1<string>::Secret() ret }
}

.class Root { CONSTRUCTOR .method public newslot virtual instance object Name() { ldstr "root" ret } }
.class Middle extends Root
{
    .method public newslot virtual instance class [mscorlib]System.IComparable Name()
    {
        PRESERVE
        .override method instance object Root::Name()
        ldstr "middle" ret
    }
}
.class Leaf extends Middle
{
    CONSTRUCTOR
    .method public newslot virtual instance string Name() { .override method instance object Root::Name() ldstr "leaf" ret }
}
.class Wider extends Middle { CONSTRUCTOR .method public virtual instance object Name() { ldnull ret } }
.method static void MakeWider() noinlining { newobj instance void Wider::.ctor() pop ret }

.class sealed Cursor extends [mscorlib]System.ValueType
{
    .custom instance void [mscorlib]System.Runtime.CompilerServices.IsByRefLikeAttribute::.ctor()
    .field public int32 position
}

// What C# makes of `value is int i` and `value is Cursor c`.
.method static int32 Measure<byreflike T>(!!T measured)
{
    ldarg measured box !!T isinst int32 brfalse other
    ldarg measured box !!T isinst int32 unbox.any int32 ret
other:
    ldarg measured box !!T isinst Cursor brfalse neither
    ldarg measured box !!T isinst Cursor unbox.any Cursor ldfld int32 Cursor::position ret
neither:
    ldc.i4.m1 ret
}

.method static void Main()
{
    .entrypoint
    .locals init (valuetype Cursor cursor, valuetype [mscorlib]System.Span`1<int32> span)
    newobj instance void Greeter::.ctor()
    ldstr "made" call Show // expect: made
    // expect: initialized
    callvirt instance void IGreeter::Greet() // expect: hello
    call string Sharer::Tell() call Show // expect: shared

    newobj instance void Leaf::.ctor()
    callvirt instance class [mscorlib]System.IComparable Middle::Name() call Show // expect: leaf
    .try {
        call void MakeWider()
        leave tests
    } catch [mscorlib]System.TypeLoadException {
        // expect: cannot load the type Wider: Name also overrides Middle::Name, but their signatures differ
        callvirt instance string [mscorlib]System.Exception::get_Message() call Show
        leave tests
    }

tests:
    ldloca cursor ldc.i4.8 stfld int32 Cursor::position
    ldloc cursor call int32 Measure<valuetype Cursor>(!!0) box int32 call Show // expect: 8
    ldloc span call int32 Measure<valuetype [mscorlib]System.Span`1<int32>>(!!0) box int32 call Show // expect: -1
    ldc.i4.3 call int32 Measure<int32>(!!0) box int32 call Show // expect: 3
    ret
}

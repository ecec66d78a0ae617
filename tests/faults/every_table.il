// Has two or more rows in each table that ECMA-335 wants sorted, and prints what depends on them.
.assembly extern mscorlib { .ver 4:0:0:0 .publickeytoken = (B7 7A 5C 56 19 34 E0 89) }
.assembly test {}
.file alignment 0x1000 // room for the metadata to grow
.typedef [mscorlib]System.Type as Type
.typedef method void Program::Show(object) as Show

.class interface abstract public Named { .method public abstract virtual instance string Name() {} }

.class public A<([mscorlib]System.IComparable) T, U> implements Named
{
    .custom instance void [mscorlib]System.ObsoleteAttribute::.ctor() = (01 00 00 00)
    .permissionset demand = (2E 00)
    .interfaceimpl type Named
    .custom instance void [mscorlib]System.FlagsAttribute::.ctor() = (01 00 00 00)
    .param type T
    .custom instance void [mscorlib]System.FlagsAttribute::.ctor() = (01 00 00 00)
    .class nested public explicit sealed Inner extends [mscorlib]System.ValueType
    {
        .size 24
        .field [0] public marshal(int8) bool first
        .field [8] public marshal(int32) bool second
    }
    .method public specialname rtspecialname instance void .ctor() { ret }
    .method private virtual final instance string Get() { .override Named::Name ldstr "A" ret }
    .property instance string Text() { .get instance string A::Get() }
}

.class public B<([mscorlib]System.IConvertible) V> implements Named
{
    .permissionset assert = (2E 00)
    .class nested public sequential sealed Inner extends [mscorlib]System.ValueType { .size 40 }
    .method public specialname rtspecialname instance void .ctor() { ret }
    .method private virtual final instance string Get() { .override Named::Name ldstr "B" ret }
    .property instance string Title() { .get instance string B::Get() }
}

.class public Program
{
    .custom instance void [mscorlib]System.FlagsAttribute::.ctor() = (01 00 00 00)
    .field public static literal int32 one = int32(1)
    .field public static literal int32 two = int32(2)
    .field static int32 three at Three
    .field static int32 four at Four
    .data Three = int32(3)
    .data Four = int32(4)
    .method static pinvokeimpl("libc" as "abs") int32 Abs(int32 n) preservesig {}
    .method static pinvokeimpl("libc" as "toupper") int32 Upper(int32 c) preservesig {}
    .method public static void Hook() { ret }

    .method static void Show(object shown)
    {
        ldarg shown call void [mscorlib]System.Console::Write(object)
        ldstr " " call void [mscorlib]System.Console::Write(object) ret
    }

    .method static void Main()
    {
        .entrypoint
        newobj instance void class A<int32, int32>::.ctor()
        callvirt instance string Named::Name() call Show
        newobj instance void class B<int32>::.ctor()
        callvirt instance string Named::Name() call Show
        sizeof A/Inner box int32 call Show
        sizeof B/Inner box int32 call Show
        ldsfld int32 Program::three box int32 call Show
        ldc.i4 -5 call int32 Program::Abs(int32) box int32 call Show
        ldtoken Program call class Type Type::GetTypeFromHandle(valuetype [mscorlib]System.RuntimeTypeHandle)
        dup ldstr "one" callvirt instance class [mscorlib]System.Reflection.FieldInfo Type::GetField(string)
        callvirt instance object [mscorlib]System.Reflection.FieldInfo::GetRawConstantValue() call Show
        ldc.i4.0 callvirt instance object[] [mscorlib]System.Reflection.MemberInfo::GetCustomAttributes(bool)
        ldc.i4.0 ldelem.ref call Show
        ldtoken A call class Type Type::GetTypeFromHandle(valuetype [mscorlib]System.RuntimeTypeHandle) call Show
        ret
    }
}

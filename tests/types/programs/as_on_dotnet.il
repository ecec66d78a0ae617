// Where the standard leaves room, or .NET departs from it, ilk does as .NET does.
// options: --no-verify
.assembly extern mscorlib {}
.assembly extern Absent {}
.assembly test {}
.typedef method void [mscorlib]System.Console::WriteLine(object) as Say

.class abstract Shape
{
    .method public specialname rtspecialname instance void .ctor()
    {
        ldarg.0 call instance void [mscorlib]System.Object::.ctor() ret
    }
    .method public abstract virtual instance string Name() {}
    .method public virtual instance string Label() { .override Shape::Name ldstr "label" ret }
}

.class Holder extends Shape
{
    .field public class [Absent]Thing thing
    .field public static class [Absent]Thing[] things
    .field public static int32 count
    .method public specialname rtspecialname instance void .ctor() { ldarg.0 call instance void Shape::.ctor() ret }
}

.class sealed Counted extends [mscorlib]System.ValueType
{
    .field public int32 number
    .method public specialname rtspecialname instance void .ctor()
    {
        ldarg.0 ldsfld int32 Holder::count ldc.i4.1 add dup stsfld int32 Holder::count stfld int32 Counted::number ret
    }
}

.class interface abstract IOf<T> {}
.class Both<T, U> implements class IOf<!T>, class IOf<!U> {}

.class interface abstract IEcho { .method public abstract virtual instance string Echo(int32) {} }
.class Twins<T, U>
{
    .method public virtual instance string Echo(!T) { ldstr "first" ret }
    .method public virtual instance string Echo(!U) { ldstr "last" ret }
}
.class Alike extends class Twins<int32, int32> implements IEcho
{
    .method public specialname rtspecialname instance void .ctor() { ret }
}

.method static object ChoosesTwin() { newobj instance void Alike::.ctor() ldc.i4.0 callvirt instance string IEcho::Echo(int32) ret }
.method static int32 Half(int32) { ldarg.0 ldc.i4.2 div ret }
.method static object PassesLong() { ldc.i8 0x100000008 call int32 Half(int32) box int32 ret }
.method static object NarrowsObject() { ldnull conv.i2 box int32 ret }
.method static object CallsOverridden() { newobj instance void Holder::.ctor() call instance string Shape::Name() ret }
.method static object UsesMissingClass() { ldsfld class [Absent]Thing[] Holder::things ret }
.method static object MakesAbstract() { newobj instance void Shape::.ctor() ret }
.method static object OmitsArguments() { ldc.i4.1 newarr Both ret }
.method static object KeepsInterfacesApart() { sizeof class Both<int32, int8> ldc.i4.0 cgt box bool ret }
.method static object JoinsInterfaces() { sizeof class Both<int32, int32> box int32 ret }
.method static object InitializesArray()
{
    ldc.i4.3 newarr Counted dup callvirt instance void [mscorlib]System.Array::Initialize()
    ldc.i4.2 ldelema Counted ldfld int32 Counted::number box int32 ret
}

.method static void Try(native int attempt)
{
    .try { ldarg attempt calli object() call Say leave END }
    catch [mscorlib]System.Exception
    {
        callvirt instance class [mscorlib]System.Type [mscorlib]System.Object::GetType() call Say leave END
    }
END: ret
}

.method static void Main()
{
    .entrypoint
    ldftn object ChoosesTwin() call void Try(native int)          // expect: last
    ldftn object PassesLong() call void Try(native int)           // expect: 4
    ldftn object NarrowsObject() call void Try(native int)        // expect: 0
    ldftn object CallsOverridden() call void Try(native int)      // expect: label
    ldftn object UsesMissingClass() call void Try(native int)     // expect: System.IO.FileNotFoundException
    ldftn object MakesAbstract() call void Try(native int)        // expect: System.InvalidOperationException
    ldftn object OmitsArguments() call void Try(native int)       // expect: System.TypeLoadException
    ldftn object KeepsInterfacesApart() call void Try(native int) // expect: True
    ldftn object JoinsInterfaces() call void Try(native int)      // expect: System.TypeLoadException
    ldftn object InitializesArray() call void Try(native int)     // expect: 3
    ret
}

// An assembly that asks for it, as C#'s do, gets any thrown object as an Exception. See also caught_types.il.
.assembly extern mscorlib {}
.assembly test
{
    .custom instance void [mscorlib]System.Runtime.CompilerServices.RuntimeCompatibilityAttribute::.ctor() =
        { property bool WrapNonExceptionThrows = bool(true) }
}
.typedef method void [mscorlib]System.Console::WriteLine(object) as Show
.typedef [mscorlib]System.Runtime.CompilerServices.RuntimeWrappedException as Wrapper

.class Broken
{
    .field public static int32 number
    .method static specialname rtspecialname void .cctor() { ldstr "from the initializer" throw }
}

.method static void Unwrap(object caught)
{
    ldarg caught castclass Wrapper callvirt instance object Wrapper::get_WrappedException() call Show ret
}

.method static void Main()
{
    .entrypoint
    .try {
        .try {
            ldstr "text" throw
        } catch string {
            pop ldstr "not wrapped" call Show leave INITIALIZER
        } catch [mscorlib]System.Exception {
            call void Unwrap(object) // expect: text
            rethrow
        }
    } filter {
        call void Unwrap(object) // expect: text
        ldc.i4.1 endfilter
    } {
        call void Unwrap(object) // expect: text
        leave INITIALIZER
    }
INITIALIZER:
    .try {
        ldsfld int32 Broken::number pop leave DONE
    } catch [mscorlib]System.TypeInitializationException {
        callvirt instance class [mscorlib]System.Exception [mscorlib]System.Exception::get_InnerException()
        call void Unwrap(object) // expect: from the initializer
        leave DONE
    }
DONE:
    ret
}

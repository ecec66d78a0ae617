// A handler catches a class and its subclasses, never an interface. Here it sees through a RuntimeWrappedException.
.assembly extern mscorlib {}
.assembly test {}
.typedef method void [mscorlib]System.Console::WriteLine(object) as Show

.method static void Main()
{
    .entrypoint
    .try {
        ldstr "text"
        newobj instance void [mscorlib]System.Runtime.CompilerServices.RuntimeWrappedException::.ctor(object)
        throw
    } catch [mscorlib]System.IComparable {
        pop ldstr "an interface" call Show leave DONE
    } catch [mscorlib]System.Exception {
        pop ldstr "the wrapper" call Show leave DONE
    } catch string {
        call Show // expect: text
        leave DONE
    }
DONE:
    ret
}

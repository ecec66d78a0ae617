// What C# cannot write: a fault handler, a filter that throws, and a leave back into the middle of a try block.
.assembly extern mscorlib {}
.assembly test {}

.method static void Fail()
{
    newobj instance void [mscorlib]System.FormatException::.ctor() throw
}

.method static int32 Resume()
{
    .locals init (int32 failures)
    .try {
        nop
    RETRY:
        ldloc failures ldc.i4.3 bge ENOUGH
        call void Fail()
    ENOUGH:
        leave DONE
    } catch [mscorlib]System.FormatException {
        pop
        ldloc failures ldc.i4.1 add stloc failures
        leave RETRY
    }
DONE:
    ldloc failures ret
}

.method static void Main()
{
    .entrypoint
    .locals init (int32 seen)
    .try {
        .try {
            .try {
                call void Fail() leave DONE
            } fault {
                ldloc seen call void [mscorlib]System.Console::WriteLine(int32) // expect: 7
                endfinally
            }
        } filter {
            pop ldc.i4.7 stloc seen
            call void Fail()
            ldc.i4.1 endfilter
        } {
            pop ldstr "a filter that throws has said no" call void [mscorlib]System.Console::WriteLine(string)
            leave DONE
        }
    } catch [mscorlib]System.FormatException {
        pop ldstr "caught" call void [mscorlib]System.Console::WriteLine(string) // expect: caught
        leave DONE
    }
DONE:
    call int32 Resume() call void [mscorlib]System.Console::WriteLine(int32) // expect: 3
    ret
}

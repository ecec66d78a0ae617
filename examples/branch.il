// IL has no `if`. A conditional branch pops what it tests, and either jumps to a label or falls through.

.assembly extern mscorlib {}
.assembly branch {}

.method static void PrintParity(int32 number)
{
    ldarg number
    ldc.i4.2
    rem
    brtrue odd          // jumps unless the remainder is zero

    ldstr "even"
    br print            // steps over the other arm

odd:
    ldstr "odd"

print:                  // both paths must arrive with the same stack: here, one string
    call void [mscorlib]System.Console::WriteLine(string)
    ret
}

.method static void Main()
{
    .entrypoint

    ldc.i4.s 12
    call void PrintParity(int32)
    ldc.i4.7
    call void PrintParity(int32)
    ret
}

// expect: even
// expect: odd

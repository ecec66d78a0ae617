// Arguments and locals keep values that the stack would lose. Both can be reached by name or by number.

.assembly extern mscorlib {}
.assembly locals {}

.method static int32 SquareOfSum(int32 a, int32 b)
{
    .locals init (int32 sum)    // "init" starts it at zero

    ldarg a                     // the same as ldarg.0
    ldarg b                     // the same as ldarg.1
    add
    stloc sum                   // pops into the local
    ldloc sum                   // pushes a copy of it
    ldloc.0                     // the same local, by number
    mul
    ret                         // the result is what is left on the stack
}

.method static void Main()
{
    .entrypoint

    ldc.i4.5                    // arguments are pushed from left to right
    ldc.i4.7
    call int32 SquareOfSum(int32, int32)
    call void [mscorlib]System.Console::WriteLine(int32)
    ret
}

// expect: 144

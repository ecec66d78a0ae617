// A value on the stack reaches a loop's head with one type, and comes round again with a wider one.
.assembly extern mscorlib {}
.assembly test {}

// Adds 1 to an int32, and then to a native int. Gives whether the second sum is what native arithmetic gives.
.method static bool Integers(int32 start)
{
    .locals init (bool isSecond, native int sum)
    ldarg start
HEAD:
    ldc.i4.1 add stloc sum
    ldloc isSecond brtrue DONE
    ldc.i4.1 stloc isSecond
    ldarg start conv.i br HEAD
DONE:
    ldloc sum ldarg start conv.i ldc.i4.1 add ceq
    ret
}

.method static float64 Floats()
{
    .locals init (bool isSecond)
    ldc.r4 1
HEAD:
    ldloc isSecond brtrue DONE
    ldc.i4.1 stloc isSecond
    pop ldc.r8 0.1 br HEAD
DONE:
    ret
}

// The wider type reaches the lower value only by way of the upper, a round later.
.method static float64 InTurn()
{
    .locals init (int32 round)
    ldc.r4 1 ldc.r4 2
HEAD:
    ldloc round ldc.i4.1 add dup stloc round ldc.i4.3 beq DONE
    add ldc.r8 0.1 br HEAD
DONE:
    pop ret
}

.method static void Main()
{
    .entrypoint
    ldc.i4 0x7fffffff call bool Integers(int32) call void [mscorlib]System.Console::WriteLine(bool) // expect: True
    call float64 Floats() call void [mscorlib]System.Console::WriteLine(float64) // expect: 0.1
    call float64 InTurn() call void [mscorlib]System.Console::WriteLine(float64) // expect: 3.1
    ret
}

// A hook is left before a tail call, so a long chain of them needs no stack; unless it asks to wait for the result.
.assembly extern mscorlib {}
.assembly tail_calls {}

.class Control
{
    .method static int32 Attach(string, string, int32) { ldc.i4.0 ret }
    .method static void Detach(int32) { ret }
    .method static int32 Enters() { ldc.i4.0 ret }
    .method static int32 Leaves() { ldc.i4.0 ret }
}

.method static int32 Down(int32 n)
{
    ldarg.0 brtrue more
    ldc.i4.7 ret
more:
    ldarg.0 ldc.i4.1 sub
    tail. call int32 Down(int32)
    ret
}

.method static int32 Last(int32 n) { ldarg.0 ldc.i4.1 add ret }
.method static int32 Jumps(int32 n) { jmp int32 Last(int32) }
.method static int32 AwaitedJump(int32 n) { jmp int32 Last(int32) }
.method static int32 AwaitedCall(int32 n) { ldarg.0 tail. call int32 Last(int32) ret }
// What is called is an intrinsic, so the frame stays after all.
.method static float64 Root(float64 x) { ldarg.0 tail. call float64 [mscorlib]System.Math::Sqrt(float64) ret }

.method static void Use() noinlining
{
    ldc.i4 1000000 call int32 Down(int32) call void [mscorlib]System.Console::WriteLine(int32)
    call int32 Control::Enters() call void [mscorlib]System.Console::WriteLine(int32)
    call int32 Control::Leaves() call void [mscorlib]System.Console::WriteLine(int32)
    // expect: 7
    // expect: 1000001
    // expect: 1000001
    ldc.i4.1 call int32 Jumps(int32) pop
    // expect: 1 enters int32 Jumps(int32) n=1
    // expect: 1 leaves Jumps tail-called
    ldc.r8 16 call float64 Root(float64) call void [mscorlib]System.Console::WriteLine(float64)
    // expect: 1 enters float64 Root(float64) x=16.0
    // expect: 1 leaves Root tail-called
    // expect: 4
    ldc.i4.2 call int32 AwaitedJump(int32) call int32 AwaitedCall(int32) pop
    // expect: 2 leaves AwaitedJump returned 3
    // expect: 2 leaves AwaitedCall returned 4
    ret
}

.method static void Main()
{
    .entrypoint
    ldstr "count" ldstr "Down" ldc.i4.m1 call int32 Control::Attach(string, string, int32) pop
    ldstr "log" ldstr "[JR][uo][mo][pt]*" ldc.i4.m1 call int32 Control::Attach(string, string, int32) pop
    ldstr "await" ldstr "Awaited*" ldc.i4.m1 call int32 Control::Attach(string, string, int32) pop
    call void Use()
    ret
}

// The shape of the stack, and the paths through a method.
.assembly extern mscorlib {}
.assembly stack {}

.method static void Underflow()
{
    ldc.i4.s 12
    call int32 [mscorlib]System.Math::Min(int32, int32) // error: needs 2 values for System.Math::Min (int32, int32); the stack holds [int32 from ldc.i4.s at line 7]
    ret
}

.method static void Uneven(bool b)
{
    ldarg.0
    brtrue.s join
    ldstr "extra"
join:
    ret // error: different numbers of values on the stack: after brtrue.s at line 15 it holds nothing, but after ldstr at line 16 it holds [string from ldstr at line 16]
}

.method static void Unlike(bool b)
{
    ldarg.0 brtrue.s other
    ldc.i4.1 br.s join
other:
    ldc.r8 1
join:
    pop // error: after br.s at line 24 it holds [int32 from ldc.i4.1 at line 24], but after ldc.r8 at line 26 it holds [float64 from ldc.r8 at line 26]
    ret
}

.method static void GrowsInLoop() { again: ldnull br.s again } // error: at the method's start it holds nothing
.method static void WrongInLoop() { ldc.i4.0 again: ldc.r4 1 add br.s again } // error: gets int32 and float32
.method static void TooDeep() { .maxstack 1 ldnull dup pop pop ret } // error: gets 2 deep here, but .maxstack is 1 and the method needs 2
.method static int32 NoResult() { ret } // error: ret needs 1 value, the int32 result
.method static int32 TwoResults() { ldc.i4.0 ldc.i4.1 ret } // error: nothing on it but the int32 result
.method static void UnwantedResult() { ldnull ret } // error: an empty stack in a void method
.method static void FallsOff(bool b) { again: ldarg.0 brtrue.s again } // error: control runs off the end
.method static void BranchesOff() { br.s end end: } // error: the branch leads outside the method
.method static void IntoOperand() { br.s 1 ldc.i4 0 ret } // error: the middle of an instruction
.method static void NoLocal() { ldloc.0 pop ret } // error: there is no local 0
.method static void NoArgument(int32 a) { ldarg.1 pop ret } // error: there is no argument 1
.method static void NoOpcode() { .emitbyte 0xF0 ret } // error: unknown or cut-off instruction
.method static void NoToken() { .emitbyte 0x28 .emitbyte 9 .emitbyte 9 .emitbyte 0 .emitbyte 6 ret } // error: 0x06000909

.method static void DeadCodeIsNotJudged() { ret add ldloc.3 ret }
.method static void DeadEnd() { ret nop } // error: a method must end with
.method static void ThrowDropsTheRest() { ldc.i4.0 ldnull throw }

// Code that no runtime would accept.
.assembly extern mscorlib {}
.assembly stack {}

.method static void Underflow() { ldc.i4.1 add pop ret }
.method static void TooDeep() { .maxstack 1 ldnull ldnull pop pop ret }
.method static int32 NoResult() { ret }
.method static void FallsOff() { nop }
.method static void Uneven(bool b) { ldarg.0 brtrue join ldnull join: ret }
.method static void NoSuchLocal() { ldloc.2 pop ret }
.method static void EmptyTry() { .try {} finally { endfinally } ret }

// expect-error: :5:44: error: stack underflow: add pops 2 values, but the stack holds 1
// expect-error: :6:52: error: this makes the stack 2 deep, but .maxstack is 1
// expect-error: :7:35: error: ret needs exactly the result, but the stack holds 0 values
// expect-error: :8:34: error: control runs off the end of the method after this; end it with ret, throw or a branch
// expect-error: :9:71: error: the stack holds 0 values here on one path, and 1 on another
// expect-error: :10:37: error: there is no local 2: the method has 0, and they count from 0
// expect-error: :11:39: error: the try block that starts here has no instructions

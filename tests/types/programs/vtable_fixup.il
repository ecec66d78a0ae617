// The slot would hold a token, which must not be called.
// expect-error: ilk does not implement .vtfixup, which the field slot needs
.assembly extern mscorlib {}
.assembly vtable_fixup {}

.data table = int64(0x06000001)
.vtfixup [1] int64 at table
.field static int64 slot at table

.method static void Target() { ret }
.method static void Main() { .entrypoint ldsfld int64 slot conv.i calli void() ret }

// Spans of the stack and of constant data are safe only if they, and what fills them, stay within that memory.
.assembly extern mscorlib {}
.assembly spans {}

.data numbers = int64(0)
.class Data { .field public static initonly int64 eight at numbers }
#define EIGHT "ldsflda int64 Data::eight"
#define NEW_SPAN "newobj instance void valuetype [mscorlib]System.Span`1<int32>::.ctor(void*, int32)"
#define NEW_VIEW "newobj instance void valuetype [mscorlib]System.ReadOnlySpan`1<int32>::.ctor(void*, int32)"

.method static void Fixed() { .zeroinit ldc.i4.8 conv.u localloc ldc.i4.2 NEW_SPAN pop ret }
.method static void Unzeroed() { ldc.i4.8 conv.u localloc ldc.i4.2 NEW_SPAN pop ret } // error: not zeroed
.method static void Counted(int32 n) { .zeroinit ldarg.0 conv.u ldc.i4.4 mul.ovf.un localloc ldarg.0 NEW_SPAN pop ret }
.method static void TooLong() { .zeroinit ldc.i4.8 conv.u localloc // error: localloc works on raw memory
    ldc.i4.3 NEW_SPAN pop ret } // error: needs void*
.method static void Wraps(int32 n) { .zeroinit ldarg.0 ldc.i4.4 mul localloc // error: localloc works on raw memory
    ldarg.0 NEW_SPAN pop ret } // error: needs void*
.method static void OtherCount(int32 n, int32 m) { .zeroinit ldarg.0 conv.u ldc.i4.4 mul.ovf.un localloc // error: localloc works on raw memory
    ldarg.1 NEW_SPAN pop ret } // error: needs void*
.method static void Changed(int32 n) { .zeroinit ldarg.0 conv.u ldc.i4.4 mul.ovf.un localloc // error: localloc works on raw memory
    ldc.i4.8 starg.s n ldarg.0 NEW_SPAN pop ret } // error: needs void*
.method static valuetype [mscorlib]System.Span`1<int32> Escapes() { .zeroinit ldc.i4.8 localloc ldc.i4.2 NEW_SPAN ret } // error: may lie in this method's frame

.method static void Filled() { .zeroinit ldc.i4.8 localloc dup ldc.i4.4 add ldc.i4.1 stind.i4 dup EIGHT ldc.i4.8 cpblk ldc.i4.2 NEW_SPAN pop ret }
.method static void Beyond() { .zeroinit ldc.i4.8 localloc dup ldc.i4.5 add ldc.i4.1 stind.i4 ldc.i4.2 NEW_SPAN pop ret } // error: stind.i4 needs int32&
.method static void Before() { .zeroinit ldc.i4.8 localloc dup ldc.i4.m1 add ldc.i4.1 stind.i4 ldc.i4.2 NEW_SPAN pop ret } // error: stind.i4 needs int32&
.method static void Flooded() { .zeroinit ldc.i4.8 localloc dup ldc.i4.0 ldc.i4.s 9 initblk ldc.i4.2 NEW_SPAN pop ret } // error: initblk works on raw memory
.method static void Overread() { .zeroinit ldc.i4.s 12 localloc dup EIGHT ldc.i4.s 12 cpblk ldc.i4.3 NEW_SPAN pop ret } // error: cpblk works on raw memory

.method static void Constants() { EIGHT ldc.i4.2 NEW_VIEW pop ret }
.method static void TooMany() { EIGHT ldc.i4.3 NEW_VIEW pop ret } // error: needs void*
.method static void Writable() { EIGHT ldc.i4.2 NEW_SPAN pop ret } // error: needs void*

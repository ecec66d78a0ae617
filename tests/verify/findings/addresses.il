// Managed pointers that are read-only, and addresses of the frame, as they pass through variables, calls and ref structs.
.assembly extern mscorlib {}
.assembly addresses {}

.class System.Runtime.CompilerServices.ScopedRefAttribute { .method public void .ctor() { ldarg.0 call instance void object::.ctor() ret } }
.class System.Diagnostics.CodeAnalysis.UnscopedRefAttribute { .method public void .ctor() { ldarg.0 call instance void object::.ctor() ret } }
#define READ_ONLY ".custom instance void [mscorlib]System.Runtime.CompilerServices.IsReadOnlyAttribute::.ctor()"
#define SCOPED ".custom instance void System.Runtime.CompilerServices.ScopedRefAttribute::.ctor()"

.class sealed Counter extends [mscorlib]System.ValueType
{
    .field public int32 count
    .method public void Add() { ret }
    .method public int32 Peek() { READ_ONLY ldarg.0 ldfld int32 Counter::count ret }
    .method public void Lie() { READ_ONLY ldarg.0 ldc.i4.0 stfld int32 Counter::count ret } // error: writes through Counter& that is read-only
    .method public int32& Leak() { ldarg.0 ldflda int32 Counter::count ret } // error: may lie in this method's frame
    .method public int32& Lend() { .custom instance void System.Diagnostics.CodeAnalysis.UnscopedRefAttribute::.ctor() ldarg.0 ldflda int32 Counter::count ret }
}
.class Meter { .field public static initonly valuetype Counter total }
#define TOTAL "ldsflda valuetype Counter Meter::total"

.method static void Change(valuetype Counter&) { ret }
.method static void Look(valuetype Counter&) { .param [1] READ_ONLY ret }
.method static void Betray(valuetype Counter&) { .param [1] READ_ONLY ldarg.0 initobj Counter ret } // error: initobj writes through
.method static int32 Read() { TOTAL call void Look(valuetype Counter&) TOTAL call instance int32 Counter::Peek() ret }
.method static void Mutate() { TOTAL call instance void Counter::Add() ret } // error: call may write through
.method static void Pass() { TOTAL call void Change(valuetype Counter&) ret } // error: call may write through
.method static void Inner() { TOTAL ldflda int32 Counter::count ldc.i4.0 stind.i4 ret } // error: stind.i4 writes through
.method static void Typed() { TOTAL mkrefany Counter pop ret } // error: lets a typedref write through
.method static valuetype Counter& Expose() { TOTAL ret } // error: lets the caller write through
.method static valuetype Counter& Show() { .param [0] READ_ONLY TOTAL ret }
.method static void Shown() { call valuetype Counter& Show() initobj Counter ret } // error: initobj writes through
.method static void InBox(object o) { ldarg.0 unbox Counter call instance void Counter::Add() ret }
.method static void Looped(valuetype Counter& c) { again: ldarg.0 initobj Counter TOTAL starg.s c br.s again } // error: initobj writes through
.method static void Reused(valuetype Counter& c) { .locals init (valuetype Counter& p) TOTAL stloc.0 ldarg.0 stloc.0 ldloc.0 initobj Counter ret }
.method static void Handled(valuetype Counter& c) { .try { leave.s end } finally { TOTAL starg.s c endfinally } end: ldarg.0 initobj Counter ret } // error: initobj writes through

.class sealed Cursor extends [mscorlib]System.ValueType
{
    .custom instance void [mscorlib]System.Runtime.CompilerServices.IsByRefLikeAttribute::.ctor() = (01 00 00 00)
    .field public int32& at
    .method public specialname rtspecialname void .ctor(int32&) { ldarg.0 ldarg.1 stfld int32& Cursor::at ret }
    .method public int32& Current() { ldarg.0 ldfld int32& Cursor::at ret }
}
#define NEW_CURSOR "newobj instance void Cursor::.ctor(int32&)"
.method static int32& First(int32& a, int32& b) { .param [2] SCOPED ldarg.0 ret }
.method static int32& Second(int32& a, int32& b) { .param [2] SCOPED ldarg.1 ret } // error: may lie in this method's frame
.method static int32& Scoped(int32& a, int32 n) { ldarg.0 ldarga.s n call int32& First(int32&, int32&) ret }
.method static int32& Unscoped(int32& a, int32 n) { ldarga.s n ldarg.0 call int32& First(int32&, int32&) ret } // error: may lie in this method's frame
.method static int32& Borrowed(valuetype Counter c) { ldarga.s c call instance int32& Counter::Lend() ret } // error: may lie in this method's frame
.method static int32& Through(valuetype Cursor c) { ldarga.s c call instance int32& Cursor::Current() ret }
.method static valuetype Cursor Wrapped(int32 n) { ldarga.s n NEW_CURSOR ret } // error: may lie in this method's frame
.method static int32& InPlace(valuetype Cursor c, int32 n) { ldarga.s c ldarga.s n call instance void Cursor::.ctor(int32&) ldarga.s c call instance int32& Cursor::Current() ret } // error: may lie in this method's frame
.method static int32& ByField(valuetype Cursor c, int32 n) { ldarga.s c dup ldarga.s n stfld int32& Cursor::at ldfld int32& Cursor::at ret } // error: may lie in this method's frame
.method static void Outward(valuetype Cursor& c, int32 n) { ldarg.0 ldarga.s n NEW_CURSOR stobj Cursor ret } // error: where it outlives the frame
.method static void Copy(valuetype Cursor& to, valuetype Cursor from) { ldarg.0 ldarg.1 stobj Cursor ret }
.method static void Mixed(valuetype Cursor& c, int32 n) { ldarg.0 ldarga.s n NEW_CURSOR call void Copy(valuetype Cursor&, valuetype Cursor) ret } // error: where it outlives the frame
.method static void Widened() { TOTAL ldflda int32 Counter::count NEW_CURSOR pop ret } // error: newobj may write through

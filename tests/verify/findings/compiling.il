// What ilk's JIT or .NET's refuses although the stack is in order, beside the like that both compile.
.assembly extern mscorlib {}
.assembly compiling {}

.class interface abstract IMove { .method public abstract virtual void Move() {} .method public virtual void Rest() { ret } }
.class sealed Cursor extends [mscorlib]System.ValueType implements IMove
{
    .custom instance void [mscorlib]System.Runtime.CompilerServices.IsByRefLikeAttribute::.ctor() = (01 00 00 00)
    .field static literal int32 Limit = int32(4)
    .method public virtual void Move() { ret }
}
.class sealed Point extends [mscorlib]System.ValueType { .field public int32 x }
.class Box`1<T> {}

.method static object Boxed(valuetype Cursor c) { ldarg.0 box Cursor ret } // error: box cannot take Cursor
.method static object Cast(valuetype Cursor c) { ldarg.0 box Cursor isinst IMove ret } // error: box cannot take Cursor
.method static void Tested(valuetype Cursor c) { ldarg.0 box Cursor isinst IMove brtrue.s end end: ret }
.method static valuetype Cursor Unboxed(valuetype Cursor c) { ldarg.0 box Cursor unbox.any Cursor ret }
.method static void Many() { ldc.i4.1 newarr Cursor pop ret } // error: newarr cannot take Cursor
.method static void Own(valuetype Cursor& c) { ldarg.0 constrained. Cursor callvirt instance void IMove::Move() ret }
.method static void Default(valuetype Cursor& c) { ldarg.0 constrained. Cursor callvirt instance void IMove::Rest() ret } // error: cannot be boxed for the call
.method static string Inherited(valuetype Cursor& c) { ldarg.0 constrained. Cursor callvirt instance string object::ToString() ret } // error: cannot be boxed for the call
.method static string OnPointer(int32** p) { ldarg.0 constrained. int32* callvirt instance string object::ToString() ret } // error: cannot be boxed for the call
.method static void UnboxPointer(object o) { ldarg.0 unbox int32* pop ret } // error: unbox cannot take the type int32*
.method static void Remake(int32[,] a) { ldarg.0 ldc.i4.1 dup call instance void int32[,]::.ctor(int32, int32) ret } // error: only newobj can call it
.method static vararg void Variadic() { ret }
.method static void JumpToVariadic() { jmp vararg void Variadic() } // error: the same signature

.method static void Locked() synchronized { jmp void Many() } // error: cannot leave a synchronized method
.method static void Abstract() { ldftn instance void IMove::Move() pop ret } // error: is abstract, so ldftn cannot name it
.method static void Size() { sizeof int32& pop ret } // error: sizeof cannot take the type int32&
.method static void Handle() { ldtoken field int32 Cursor::Limit pop ret } // error: a constant, which has no handle
.method static void Laden() { ldnull ldc.i4.4 localloc pop pop ret } // error: localloc needs a stack with nothing on it
.method static void Clear(valuetype Point& p) { ldarg.0 volatile. initobj Point ret } // error: volatile. cannot stand before initobj
.method static void Unchecked(int32[] a) { ldarg.0 ldc.i4.0 no. 2 ldelem.i4 pop ret } // error: no. asks to leave out checks
.method static void Number(int32 n) { ldarga.s n call void Number(int32) ret } // warning: needs int32 as argument 1
.method static void Movable(int32& p) { ldarg.0 call void Number(int32) ret } // error: but .NET refuses it
.method static void Get(int32[,] a) { ldarg.0 ldc.i4.0 dup readonly. call instance int32 int32[,]::Get(int32, int32) pop ret } // warning: but not its Get
.method static void TooFew() { ldnull ldftn void Many() newobj instance void class [mscorlib]System.Action`1<int32>::.ctor(object, native int) pop ret } // warning: does not suit the delegate

.method static void Both() { .try { leave.s end } catch object { pop leave.s end } finally { endfinally } end: ret } // error: can have no other
.method static void Endless() { .try { leave.s end } filter { throw } { pop leave.s end } end: ret } // error: a filter must end with endfilter
.method static void Catch() { .try { leave.s end } catch int32& { pop leave.s end } end: ret } // error: cannot catch int32&
.method static void DeadReturn() { .try { leave.s end ret } finally { endfinally } end: ret } // error: nothing reaches this
.method static void DeadFall() { .try { leave.s end nop } finally { endfinally } end: ret } // error: control runs on out of the try block
.method static void DeadPrefix(int32& p) { ldarg.0 br.s load volatile. load: ldind.i4 pop ret } // error: no branch or region may part
.method static void DeadUnderflow() { br.s end add pop end: ret }

.class Unfinished implements IMove {} // error: it has no implementation of IMove::Move
.class interface abstract IMark {}
.class Twice implements IMark, IMark {} // warning: the interface IMark is listed twice
.class Holder { .field valuetype Twice kept } // error: Twice must be written with 'class'
.class Starter { .method static specialname rtspecialname void .cctor(int32) { ret } } // error: cannot have parameters
.class Supplied { .method void Go() runtime {} } // error: only a delegate's constructor
.method static pinvokeimpl("c") void Import<T>() {} // error: a P/Invoke cannot be generic
.method static void Local() { .locals init (class Point p) ret } // error: Point must be written with 'valuetype'
.method static void Operand() { ldtoken class Box`1<class Point> pop ret } // error: Point must be written with 'valuetype'
.method static void Bare() { .locals init (class Box`1 b) ret } // error: needs its type arguments
.method static void Array() { .locals init (valuetype Cursor[] all) ret } // error: an array cannot hold Cursor
.method static void Bound() { ldtoken valuetype [mscorlib]System.Nullable`1<string> pop ret } // error: must be a value type

.class interface abstract IMake`1<-T> { .method public static abstract virtual void Make() {} }
.class Maker implements class IMake`1<object> { .method public static void Make() { .override method void class IMake`1<object>::Make() ret } }
.class Heir extends Maker implements class IMake`1<string> {} // error: it has no implementation of IMake`1<System.String>::Make

.class OnlyValues`1<valuetype T> { .method public static void Use() { ret } }
.class Loose`1<T> extends class OnlyValues`1<!T> {} // error: must be a value type
.method static void Unbounded<T>() { call void class OnlyValues`1<!!T>::Use() ret } // error: must be a value type
.method static class IMark Circular<(!!U, !!V) T, (!!T, !!V) U, (!!T, !!U) V>(!!T x) { ldarg.0 box !!T ret } // error: its own constraint
.method static void Negate<T>(!!T x) { ldarg.0 neg pop ret } // warning: neg needs a number
.method static void NegateNumber() { ldc.i4.1 call void Negate<int32>(!!0) ret }
.method static void NegateText() { ldnull call void Negate<string>(!!0) ret } // error: neg needs a number, but gets string
.class sealed Hollow extends [mscorlib]System.MulticastDelegate {} // error: a delegate needs one constructor and one Invoke
.class sealed Flags`1<T> extends [mscorlib]System.Enum { .field public specialname rtspecialname int32 value__ } // error: an enum cannot be generic
.class interface abstract IHeir extends Twice {} // error: an interface cannot extend a class
.method static void Wide(int32[,] a) { ldarg.0 ldc.i4.0 dup call instance int64 int32[,]::Get(int32, int32) pop ret } // error: does not suit the array

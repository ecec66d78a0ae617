// Valid code that is not type-safe, beside code that is.
.assembly extern mscorlib {}
.assembly safe {}

.class interface abstract IPet {}
.class Animal
{
    .field private int32 secret
    .field family int32 heirloom
    .field public initonly int32 legs
    .method public void .ctor() { ldarg.0 ldc.i4.4 stfld int32 Animal::legs ldarg.0 call instance void object::.ctor() ret }
    .method public void .ctor(int32) { ret } // error: returns without having called one of object
    .method public void .ctor(bool) { ldarg.0 callvirt instance void Animal::Speak() ldarg.0 call instance void object::.ctor() ret } // error: uses `this` before
    .method public void .ctor(class Animal) { ldarg.0 call instance void object::.ctor() ldarg.1 ldc.i4.4 stfld int32 Animal::legs ret } // error: is initonly
    .method public static class Animal/Vet Doctor() { ldnull ret }
    .method public virtual void Speak() { ret }
    .method public void Grow() { ldarg.0 ldc.i4.5 stfld int32 Animal::legs ret } // error: Animal::legs is initonly
    .method public void modreq(System.Runtime.CompilerServices.IsExternalInit) set_Legs(int32) { ldarg.0 ldarg.1 stfld int32 Animal::legs ret }
    .class nested private Vet { .method static int32 Look(class Animal) { ldarg.0 ldfld int32 Animal::secret ret } }
}
.class System.Runtime.CompilerServices.IsExternalInit {}
.class Cat extends Animal implements IPet
{
    .method public void .ctor() { ldarg.0 call instance void object::.ctor() ret } // error: must call one of its own class or of Animal
    .method public virtual void Speak() { ldarg.0 call instance void Animal::Speak() ret }
    .method int32 Own() { ldarg.0 ldfld int32 Animal::heirloom ret }
    .method int32 Others(class Animal) { ldarg.1 ldfld int32 Animal::heirloom ret } // error: on an object of another class
}
.class Dog extends Animal implements IPet {}
.class Robot implements IPet {}
.class OnlyValues`1<valuetype T> { .method public static void Use() { ret } }

.method static class Cat Downcast(class Animal a) { ldarg.0 ret } // error: not type-safe: ret needs Cat as the result, but gets Animal
.method static class Animal SharedBase(class Cat c, class Dog d) { ldarg.0 dup brtrue.s end pop ldarg.1 end: ret }
.method static class IPet SharedInterface(class Cat c, class Robot r) { ldarg.0 dup brtrue.s end pop ldarg.1 end: ret }
.method static class Cat Merged(class Cat c, class Dog d) { ldarg.0 dup brtrue.s end pop ldarg.1 end: ret } // error: [Animal from ldarg.0 at line 36 or another path]
.method static class [mscorlib]System.Collections.Generic.IEnumerable`1<class Animal> Variant(class Cat[] cats) { ldarg.0 ret }
.method static class IPet Bounded<(IPet) T>(!!T pet) { ldarg.0 box !!T ret }
.method static void Dispatch(method void *(int32)) { ldftn void Tail(int32) starg.s 0 ret }

.method static int32 Pointer(int32* p) { ldarg.0 ldind.i4 ret } // error: needs int32& as the address, but gets native int
.method static int32 Pun(float32 f) { ldarga.s f ldind.i4 ret } // error: but gets float32&
.method static int32 Sign(uint32 u) { ldarga.s u ldind.i4 ret }
.method static void Arithmetic(int32& p) { ldarg.0 ldc.i4.4 add pop ret } // error: gets int32& and int32
.method static void Smuggle(class Cat& c, class Dog d) { ldarg.0 ldarg.1 stind.ref ret } // error: needs Cat as the value, but gets Dog
.method static void Widen(class Cat& c) { .locals init (class Animal& a) ldarg.0 stloc.0 ret } // error: needs Animal& as local 0
.method static void Elements(int8[] a) { ldarg.0 ldc.i4.0 ldelem.i8 pop ret } // error: needs an array of int64, but gets int8[]
.method static void InBox(object o) { ldarg.0 unbox int32 ldc.i4.0 stind.i4 ret } // error: int32& that is read-only
.method static void Stack() { .zeroinit ldc.i4.8 localloc pop ret } // error: localloc works on raw memory
.method static void Indirect() { ldftn void Stack() calli void() ret } // error: calli calls through a pointer
.method static void Jump() { jmp void Stack() } // error: jmp cannot be checked
.method static void Unzeroed() { .locals (object o) ret } // error: '.locals init'
.method static int32& Dangling() { .locals init (int32 i) ldloca.s i ret } // error: may lie in this method's frame
.method static int32& Laundered() { .locals init (int32 i, int32& p) ldloca.s i stloc.1 ldloc.1 ret } // error: may lie in this method's frame
.method static int32& Lasting(int32[] a) { ldarg.0 ldc.i4.0 ldelema int32 ret }
.method static void Tail(int32 i) { ldarga.s i tail. call void Arithmetic(int32&) ret } // error: a tail call passes a managed pointer
.method static void Backward() { br.s start back: pop ret start: ldnull br.s back }

.method static int32 Pry(class Animal a) { ldarg.0 ldfld int32 Animal::secret ret } // error: Animal::secret is private
.method static void Hidden() { ldtoken Animal/Vet pop ret } // error: Animal/Vet is private
.method static void Consult() { call class Animal/Vet Animal::Doctor() pop ret } // error: Animal/Vet is private
.method static void Bypass(class Animal a) { ldarg.0 call instance void Animal::Speak() ret } // error: passes over the overrides
.method static void Again(class Animal a) { ldarg.0 call instance void Animal::.ctor() ret } // error: may be called only by newobj

#define NEW_ACTION "newobj instance void [mscorlib]System.Action::.ctor(object, native int)"
.method static void Bound(class Cat c) { ldarg.0 dup ldvirtftn instance void Animal::Speak() NEW_ACTION pop ret }
.method static void Closed(class Cat c) { ldarg.0 ldftn void Bypass(class Animal) NEW_ACTION pop ret }
.method static void Forged(native int p) { ldnull ldarg.0 NEW_ACTION pop ret } // error: straight after ldftn
.method static void Misfit() { ldnull ldftn int32& Dangling() NEW_ACTION pop ret } // error: does not suit the delegate System.Action
.method static void Stranger() { ldstr "" ldftn void Bypass(class Animal) NEW_ACTION pop ret } // error: needs Animal as its target, but gets string
.class sealed Mode extends [mscorlib]System.Enum { .field public specialname rtspecialname uint8 value__ }
.method static void Set(valuetype Mode) { ret }
.method static void AnyByte() { ldnull ldftn void Set(valuetype Mode) newobj instance void class [mscorlib]System.Action`1<uint8>::.ctor(object, native int) pop ret } // error: does not suit the delegate
.method static vararg void Variadic() { ret }
.method static void OtherConvention() { ldnull ldftn vararg void Variadic() NEW_ACTION pop ret } // error: does not suit the delegate
.method static void OverValue() { ldnull ldftn void Tail(int32) NEW_ACTION pop ret } // error: does not suit the delegate
.class Copier { .method void Bind(object) { ldarg.1 ldftn instance void object::Finalize() NEW_ACTION pop ret } } // error: passes over the overrides
.class Cloner { .method void Bind(object) { ldarg.1 ldftn instance object object::MemberwiseClone() newobj instance void class [mscorlib]System.Func`1<object>::.ctor(object, native int) pop ret } } // error: on an object of another class

.method static typedref Typed(int32 i) { ldarga.s i mkrefany int32 ret } // error: may lie in this method's frame
.method static typedref TypedLasting(int32& p) { ldarg.0 mkrefany int32 ret }
.method static int32& Untyped(int32 i) { ldarga.s i mkrefany int32 refanyval int32 ret } // error: may lie in this method's frame
.method static vararg valuetype [mscorlib]System.RuntimeArgumentHandle Arguments() { arglist ret } // error: may lie in this method's frame
.method static void TypedTail(typedref, int32 i) { ldarga.s i mkrefany int32 ldc.i4.0 tail. call void TypedTail(typedref, int32) ret } // error: a tail call passes a managed pointer

.class explicit Union
{
    .field [0] public string text
    .field [0] public object any
    .field [8] private int32 secret
    .field [10] public int16 half
    .field [12] public int32 apart
    .method int16 Own() { ldarg.0 ldfld int16 Union::half ret }
}
.method static string Punned(class Union u) { ldarg.0 ldfld string Union::text ret } // error: holds a reference, and overlaps the field any
.method static int16 Peek(class Union u) { ldarg.0 ldfld int16 Union::half ret } // error: overlaps a hidden field: Union::secret is private
.method static int32 Beside(class Union u) { ldarg.0 ldfld int32 Union::apart ret }

#define CONSTRUCT "ldarg.0 call instance void Animal::.ctor()"
.class Fox extends Animal
{
    .method public void .ctor(bool) { ldarg.1 brtrue.s other CONSTRUCT ret other: CONSTRUCT ret }
    .method public void .ctor(int8) { again: CONSTRUCT ldarg.1 brtrue.s again ret } // error: has been called on `this` already
    .method public void .ctor(int32) { ldarg.0 ldarg.1 stfld int32 Animal::heirloom CONSTRUCT ret } // error: stfld uses `this` before
    .method public void .ctor(object) { ldarg.1 dup brtrue.s end pop ldarg.0 end: pop CONSTRUCT ret } // error: `this` meets another value
}

.class Cache`1<T>
{
    .field static initonly object kept
    .method static specialname rtspecialname void .cctor()
    {
        ldnull stsfld object class Cache`1<!T>::kept
        ldnull stsfld object class Cache`1<int32>::kept // error: is initonly
        ret
    }
}
.method static void Plain() { constrained. class OnlyValues`1<int32> call void class OnlyValues`1<int32>::Use() ret } // error: a static method must be virtual
.method static void Chained<(!!U) T, (Animal) U>(!!T[] all) { ldarg.0 ldc.i4.0 ldelem.ref pop ret }
.method static void MaybeValue<(!!U) T, class U>(!!T[] all) { ldarg.0 ldc.i4.0 ldelem.ref pop ret } // error: needs an array of object
.method static void Misdispatch(method void *(int64)) { ldftn void Tail(int32) starg.s 0 ret } // error: but gets native int

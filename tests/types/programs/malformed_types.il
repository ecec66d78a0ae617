// A type that cannot be loaded throws TypeLoadException with the reason, and the program goes on.
// options: --no-verify
.assembly extern mscorlib {}
.assembly malformed_types {}

.class Ouroboros extends Tail {}
.class Tail extends Ouroboros {}
.class sealed Nest extends [mscorlib]System.ValueType { .field valuetype Nest inner }
.class sealed Growing`1<T> extends [mscorlib]System.ValueType { .field valuetype Growing`1<valuetype Growing`1<!T>> inner }
.class Stringy extends [mscorlib]System.String {}
.class Pretender implements [mscorlib]System.Exception {}
.class abstract Shape {
    .method public abstract virtual instance void Draw() {}
    .method public final virtual instance void Erase() { ret }
}
.class Blank extends Shape {}
.class abstract Stubborn extends Shape { .method public virtual instance void Erase() { ret } }
.class Lazy implements [mscorlib]System.IDisposable {}
.class explicit sealed Forger extends [mscorlib]System.ValueType {
    .field [0] object item
    .field [0] native int address
}
.class Hoarder { .field valuetype [mscorlib]System.Span`1<int32> kept }
.class OnlyValues`1<valuetype T> {}
.class Plain {}
.class sequential Posed extends Plain {}
.class Holder`1<T> {}
.class Widening`1<T> extends class Holder`1<class Echo`1<!T[]>> {}
.class Echo`1<T> extends class Holder`1<class Widening`1<!T>> {}
.class Shy { .method family virtual instance string ToString() { ldnull ret } }
.class Vault {
    .method private strict virtual instance void Open() { ret }
    .class nested private Key {}
}
.class Intruder extends Vault { .method public virtual instance void Open() { ret } }
.class Copy extends Vault/Key {}
.class interface abstract ITaker { .method public abstract virtual instance void Take<T>() {} }
.class Picky implements ITaker { .method public virtual instance void Take<class T>() { ret } }
.class interface abstract IUnsealed implements [mscorlib]System.IDisposable {
    .method public virtual instance void Close() { .override [mscorlib]System.IDisposable::Dispose ret }
}
.class interface abstract ISource`1<+T> { .method public instance void Put(!T) { ret } }
.class sealed Busy extends [mscorlib]System.Enum { .field int32 value__ .method static void Work() { ret } }
.class sealed Circular extends [mscorlib]System.Enum { .field valuetype Circular value__ }
.class Loose extends [mscorlib]System.MulticastDelegate {}
.class abstract Vague { .method abstract instance void Do() {} }
.class Late { .method virtual specialname rtspecialname instance void .ctor() { ret } }
.class Variadic`1<T> { .method static vararg void Do() { ret } }
.class sealed Locked extends [mscorlib]System.ValueType { .method instance void Do() synchronized { ret } }
.class Iterating { .field valuetype [mscorlib]System.ArgIterator kept }
#define REF_STRUCT ".custom instance void [mscorlib]System.Runtime.CompilerServices.IsByRefLikeAttribute::.ctor()"
.class explicit sealed Askew extends [mscorlib]System.ValueType { REF_STRUCT .field [2] valuetype [mscorlib]System.Span`1<int32> span }
.class explicit sealed Aimed extends [mscorlib]System.ValueType { REF_STRUCT .field [0] int32& place .field [0] int32 bits }
.class flags(0x118) Extended extends [mscorlib]System.ValueType { .field int32 bits }

.method static void Use<T>() {
    ldc.i4.1
    newarr !!T
    call void [mscorlib]System.GC::KeepAlive(object)
    ret
}

.method static void UseOuroboros() { call void Use<class Ouroboros>() ret }
.method static void UseNest() { call void Use<valuetype Nest>() ret }
.method static void UseGrowing() { call void Use<valuetype Growing`1<int32>>() ret }
.method static void UseStringy() { call void Use<class Stringy>() ret }
.method static void UsePretender() { call void Use<class Pretender>() ret }
.method static void UseBlank() { call void Use<class Blank>() ret }
.method static void UseStubborn() { call void Use<class Stubborn>() ret }
.method static void UseLazy() { call void Use<class Lazy>() ret }
.method static void UseForger() { call void Use<valuetype Forger>() ret }
.method static void UseHoarder() { call void Use<class Hoarder>() ret }
.method static void UseOnlyValues() { call void Use<class OnlyValues`1<string>>() ret }
.method static void UsePosed() { call void Use<class Posed>() ret }
.method static void UseWidening() { call void Use<class Widening`1<int32>>() ret }
.method static void UseShy() { call void Use<class Shy>() ret }
.method static void UseIntruder() { call void Use<class Intruder>() ret }
.method static void UseCopy() { call void Use<class Copy>() ret }
.method static void UsePicky() { call void Use<class Picky>() ret }
.method static void UseIUnsealed() { call void Use<class IUnsealed>() ret }
.method static void UseISource() { call void Use<class ISource`1<object>>() ret }
.method static void UseBusy() { call void Use<valuetype Busy>() ret }
.method static void UseCircular() { call void Use<valuetype Circular>() ret }
.method static void UseLoose() { call void Use<class Loose>() ret }
.method static void UseVague() { call void Use<class Vague>() ret }
.method static void UseLate() { call void Use<class Late>() ret }
.method static void UseVariadic() { call void Use<class Variadic`1<int32>>() ret }
.method static void UseLocked() { call void Use<valuetype Locked>() ret }
.method static void UseIterating() { call void Use<class Iterating>() ret }
.method static void UseAskew() { sizeof Askew pop ret }
.method static void UseAimed() { sizeof Aimed pop ret }
.method static void UseExtended() { sizeof Extended pop ret }

.method static void Try(method void *() use) {
    .try {
        ldarg use
        calli void()
        leave done
    } catch [mscorlib]System.TypeLoadException {
        callvirt instance string [mscorlib]System.Exception::get_Message()
        call void [mscorlib]System.Console::WriteLine(string)
        leave done
    }
done:
    ret
}

.method static void Main() {
    .entrypoint
    // expect: cannot load the type Ouroboros: it derives from itself
    ldftn void UseOuroboros() call void Try(method void *())
    // expect: cannot load the type Nest: it contains itself
    ldftn void UseNest() call void Try(method void *())
    // expect: types refer to one another more than 500 levels deep, or without end
    ldftn void UseGrowing() call void Try(method void *())
    // expect: cannot load the type Stringy: its base class, System.String, is sealed
    ldftn void UseStringy() call void Try(method void *())
    // expect: cannot load the type Pretender: it implements System.Exception, which is not an interface
    ldftn void UsePretender() call void Try(method void *())
    // expect: cannot load the type Blank: it is not abstract, but has no body for Draw
    ldftn void UseBlank() call void Try(method void *())
    // expect: cannot load the type Stubborn: it overrides Shape::Erase, which is final
    ldftn void UseStubborn() call void Try(method void *())
    // expect: cannot load the type Lazy: it has no implementation of System.IDisposable::Dispose
    ldftn void UseLazy() call void Try(method void *())
    // expect: cannot load the type Forger: the field address overlaps a reference
    ldftn void UseForger() call void Try(method void *())
    // expect: cannot load the type Hoarder: it is not a ref struct, so it cannot have the field kept
    ldftn void UseHoarder() call void Try(method void *())
    // expect: System.String cannot be the argument T of OnlyValues`1, which must be a value type that is not nullable
    ldftn void UseOnlyValues() call void Try(method void *())
    // expect: cannot load the type Posed: it has a layout, but its base class, Plain, has none
    ldftn void UsePosed() call void Try(method void *())
    // expect: cannot load the type Widening`1: its bases and interfaces give it ever larger arguments for T
    ldftn void UseWidening() call void Try(method void *())
    // expect: cannot load the type Shy: it overrides Object::ToString, but with narrower access
    ldftn void UseShy() call void Try(method void *())
    // expect: cannot load the type Intruder: it overrides Vault::Open, which is strict, and which it has no access to
    ldftn void UseIntruder() call void Try(method void *())
    // expect: cannot load the type Copy: it has no access to Vault/Key
    ldftn void UseCopy() call void Try(method void *())
    // expect: cannot load the type Picky: its method Take has stricter constraints than the one that it overrides
    ldftn void UsePicky() call void Try(method void *())
    // expect: cannot load the type IUnsealed: Close overrides System.IDisposable::Dispose, but in an interface, it must be final to do so
    ldftn void UseIUnsealed() call void Try(method void *())
    // expect: cannot load the type ISource`1: its method Put goes against the variance of its parameters
    ldftn void UseISource() call void Try(method void *())
    // expect: cannot load the type Busy: an enum cannot have methods or a layout
    ldftn void UseBusy() call void Try(method void *())
    // expect: cannot load the enum Circular: it needs an instance field of a primitive type
    ldftn void UseCircular() call void Try(method void *())
    // expect: cannot load the type Loose: a delegate must be sealed, and extend System.MulticastDelegate
    ldftn void UseLoose() call void Try(method void *())
    // expect: cannot load the type Vague: its method Do is abstract, but not virtual
    ldftn void UseVague() call void Try(method void *())
    // expect: cannot load the type Late: its method .ctor cannot be virtual
    ldftn void UseLate() call void Try(method void *())
    // expect: cannot load the type Variadic`1: its method Do is vararg, which no method of a generic type can be
    ldftn void UseVariadic() call void Try(method void *())
    // expect: cannot load the type Locked: its method Do is synchronized, but a value has no lock
    ldftn void UseLocked() call void Try(method void *())
    // expect: cannot load the type Iterating: it is not a ref struct, so it cannot have the field kept
    ldftn void UseIterating() call void Try(method void *())
    // expect: cannot load the type Askew: the field span holds a reference, but is not aligned
    ldftn void UseAskew() call void Try(method void *())
    // expect: cannot load the type Aimed: the field bits overlaps a managed pointer
    ldftn void UseAimed() call void Try(method void *())
    // expect: cannot load the type Extended: ilk does not implement extended layout
    ldftn void UseExtended() call void Try(method void *())
    ret
}

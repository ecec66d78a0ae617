// A type that cannot be loaded throws TypeLoadException with the reason, and the program goes on.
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
    ret
}

// What only IL can say about overriding: explicit overrides of class methods, modifiers, and interface bodies.
.assembly extern mscorlib {}
.assembly overrides {}

.class Base {
    .method public specialname rtspecialname instance void .ctor() { ret }
    .method public newslot virtual instance string First() { ldstr "Base.First" ret }
    .method public newslot virtual instance string Tagged(int32) { ldstr "plain" ret }
    .method public newslot virtual instance string Tagged(int32 modopt([mscorlib]System.Int64)) { ldstr "modified" ret }
}

.class Renamer extends Base {
    .method public specialname rtspecialname instance void .ctor() { ret }
    .method public newslot virtual instance string Second() { .override Base::First ldstr "Renamer.Second" ret }
    .method public virtual instance string Tagged(int32) { ldstr "overridden" ret }
}

.class Follower extends Renamer {
    .method public specialname rtspecialname instance void .ctor() { ret }
    .method public virtual instance string Second() { ldstr "Follower.Second" ret }
}

.class Sealer extends Base {
    .method public newslot final virtual instance string Own() { .override Base::First ldstr "Sealer.Own" ret }
}

.class Unsealer extends Sealer {
    .method public specialname rtspecialname instance void .ctor() { ret }
    .method public newslot virtual instance string Other() { .override Base::First ldstr "Unsealer.Other" ret }
}

.method static string FirstOf(class Sealer sealer) noinlining {
    ldarg sealer
    callvirt instance string Base::First()
    ret
}

.class interface abstract IRoot {
    .method public newslot virtual instance string Who() { ldstr "IRoot" ret }
    .method public static abstract virtual string Make() {}
}

.class interface abstract ILeft implements IRoot {
    .method private final virtual instance string Left() { .override IRoot::Who ldstr "ILeft" ret }
    .method private static string MakeLeft() { .override method string IRoot::Make() ldstr "made by ILeft" ret }
}

.class interface abstract IRight implements IRoot {
    .method private final virtual instance string Right() { .override IRoot::Who ldstr "IRight" ret }
}

.class Specific implements IRoot, ILeft {
    .method public specialname rtspecialname instance void .ctor() { ret }
}

.class Torn implements ILeft, IRight {
    .method public specialname rtspecialname instance void .ctor() { ret }
    .method private static string MakeTorn() { .override method string IRoot::Make() ldstr "made by Torn" ret }
}

.method static void Make<(IRoot) T>() {
    constrained. !!T
    call string IRoot::Make()
    call void [mscorlib]System.Console::WriteLine(string)
    ret
}

.method static void Ask(class IRoot root) {
    .try {
        ldarg root
        callvirt instance string IRoot::Who()
        call void [mscorlib]System.Console::WriteLine(string)
        leave done
    } catch [mscorlib]System.Exception {
        call instance class [mscorlib]System.Type [mscorlib]System.Object::GetType()
        call void [mscorlib]System.Console::WriteLine(object)
        leave done
    }
done:
    ret
}

.method static void Main() {
    .entrypoint
    newobj instance void Renamer::.ctor()
    callvirt instance string Base::First()
    call void [mscorlib]System.Console::WriteLine(string) // expect: Renamer.Second
    newobj instance void Follower::.ctor()
    callvirt instance string Base::First()
    call void [mscorlib]System.Console::WriteLine(string) // expect: Follower.Second
    newobj instance void Unsealer::.ctor()
    call string FirstOf(class Sealer)
    call void [mscorlib]System.Console::WriteLine(string) // expect: Unsealer.Other

    newobj instance void Follower::.ctor()
    ldc.i4.0
    callvirt instance string Follower::Tagged(int32)
    call void [mscorlib]System.Console::WriteLine(string) // expect: overridden
    newobj instance void Follower::.ctor()
    ldc.i4.0
    callvirt instance string Follower::Tagged(int32 modopt([mscorlib]System.Int64))
    call void [mscorlib]System.Console::WriteLine(string) // expect: modified

    newobj instance void Specific::.ctor()
    call void Ask(class IRoot) // expect: ILeft
    newobj instance void Torn::.ctor()
    call void Ask(class IRoot) // expect: System.Runtime.AmbiguousImplementationException
    call void Make<class Specific>() // expect: made by ILeft
    call void Make<class Torn>()     // expect: made by Torn
    ret
}

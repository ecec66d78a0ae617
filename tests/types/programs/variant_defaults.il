// Which default method a call reaches when only variance makes an interface match. The results are those of .NET 10.
.assembly extern mscorlib {}
.assembly variant_defaults {}

.class Animal {}
.class Dog extends Animal {}
.class Pup extends Dog {}

#define NAME_OF_T "ldtoken !T call class [mscorlib]System.Type [mscorlib]System.Type::GetTypeFromHandle(valuetype [mscorlib]System.RuntimeTypeHandle) ret"
.class interface abstract IFeed`1<-T>
{
    .method public newslot virtual object Who() { NAME_OF_T }
    .method public static virtual object Kind() { NAME_OF_T }
}
.class interface abstract IAnimals implements class IFeed`1<class Animal>
{
    .method private final virtual object Who() { .override method instance object class IFeed`1<class Animal>::Who() ldstr "IAnimals" ret }
    .method private static object Kind() { .override method object class IFeed`1<class Animal>::Kind() ldstr "IAnimals" ret }
}

.class Farm implements class IFeed`1<class Animal> { .method public specialname rtspecialname void .ctor() { ret } }
.class Kennel extends Farm implements class IFeed`1<class Dog> { .method public specialname rtspecialname void .ctor() { ret } }
.class Yard implements class IFeed`1<class Dog>, class IFeed`1<class Animal> { .method public specialname rtspecialname void .ctor() { ret } }
.class Zoo implements IAnimals { .method public specialname rtspecialname void .ctor() { ret } }
.class PettingZoo extends Zoo implements class IFeed`1<class Dog> { .method public specialname rtspecialname void .ctor() { ret } }

.method static void Show<(class IFeed`1<class Pup>) T>(class IFeed`1<class Pup> feeder)
{
    ldstr "{0} {1}"
    ldarg.0 callvirt instance object class IFeed`1<class Pup>::Who()
    constrained. !!T call object class IFeed`1<class Pup>::Kind()
    call void [mscorlib]System.Console::WriteLine(string, object, object)
    ret
}

.method static void Main()
{
    .entrypoint
    // A class's own interfaces come before its base's, and then in the order that it lists them.
    newobj instance void Kennel::.ctor() call void Show<class Kennel>(class IFeed`1<class Pup>) // expect: Dog Dog
    newobj instance void Yard::.ctor() call void Show<class Yard>(class IFeed`1<class Pup>) // expect: Dog Dog
    // An interface that can be cast to another is the more specific, even in a base class.
    newobj instance void PettingZoo::.ctor() call void Show<class PettingZoo>(class IFeed`1<class Pup>) // expect: IAnimals IAnimals
    ret
}

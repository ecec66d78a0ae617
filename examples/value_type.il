// A value type from another library. Its name takes "valuetype" where a reference type's takes "class", and its
// methods are called on the address of a value.

.assembly extern mscorlib {}
.assembly extern System.Numerics {}    // with no version, the installed one is used
.assembly value_type {}

// A shorter name for it.
.typedef [System.Numerics]System.Numerics.BigInteger as BigInteger

.method static void Main()
{
    .entrypoint
    .locals init (valuetype BigInteger number)

    ldloca number       // the constructor fills the local in place: nothing is allocated for it
    ldc.i4.2
    call instance void BigInteger::.ctor(int32)

    ldloc number        // an argument is a copy of the whole value
    ldc.i4.s 100
    call valuetype BigInteger BigInteger::Pow(valuetype BigInteger, int32)
    stloc number

    ldloca number       // `this` is its address
    call instance bool BigInteger::get_IsEven()
    call void [mscorlib]System.Console::WriteLine(bool)

    ldloc number
    box BigInteger      // to serve as an object, it is copied to the heap
    call void [mscorlib]System.Console::WriteLine(object)
    ret
}

// expect: True
// expect: 1267650600228229401496703205376

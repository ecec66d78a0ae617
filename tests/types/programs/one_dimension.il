// An array of one dimension that starts at 0 is a vector, and any vector will do for an array of one dimension.
.assembly extern mscorlib {}
.assembly one_dimension {}
.typedef method void [mscorlib]System.Console::WriteLine(object) as Show

.method static void Exchange(string[0...] names, int32 index) noinlining
{
    .try {
        ldarg names ldarg index ldstr "set" call instance void string[0...]::Set(int32, string)
        ldarg names ldarg index call instance string& string[0...]::Address(int32) ldind.ref
        ldarg names ldarg index call instance string string[0...]::Get(int32)
        call string [mscorlib]System.String::Concat(string, string) call Show
        leave done
    } catch [mscorlib]System.IndexOutOfRangeException {
        pop ldstr "outside" call Show
        leave done
    }
done:
    ret
}

.method static void Main()
{
    .entrypoint
    .locals init (string[0...] shifted, string[0...] vector)
    ldc.i4.2 newobj instance void int32[0...]::.ctor(int32) call Show // expect: System.Int32[]
    ldc.i4.0 ldc.i4.2 newobj instance void int32[0...]::.ctor(int32, int32) call Show // expect: System.Int32[]
    ldc.i4.5 ldc.i4.2 newobj instance void string[0...]::.ctor(int32, int32) stloc shifted
    ldloc shifted call Show // expect: System.String[*]
    ldloc shifted isinst string[] ldnull ceq box bool call Show // expect: True
    ldc.i4.2 newarr string castclass string[0...] stloc vector

    ldloc vector ldc.i4.1 call void Exchange(string[0...], int32) // expect: setset
    ldloc vector ldc.i4.2 call void Exchange(string[0...], int32) // expect: outside
    ldloc vector castclass string[] ldc.i4.1 ldelem.ref call Show // expect: set
    ldloc shifted ldc.i4.6 call void Exchange(string[0...], int32) // expect: setset
    ldloc shifted ldc.i4.4 call void Exchange(string[0...], int32) // expect: outside
    ldloc shifted ldc.i4.7 call void Exchange(string[0...], int32) // expect: outside
    .try {
        ldloc vector ldc.i4.0 call instance object& object[0...]::Address(int32) pop
        leave done
    } catch [mscorlib]System.ArrayTypeMismatchException {
        pop ldstr "mismatch" call Show // expect: mismatch
        leave done
    }
done:
    ret
}

// Current .NET lets Unsafe.BitCast take ref structs.
.assembly extern System.Runtime { .ver 10:0:0:0 }
.assembly extern System.Console { .ver 10:0:0:0 }
.assembly cast_of_spans {}
.typedef valuetype [System.Runtime]System.Span`1<int32> as Signed
.typedef valuetype [System.Runtime]System.Span`1<uint32> as Unsigned

.method static void Main()
{
    .entrypoint
    .locals init (Unsigned cast)
    ldc.i4.3 newarr int32 newobj instance void Signed::.ctor(!0[])
    call !!1 [System.Runtime]System.Runtime.CompilerServices.Unsafe::BitCast<Signed, Unsigned>(!!0) stloc cast
    ldloca cast call instance int32 Unsigned::get_Length()
    call void [System.Console]System.Console::WriteLine(int32) // expect: 3
    ret
}

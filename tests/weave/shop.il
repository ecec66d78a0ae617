// What the tests of the rewriting interface edit. It prints 30, 7 and "sold out".
.assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
.assembly shop { }

.class public abstract Priced { .method public abstract virtual int32 Price() { } }

.class public Shop.Cart
{
  .field public int32 count
  .field public static int32 seven at Seven
  .data Seven = int32(7)

  .method public void .ctor() { ldarg.0  call instance void [mscorlib]System.Object::.ctor()  ret }

  .method public int32 Total(int32 price)
  {
    .locals init (int32 sum, int32 done)
    IL_0000: br.s IL_000a
    IL_0002: ldloc.0  ldarg.1  add  stloc.0
    IL_0006: ldloc.1  ldc.i4.1  add  stloc.1
    IL_000a: ldloc.1  ldarg.0  volatile. ldfld int32 Shop.Cart::count
    IL_0013: blt.s IL_0002
    IL_0015: ldloc.0
    IL_0016: ret
  }

  .method public static !!T Same<T>(!!T item) { ldarg.0  ret }

  .method public static int32 Order(int32 count)
  {
    ldstr "sold out"  newobj void [mscorlib]System.InvalidOperationException::.ctor(string)  throw
  }
}

.class Program
{
  .method static void Main()
  {
    .entrypoint
    newobj void Shop.Cart::.ctor()
    dup  ldc.i4.3  stfld int32 Shop.Cart::count
    ldc.i4.s 10  callvirt int32 Shop.Cart::Total(int32)  call void [mscorlib]System.Console::WriteLine(int32)
    ldsfld int32 Shop.Cart::seven  call !!0 Shop.Cart::Same<int32>(!!0)
    call void [mscorlib]System.Console::WriteLine(int32)
    .try {
      ldc.i4.2  call int32 Shop.Cart::Order(int32)  call void [mscorlib]System.Console::WriteLine(int32)  leave done
    } catch [mscorlib]System.Exception {
      callvirt string [mscorlib]System.Exception::get_Message()  call void [mscorlib]System.Console::WriteLine(string)
      leave done
    }
  done:
    ret
  }
}

// A tail call of any kind stays one, and leaves its hook first, with no result.
// arguments: -m Tails*::* --after Leave
.assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
.assembly tail_calls { }
.typedef method void [mscorlib]System.Console::WriteLine(string) as Say
.typedef method void [mscorlib]System.Console::WriteLine(int32) as Show

.field static int32 count
.field static valuetype Pair pair
.field static int32 number

.method static void Leave(string name, object result)
{
  ldsfld int32 count  dup  ldc.i4.1  add  stsfld int32 count
  ldc.i4.s 99  bgt quiet
  ldstr "{0} [{1}]"  ldarg name  ldarg result  call void [mscorlib]System.Console::WriteLine(string, object, object)
quiet:
  ret
}

.method static int32 Loud(int32 n) { ldstr "callee"  call Say  ldarg n  ret }
.method static int32 Fail() { ldnull  throw }

.class value Pair
{
  .field public int32 a
  .field public string b
  .method public int32 Plus(int32 n) { ldarg.0  ldfld int32 Pair::a  ldarg n  add  ret }
}

.class Chooser`1<T>
{
  .method public static !T Second<U>(!!U[] first, !T second, valuetype Pair third) { ldarg second  ret }
}

.class Tails
{
  .method public static int32 Jump(int32 n) { ldc.i4.7  starg n  jmp int32 Loud(int32) }
  .method public static int32 Throws() { call int32 Fail()  tail. call int32 Loud(int32)  ret }

  .method public static int32 SharedReturn(int32 n)
  {
    ldc.i4.5  ldarg n  brfalse done
    tail. call int32 Loud(int32)
  done:
    ret
  }

  .method public static !!V Generic<V>(!!V v)
  {
    ldnull  ldarg v  ldsfld valuetype Pair pair
    tail. call !0 class Chooser`1<!!V>::Second<string>(!!0[], !0, valuetype Pair)  ret
  }

  .method public static string Virtual(object o) { ldarg o  tail. callvirt string [mscorlib]System.Object::ToString()  ret }
  .method public static int32 OfString() { ldstr "four"  tail. call instance int32 [mscorlib]System.String::get_Length()  ret }
  .method public static int32 OfStruct(valuetype Pair& p) { ldarg p  ldc.i4.2  tail. call instance int32 Pair::Plus(int32)  ret }
  .method public static string OfNumber(int32& n) { ldarg n  tail. call instance string [mscorlib]System.Int32::ToString()  ret }

  .method public static string Constrained(int32& n)
  {
    ldarg n  constrained. [mscorlib]System.Int32  tail. callvirt string [mscorlib]System.Object::ToString()  ret
  }

  .method public static int32 Indirect(valuetype Pair& p)
  {
    ldarg p  ldc.i4.3  ldftn instance int32 Pair::Plus(int32)  tail. calli instance int32(int32)  ret
  }

  .method public static int32 Deep(int32 n, int32 sum)
  {
    ldarg n  brfalse done
    ldarg n  ldc.i4.1  and  brtrue odd
    ldarg n  ldc.i4.1  sub  ldarg sum  tail. call int32 Tails::Deep(int32, int32)  ret
  odd:
    ldarg n  ldc.i4.1  sub  ldarg sum  ldc.i4.1  add  tail. call int32 Tails::Deep(int32, int32)  ret
  done:
    ldarg sum  ret
  }
}

.method static void Main()
{
  .entrypoint
  ldc.i4.0  call int32 Tails::Jump(int32)  call Show
  // expect: Tails::Jump []
  // expect: callee
  // expect: 7
  .try { call int32 Tails::Throws()  pop  leave next } catch [mscorlib]System.Exception { pop  leave next }
  // expect: Tails::Throws []
next:
  ldc.i4.0  call int32 Tails::SharedReturn(int32)  ldc.i4.1  call int32 Tails::SharedReturn(int32)  add  call Show
  // expect: Tails::SharedReturn [5]
  // expect: Tails::SharedReturn []
  // expect: callee
  // expect: 10
  ldc.i4.8  call !!0 Tails::Generic<int32>(!!0)  call Show
  // expect: Tails::Generic []
  // expect: 8
  ldstr "text"  call string Tails::Virtual(object)  call Say
  // expect: Tails::Virtual []
  // expect: text
  call int32 Tails::OfString()  call Show
  // expect: Tails::OfString []
  // expect: 4
  ldsflda valuetype Pair pair  ldc.i4.s 40  stfld int32 Pair::a
  ldsflda valuetype Pair pair  call int32 Tails::OfStruct(valuetype Pair&)  call Show
  // expect: Tails::OfStruct []
  // expect: 42
  ldsflda valuetype Pair pair  call int32 Tails::Indirect(valuetype Pair&)  call Show
  // expect: Tails::Indirect []
  // expect: 43
  ldc.i4.s 12  stsfld int32 number
  ldsflda int32 number  call string Tails::OfNumber(int32&)  call Say
  // expect: Tails::OfNumber []
  // expect: 12
  ldsflda int32 number  call string Tails::Constrained(int32&)  call Say
  // expect: Tails::Constrained []
  // expect: 12

  ldc.i4.s 100  stsfld int32 count
  ldc.i4 3000000  ldc.i4.0  call int32 Tails::Deep(int32, int32)  call Show
  ldsfld int32 count  call Show
  // expect: 1500000
  // expect: 3000101
  ret
}

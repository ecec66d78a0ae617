// Every way out runs the hook once, and no branch back to the start runs the other again.
// arguments: -m Exits::* --before Enter --after Leave
.assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
.assembly exits { }
.typedef method void [mscorlib]System.Console::WriteLine(string) as Say
.typedef method void [mscorlib]System.Console::WriteLine(int32) as Show

.method static void Enter(string name) { ldarg name  call Say  ret }
.method static void Leave() { ldstr "left"  call Say  ret }
.method static int32 Twice(int32 n) { ldarg n  dup  add  ret }

.class Exits
{
  .method public static int32 Jump(int32 n) { jmp int32 Twice(int32) }
  .method public static int32 Tail(int32 n) { ldarg n  tail. call int32 Twice(int32)  ret }

  .method public static int32 CountDown(int32 n)
  {
  again:
    ldarg n  ldc.i4.1  sub  dup  starg n
    switch (done, again, again)
    br again
  done:
    ldc.i4.s 99  ret
  }

  .method public static int32 Scratch()
  {
    ldc.i4.4  localloc  dup  ldc.i4.5  stind.i4  ldind.i4  ret
  }

  .method public static void EndsInHandler()
  {
    br guarded
  done:
    ret
  guarded:
    .try { ldnull  throw } filter { pop  ldc.i4.1  endfilter } { pop  ldstr "filtered"  call Say  leave done }
  }
}

.method static void Main()
{
  .entrypoint
  ldc.i4.3  call int32 Exits::Jump(int32)  call Show
  // expect: Exits::Jump
  // expect: left
  // expect: 6
  ldc.i4.4  call int32 Exits::Tail(int32)  call Show
  // expect: Exits::Tail
  // expect: left
  // expect: 8
  ldc.i4.6  call int32 Exits::CountDown(int32)  call Show
  // expect: Exits::CountDown
  // expect: left
  // expect: 99
  call int32 Exits::Scratch()  call Show
  // expect: Exits::Scratch
  // expect: left
  // expect: 5
  call void Exits::EndsInHandler()
  // expect: Exits::EndsInHandler
  // expect: filtered
  // expect: left
  ret
}

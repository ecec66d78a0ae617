// Infinities and NaNs, as the ildasm of .NET Framework 4.8 prints them.
.assembly extern mscorlib { }
.assembly non_finite_floats { }

.field static literal float64 Nothing = float64(-nan(ind))
.data Narrow = float32(-nan(ind))
.field static int32 narrowBits at Narrow

.method static void Show(float64 inf)
{
  ldstr "{0:X16}"
  ldarg inf  call int64 [mscorlib]System.BitConverter::DoubleToInt64Bits(float64)  box int64
  call void [mscorlib]System.Console::WriteLine(string, object)
  ret
}

.method static void Main()
{
  .entrypoint
  ldc.r8 inf  call void Show(float64)        // expect: 7FF0000000000000
  ldc.r4 -inf  call void Show(float64)       // expect: FFF0000000000000
  ldc.r8 -nan(ind)  call void Show(float64)  // expect: FFF8000000000000
  ldc.r4 nan  call void Show(float64)        // expect: 7FF8000000000000
  ldc.r8 nan(snan)  call void Show(float64)  // expect: 7FF0000000000001
  ldsfld int32 narrowBits  call void [mscorlib]System.Console::WriteLine(int32)  // expect: -4194304
  ret
}

// A program that emits the same method again and again must not have it compiled each time.
// skip-mode: dotnet (.NET compiles each one, and frees it)
using System;
using System.Reflection.Emit;
using System.Runtime;

static int Emit(int serial)
{
    var method = new DynamicMethod($"Query{serial}_Run", typeof(int), []);
    ILGenerator il = method.GetILGenerator();
    il.Emit(OpCodes.Ldc_I4_2);
    il.Emit(OpCodes.Ret);
    return method.CreateDelegate<Func<int>>()();
}

int total = 0, roundsThatCompile = 0;
for (int round = 0; round < 30; round++) {
    long before = JitInfo.GetCompiledMethodCount(currentThread: true);
    total += Emit(round);
    roundsThatCompile += JitInfo.GetCompiledMethodCount(currentThread: true) > before ? 1 : 0;
    for (int i = 0; i < 3; i++) {
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }
}
Console.WriteLine($"{total} {roundsThatCompile < 15}"); // expect: 60 True

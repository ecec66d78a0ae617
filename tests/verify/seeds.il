// Valid methods for mutants.c, with the instructions and shapes that a C# compiler seldom emits.
.assembly extern mscorlib {}
.assembly seeds {}

.class sequential sealed Pair extends [mscorlib]System.ValueType
{
    .field public int32 a
    .field public float32 b
    .method public void .ctor(int32 a) { ldarg.0 ldarg.1 stfld int32 Pair::a ret }
    .method public virtual int32 GetHashCode() { ldarg.0 ldfld int32 Pair::a ret }
}

.class sequential sealed Large extends [mscorlib]System.ValueType
{
    .field public object o
    .field public int64 x
    .field public float64 y
    .field public valuetype Pair p
    .field public string s
}

.class interface abstract IShape { .method public abstract virtual float64 Area() {} }

.class Node implements IShape
{
    .field public class Node next
    .field public valuetype Large large
    .field public static int64 total
    .field public static valuetype Pair origin
    .method public void .ctor() { ldarg.0 call instance void object::.ctor() ret }
    .method public virtual float64 Area() { ldarg.0 ldflda valuetype Large Node::large ldfld float64 Large::y ret }
    .method public static !!T Same<T>(!!T x) { ldarg.0 ret }
}

.method static int64 Numbers(int32 i, int64 l, native int n, float64 d, float32 f)
{
    .locals init (int32 x, int64 y, float64 z, native int w, uint8 b)
    ldarg.0 ldarg.2 add stloc.3  ldloc.3 conv.ovf.u2 stloc.s b
    ldarg.1 ldarg.0 shl ldc.i8 7 rem.un not stloc.1
    ldarg.3 ckfinite ldarg.s f mul neg ldc.r4 2 div stloc.2
    ldloc.2 conv.ovf.i4 ldloc.s b mul.ovf ldc.i4.m1 xor stloc.0
    ldloc.1 conv.r.un ldloc.2 clt.un ldloc.0 add.ovf.un conv.u8 ldloc.1 sub ret
}

.method static int32 Joins(int32 i, native int n, object o, int32& p, valuetype Pair s)
{
    .locals init (valuetype Pair t, object q)
    ldarg.0 brtrue.s wide  ldarg.0 br.s one
wide: ldarg.1
one: ldarg.2 brfalse.s other  ldarg.s s br.s two
other: ldloc.0
two: stloc.0 conv.i4
again: dup switch (again, out, less)  br.s out
less: ldc.i4.1 sub dup ldarg.3 ldind.i4 bgt.s again
out: ldarg.2 ldnull cgt.un add ret
}

.method static void Memory(uint8* p, int32& r, int32 size)
{
    .locals init (uint8* block, valuetype Pair pair, int64& pinned held)
    ldarg.2 localloc stloc.0
    ldloc.0 ldc.i4.7 ldarg.2 initblk  ldarg.0 ldloc.0 ldc.i4.8 unaligned. 1 cpblk
    ldarg.0 ldarg.1 volatile. ldind.i4 conv.r4 stind.r4
    ldsflda int64 Node::total stloc.2  ldloc.2 conv.u ldc.i4.4 add ldarg.1 ldarg.1 sub stind.i
    ldloca.s pair initobj Pair  ldarg.0 ldloca.s pair cpobj Pair
    ldloc.0 ldarg.0 ldobj Pair stobj Pair  ldarg.1 sizeof Large stind.i4 ret
}

.method static object Structs(class Node node, valuetype Large large, valuetype Pair pair)
{
    .locals init (valuetype Large copy, typedref typed, valuetype [mscorlib]System.Nullable`1<int32> maybe)
    ldarg.1 dup stloc.0 ldfld valuetype Pair Large::p stsfld valuetype Pair Node::origin
    ldarg.0 ldloc.0 stfld valuetype Large Node::large
    ldarga.s pair mkrefany Pair stloc.1  ldloc.1 refanytype pop  ldloc.1 refanyval Pair
    constrained. Pair callvirt instance int32 object::GetHashCode() newobj instance void Pair::.ctor(int32)
    call !!0 Node::Same<valuetype Pair>(!!0) box Pair dup unbox Pair ldfld int32 Pair::a box int32
    unbox.any valuetype [mscorlib]System.Nullable`1<int32> stloc.2
    ldloc.2 box valuetype [mscorlib]System.Nullable`1<int32> pop isinst IShape ret
}

.method static float64 Arrays(class Node[] nodes, valuetype Large[] larges, int32[,] grid, native int i)
{
    .locals init (int16[] shorts, float64[] doubles)
    ldarg.0 ldlen newarr int16 stloc.0  ldloc.0 ldarg.3 ldc.i4.3 stelem.i2
    ldarg.1 ldc.i4.0 ldarg.1 ldc.i4.1 ldelem Large stelem Large
    ldarg.0 ldc.i4.0 newobj instance void Node::.ctor() stelem.ref
    ldarg.2 ldc.i4.0 ldloc.0 ldc.i4.1 ldelem.u2 call instance int32 int32[,]::Get(int32, int32)
    ldc.i4.2 newobj instance void int32[,]::.ctor(int32, int32) starg.s grid
    ldarg.0 ldc.i4.1 readonly. ldelema Node ldind.ref castclass IShape callvirt instance float64 IShape::Area()
    ldloc.1 ldc.i4.0 ldelem.r8 add ret
}

.method static float64 Pointers(class Node node)
{
    ldarg.0 dup ldvirtftn instance float64 Node::Area()
    newobj instance void class [mscorlib]System.Func`1<float64>::.ctor(object, native int)
    callvirt instance !0 class [mscorlib]System.Func`1<float64>::Invoke() pop
    ldtoken Pair call class [mscorlib]System.Type [mscorlib]System.Type::GetTypeFromHandle(valuetype [mscorlib]System.RuntimeTypeHandle) pop
    ldtoken field int32 Pair::a pop  ldtoken method instance float64 Node::Area() pop
    ldc.r8 2 call float64 [mscorlib]System.Math::Sqrt(float64) ldftn float64 [mscorlib]System.Math::Abs(float64) calli float64(float64) pop
    ldarg.0 tail. callvirt instance float64 Node::Area() ret
}

.method static void Main() { .entrypoint ret }

.method static float64 Jumps(class Node node) { nop nop jmp float64 Pointers(class Node) }

.method static int32 Handlers(int32 i, object o)
{
    .locals init (int32 result)
    .try {
        .try {
        retry: ldarg.0 brfalse.s quiet  ldarg.1 throw
        quiet: ldstr "quiet" callvirt instance int32 string::get_Length() stloc.0 leave.s done
        } filter {
            isinst [mscorlib]System.Exception ldnull cgt.un endfilter
        } {
            pop ldc.i4.0 starg.s i leave.s retry
        } catch object {
            starg.s o
            .try { nop ldloc.0 brtrue.s skip rethrow skip: leave.s done } fault { nop nop endfault }
        }
    } finally {
        .try { ldloc.0 ldarg.0 div stloc.0 leave.s end } catch [mscorlib]System.Exception { pop leave.s end }
    end: nop endfinally
    }
done: ldloc.0 ret
}

// The kinds of operands. What runtimes take in spite of the standard is a warning.
.assembly extern mscorlib {}
.assembly operands {}

.class sequential sealed Point extends [mscorlib]System.ValueType
{
    .field public int32 x
    .field public static int32 count
    .method public int32 Length() { ldc.i4.0 ret }
}
.class sequential sealed Size extends [mscorlib]System.ValueType { .field public int64 area }
.class abstract Shape
{
    .method public void .ctor() { ldarg.0 call instance void object::.ctor() ret }
    .method public abstract virtual void Draw() {}
}

.method static void Add() { ldc.i4.1 ldc.r8 2 add pop ret } // error: add needs two numbers of one type, but gets int32 and float64
.method static void AddStrings() { ldstr "a" ldstr "b" add pop ret } // error: but gets string and string
.method static void AndFloats() { ldc.r4 1 ldc.r4 1 and pop ret } // error: and needs two integers
.method static void Shift() { ldc.i4.1 ldc.i8 1 shl pop ret } // error: to shift it by
.method static void Compare() { ldc.i4.1 ldc.i8 1 ceq pop ret } // error: gets int32 and int64
.method static void Test() { ldc.r8 0 brtrue.s end end: ret } // error: brtrue.s needs an integer, an address or an object
.method static void Convert() { ldstr "1" conv.i4 pop ret } // error: conv.i4 needs a number, but gets string
.method static void Switch() { ldnull switch (end) end: ret } // error: switch needs int32 or native int, but gets null
.method static void Finite() { ldc.i4.0 ckfinite pop ret } // error: ckfinite needs a float
.method static void Local() { .locals init (int32 i) ldstr "" stloc.0 ret } // error: stloc.0 needs int32 as local 0, but gets string
.method static void Narrow(int32 a) { ldc.i8 0 starg.s a ret } // error: gets int64 (conv changes a number's type)
.method static float64 Result() { ldc.i4.0 ret } // error: ret needs float64 as the result
.method static void Unboxed() { ldc.i4.0 call void [mscorlib]System.Console::WriteLine(object) ret } // error: needs object as argument 1, but gets int32 (box makes
.method static void ByValue(valuetype Point p) { ldarg.0 call instance int32 Point::Length() pop ret } // error: needs Point& as `this`, but gets Point (ldloca
.method static valuetype Size OtherStruct(valuetype Point p) { ldarg.0 ret } // error: needs Size as the result, but gets Point
.method static void BoxOther() { ldc.r8 0 box int32 pop ret } // error: box needs int32
.method static void CastValue() { ldc.i4.0 castclass string pop ret } // error: castclass needs an object
.method static void UnboxClass(object o) { ldarg.0 unbox string pop ret } // error: unbox needs a value type
.method static void ThrowValue() { ldc.i4.0 throw } // error: throw needs an object
.method static void Index(int32[] a) { ldarg.0 ldc.r4 0 ldelem.i4 pop ret } // error: as the index
.method static void Element(object[] a) { ldarg.0 ldc.i4.0 ldc.i4.0 stelem.ref ret } // error: stelem.ref needs object as the value
.method static void NoArray() { ldc.i4.0 ldlen pop ret } // error: as the array
.method static void NoAddress() { ldc.r8 0 ldind.i4 pop ret } // error: ldind.i4 needs int32& as the address
.method static void Field() { ldstr "" stsfld int32 Point::count ret } // error: stsfld Point::count needs int32 as the value
.method static void NotStatic() { ldsfld int32 Point::x pop ret } // error: belongs to an instance; use ldfld
.method static void Virtual() { ldnull ldvirtftn void [mscorlib]System.Console::Beep() pop ret } // error: is static; use ldftn
.method static void Abstract(class Shape s) { ldarg.0 call instance void Shape::Draw() ret } // error: is abstract, so call cannot name it; use callvirt
.method static void NewAbstract() { newobj instance void Shape::.ctor() pop ret } // error: Shape, which is abstract
.method static void NewOther() { ldstr "" newobj instance string string::Trim() pop pop ret } // error: needs an instance constructor
.method static void Jump() { jmp float64 Result() } // error: the same signature
.method static void Arguments() { arglist pop ret } // error: only in a vararg method
.method static void Voids() { ldc.i4.0 newarr void pop ret } // error: newarr cannot take the type void

.method static void Volatile() { volatile. nop ret } // error: volatile. must be followed by a load or store
.method static void Alignment(int32& p) { ldarg.0 unaligned. 3 ldind.i4 pop ret } // error: takes 1, 2 or 4, not 3
.method static void Parted(int32& p) { ldarg.0 ldc.i4.0 brtrue.s load volatile. load: ldind.i4 pop ret } // error: no branch or region may part
.method static void Lacks(valuetype Point p) { ldarga.s p constrained. Point callvirt instance void Shape::Draw() ret } // error: does not have the method Shape::Draw
.method static void Tail() { tail. call void Add() nop ret } // error: a tail call must be followed by ret
.method static void ReadOnly(int32[] a) { ldarg.0 ldc.i4.0 readonly. ldelem.i4 pop ret } // error: readonly. must be followed by ldelema

.method static void Widths() { ldc.i4.1 ldc.i8 1 add pop ret } // warning: gets int32 and int64
.method static void Unrelated() { ldstr "" callvirt instance void Shape::Draw() ret } // warning: needs Shape as `this`, but gets string
.method static object Generic<T>(!!T x) { ldarg.0 ret } // warning: gets !!T (box makes

.method static void AddressMeetsInteger(int32[] a, int32* p)
{
    ldarg.0 brtrue.s some  ldc.i4.0 conv.u br.s join
some: ldarg.0 ldc.i4.0 ldelema int32
join: starg.s p ret
}

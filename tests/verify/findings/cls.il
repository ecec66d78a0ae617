// The rules of the CLS, which hold only for what other assemblies can see.
.assembly extern mscorlib {}
.assembly cls {}
#define EXEMPT ".custom instance void [mscorlib]System.CLSCompliantAttribute::.ctor(bool) = (01 00 00 00 00)"
#define CLAIMED ".custom instance void [mscorlib]System.CLSCompliantAttribute::.ctor(bool) = (01 00 01 00 00)"

.class private Secret { .field public uint32 _anything }
.class public Exempt
{
    EXEMPT
    .field public uint32 free
    .method public void Claimed() { CLAIMED ret } // error: (rule 2)
}

.class public Types
{
    .field public uint8 unsignedByte
    .field public native int word
    .field private uint32 hidden
    .field public int8 signedByte // error: its type is int8, which is not compliant (rule 11)
    .field family class [mscorlib]System.Collections.Generic.List`1<uint64[]> list // error: its type uses uint64
    .field public class Exempt exempt // error: (rule 11)
    .field public class Secret secret // error: which is less visible (rule 12)
    .field public int32* pointer // error: (rule 17)
    .field public int32[1...5] fromOne // error: (rule 16)
    .field public int32 modreq([mscorlib]System.Runtime.CompilerServices.IsVolatile) shared // error: (rule 35)
    .field public static literal int64 Inexact = int32(1) // error: (rule 13)
    .method public void Typed(int32, typedref) { ret } // error: parameter 2 is typedref
    .method public static vararg void Many() { ret } // error: (rule 15)
    .method public void Bound<(Exempt) T>() { ret } // error: (rule 45)
    .method public uint32 Marked() { EXEMPT ldc.i4.0 ret }
}

.class public Names
{
    .field public int32 _start // error: must start with a letter (rule 4)
    .field public int32 'two words' // error: (rule 4)
    .field public int32 'été'
    .field public int32 'ÉTÉ' // error: only case tells
    .field public int32 Size
    .field public int64 Size // error: (rule 37)
    .method public void Size() { ret } // error: (rule 5)
    .method public void Take(int32) { ret }
    .method public void Take(int64) { ret }
    .method public void Take<T>(int32) { ret }
    .method public void Take(int32&) { ret } // error: (rule 38)
    .method public bool Take(int64) { ldc.i4.0 ret } // error: (rule 6)
    .method public void Fill(int32[]) { ret }
    .method public void Fill(int32[,]) { ret } // error: (rule 16)
    .method public static specialname int32 op_Implicit(class Names) { ldc.i4.0 ret }
    .method public static specialname int64 op_Implicit(class Names) { ldc.i8 0 ret }
}
.class public NAMES {} // error: only case tells
.class public Uncounted<T> {} // error: (rule 43)
.class public Outer`1<T> { .class nested public Inner {} } // error: (rule 42)
.class public Heir extends Exempt {} // error: (rule 23)
.class public abstract Base { .method family abstract virtual void Hook() {} }
.class public Opener extends Base { .method public virtual void Hook() { ret } } // error: (rule 10)

.class public sealed Wide extends [mscorlib]System.Enum { .field public specialname rtspecialname uint32 value__ } // error: (rule 7)
.class public sealed Colour extends [mscorlib]System.Enum
{
    .field public specialname rtspecialname int32 value__
    .field public static literal valuetype Colour Red = int32(0)
    .field public static literal int32 Blue = int32(1) // error: (rule 9)
}

.class public interface abstract IService
{
    .field public static int32 count // error: (rule 19)
    .method public abstract virtual void Serve(uint32) { EXEMPT } // error: (rule 18)
}

.class public Accessors
{
    .method public specialname int32 get_Good() { ldc.i4.0 ret }
    .method public int32 get_Plain() { ldc.i4.0 ret }
    .method public specialname int32 Fetch() { ldc.i4.0 ret }
    .method public specialname int32 get_Other() { ldc.i4.0 ret }
    .method public specialname void add_Half(class [mscorlib]System.Action) { ret }
    .property instance int32 Good() { .get instance int32 Accessors::get_Good() }
    .property instance int32 Plain() { .get instance int32 Accessors::get_Plain() } // error: (rule 24)
    .property instance int32 Odd() { .get instance int32 Accessors::Fetch() } // error: must be named get_Odd (rule 28)
    .property instance int64 Other() { .get instance int32 Accessors::get_Other() } // error: (rule 27)
    .event [mscorlib]System.Action Half { .addon instance void Accessors::add_Half(class [mscorlib]System.Action) } // error: (rule 31)
    .event string Text {} // error: is not a delegate (rule 32)
}

.class public Tagged { .custom instance void Tag::.ctor(uint32) = (01 00 00 00 00 00 00 00) } // error: (rule 34)
.class public Tag extends [mscorlib]System.Attribute { EXEMPT .method public void .ctor(uint32) { ret } }

.method public static void Global() { ret } // error: (rule 36)

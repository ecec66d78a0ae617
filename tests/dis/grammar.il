// Every construct of ILAsm, in as many spellings as it has. grammar.expected is its disassembly.
#define ANSWER "42"
#include "grammar.inc"

.module extern libc
.module extern 'other.netmodule'
.assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
.assembly extern retargetable Library { .ver 1:2:3:4 .locale "de-CH" .hash = (01 02) }
.assembly extern Library as OldLibrary { .ver 1:0:0:0 .publickey = (00 00 00 00 00 00 00 00 04 00 00 00 00 00 00 00) }
.assembly legacy library grammar
{
    .ver 1:2:3:4
    .hash algorithm 0x800C
    .custom instance void [mscorlib]System.CLSCompliantAttribute::.ctor(bool) = { bool(true) }
    .permission reqmin [mscorlib]System.Security.Permissions.SecurityPermissionAttribute ("SkipVerification" = true)
    .permission reqmin [OldLibrary]Gate ("Level" = 3, "Name" = "x", "Mode" = [Library]Mode(int32 : 2))
    .permissionset reqopt "<Set/>"
}
.file nometadata 'notes.txt' .hash = (AA BB)
.file 'other.netmodule' .hash = (CC)
.class extern forwarder Moved.Outer { .assembly extern Library }
.class extern nested public Inner { .class extern Moved.Outer }
.class extern public Elsewhere { .file 'other.netmodule' .class 0x02000002 }
.mresource public Greeting { .data = (48 69) }
.mresource private Notes { .file 'notes.txt' at 16 }
.mresource public Borrowed { .assembly extern Library }
.win32resource 10 "NAMED" 1033 = (01 02 03)
.win32resource 6 1 0 = (FF)
.win32resource 6 1 0 = (EE)
.module grammar.dll
.subsystem 2
.stackreserve 0x200000
.runtimeversion "v2.0.50727"
.typelist { Spaces.Last }

.typedef [mscorlib]System.Console as Console
.typedef int32[] as Numbers
.typedef method void Console::WriteLine(string) as Print
.typedef field int32 Data::first as First
.typedef .custom instance void Tag::.ctor() as Tagged

.custom ([mscorlib]System.Console) instance void Tag::.ctor()
.custom ('<Module>') instance void Tag::.ctor() = (01 00 00 00)

.class '<Module>' extends [mscorlib]System.Object { .class nested assembly InGlobal { .field int32 kept } }
.namespace Spaces { .class private Last {} .namespace Deep { .class public value Point { .pack 4 .size 12 } } }

.class public Tag extends [mscorlib]System.Attribute
{
    .method public void .ctor() runtime managed {}
    .method public void .ctor(int32, string, class [mscorlib]System.Type, object, int16[], float64) runtime {}
}

.class public enum Colour { .field public int32 value__ .field public static literal valuetype Colour Red = int32(1) }

.class public explicit unicode serializable sealed Data extends [mscorlib]System.ValueType
{
    .custom instance void Tag::.ctor(int32, string, class [mscorlib]System.Type, object, int16[], float64) = {
        int32(-1) string(nullref) type(Spaces . Deep . Point) object(object[2](char(65) type([OldLibrary]Gate/Key)))
        int16[2](1 -2) float64(1.5)
        property enum Colour Hue = int32(1)
        field object Any = string('boxed')
    }
    .field [0] public int32 first
    Tagged
    .field [4] famorassem notserialized initonly unsigned int8 value
    .field static literal bool Yes = bool(true)
    .field static literal char Letter = char(0x41)
    .field static literal int8 Small = int8(-1)
    .field static literal int16 Widened = int16(0xFFFFFFFE)
    .field static literal uint64 Large = uint64(18446744073709551615)
    .field static literal int32 Octal = int32(010)
    .field static literal float32 Tenth = float32(0.1)
    .field static literal float32 Payload = float32(0x7FA00001)
    .field static literal float64 MinusZero = float64(-0.0)
    .field static literal string Text = "tab\t" + "quote\" é 😀 \101"
    .field static literal string Lone = bytearray (00 D8 41 00)
    .field static literal object Nothing = nullref
    .field static int32 Counter at counter
    .field static valuetype Spaces.Deep.Point Origin at origin
    .field static int16 Middle at middle
    .field static int32 Address at address
    .field static class [*]Unscoped odd
    .field static class [.module 'other.netmodule']Far/Away far
    .field static class [OldLibrary]Gate old
    .field privatescope static int32 Twin$PST04000001
    .field privatescope static int32 Twin$PST04000002
    .data counter = int32(ANSWER)
    .data cil origin = { int8(1) [3], int8 }
    .data cil middle = { int16(7), char*("a"), bytearray (08 09) }
    .data address = &(counter)
}

.class public sequential Native
{
    .field marshal(lpwstr) string a
    .field marshal(fixed sysstring [8]) string b
    .field marshal(fixed array [4] uint8) uint8[] c
    .field marshal(int32[]) int32[] d
    .field marshal(bool[3]) bool[] e
    .field marshal([+ 1]) int32[] f
    .field marshal(lpstr[2 + 1]) string[] g
    .field marshal(safearray bstr, "Sub") string[] h
    .field marshal(custom ("Marshaller", "cookie")) object i
    .field marshal(interface(iidparam = 2)) object j
    .field marshal(variant bool) bool k
    .field marshal(as any) object l
    .field marshal({30}) string m

    .method public static pinvokeimpl("libc" as "puts" ansi lasterr cdecl bestfit:off)
        int32 marshal(error) Put([in][out] string marshal(lpstr) text, [opt] int32 count) preservesig
    {
        .param [0] Tagged
        .param [2] = int32(5)
    }
    .method public static pinvokeimpl("libc") vararg int32 printf(string) {}
    .method public static void Outside() flags(0) cil managed {}
}

.class public interface IShape`1<+ class T>
{
    .method public abstract virtual newslot !T Get() {}
    .method public static abstract virtual !0 Make() {}
}

.class public Pair`2<(class IShape`1<!B>) A, valuetype byreflike .ctor ([mscorlib]System.IComparable) B>
    implements class IShape`1<!A>, [mscorlib]System.IDisposable
{
    .param type B Tagged
    .param constraint [1], class IShape`1<!B> Tagged
    .interfaceimpl type [mscorlib]System.IDisposable Tagged
    .permissionset demand = { [Library]Gate = { property string Name = string('n') field int32[] All = int32[2](1 2) } }
    .override [mscorlib]System.IDisposable::Dispose with instance void .base::Finalize()
    .field !A& byReference
    .field int32 modreq([mscorlib]System.Runtime.CompilerServices.IsVolatile) modopt(Tag) flag
    .field int32[,] a
    .field int32[0...,0...] b
    .field int32[5,-2...3] c
    .field int32[...] d
    .field method unmanaged cdecl void* *(native int, native unsigned int) pointer
    .field method explicit instance method void *() *(class Tag)[] pointers

    .method private final virtual !A Get()
    {
        .override method instance !0 class IShape`1<!A>::Get()
        ldnull
        throw
    }
    .method public static class IShape`1<!!U> Convert<(!!U) T, U>(!!T item) aggressiveinlining synchronized
    {
        .param type [2] Tagged
        ldarg item
        tail. call class IShape`1<!!1> class Pair`2<!A, !B>::Convert<!!T, !!U>(!!0)
        ret
    }
    .method specialname int32 get_Item(int32) runtime {}
    .method specialname void add_Changed(class [mscorlib]System.Action) runtime {}
    .event [mscorlib]System.Action Changed { .addon instance void add_Changed(class [mscorlib]System.Action) Tagged }
    .property specialname instance int32 Item(int32) = int32(1) { .get instance int32 .this::get_Item(int32) }

    .class nested famandassem ''.'with.dots' { .field class .nester outer }
    .class nested private 'ldc'.'i4' {}
}

.class public 'näme with blanks'.名前 { .method static void 'it\'s \377'() { ret } }

.vtfixup [1] int32 fromunmanaged at slots
.data slots = int32

.method static vararg void Variadic(int32) { .vtentry 1 : 1 ret }

.method static void Code(int32 value, int32)
{
    .locals init ([1] Numbers numbers, [0] int32& pinned place)
    { .locals (float64 numbers) ldloc numbers pop }
    ldloc numbers
    pop
    ldarg.s A_1
    switch (first, second)
first:
    ldc.i4 ANSWER
    ldflda First
    ldc.i4.s 0xFF
    ldc.r4 1
    ldc.r8 float64(0x7FF0000000000000)
    ldc.i8 -9223372036854775808
    call vararg void Variadic(int32, ..., int32, float32, float64, int64)
second: ret:
    ldstr "a" + "b"
    call Print
    ldtoken field int32 Data::Twin$PST04000002
    ldtoken method void *(int32)
    ldtoken method void* [.module libc]::malloc(int32)
    ldtoken method class IShape`1<!!1> Pair`2::Convert<[2]>(!!0)
    ldftn void Invalid()
    calli void()
    unaligned. 1 volatile. ldind.u8
    no. 1 ldelem.any object
    pop pop
    .try {
        .try { leave.s done } filter { pop ldc.i4.1 endfilter } { pop leave.s done }
        catch [mscorlib]System.Exception { pop .try { leave.s done } fault { endfault } }
    } finally { endfinally }
done:
    ldnull
    brzero.s ret
    ret
}

.method static void Invalid()
{
    .zeroinit
    .maxstack 2
start:
    .emitbyte 0xF0
    br.s -1
    call mdtoken(0x0A00FFFF)
    nop
end:
    .try start to end finally handler 1 to 4
}

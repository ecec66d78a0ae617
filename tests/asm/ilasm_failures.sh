# As ilasm, ilk fails where Microsoft's assembler does. Each verdict here is that of its version 10.
source "$(dirname "$0")/../harness/script.sh"

write() {
    echo ".assembly extern mscorlib {} .assembly test {} $1" >test.il
    rm -f test.dll
}

# Usage: fails MESSAGE SOURCE
fails() {
    write "$2"
    exits 1 "$1" "$ilk" ilasm -dll test.il
    [[ ! -e test.dll ]]
    says 'completed successfully' "$ilk" ilasm -dll -error test.il
}

passes() {
    write "$1"
    says 'completed successfully' "$ilk" ilasm -dll test.il
}

method() {
    echo ".method public static void F() { $1 }"
}

fails 'defined a second time' ".class C { $(method ret) $(method ret) }"
fails 'defined a second time' '.class C { .field int32 a .field int32 a }'
fails "'Missing' is not defined" "$(method 'call void Missing::H() ret')"
fails "no '.module extern other'" "$(method 'call void [.module other]C::H() ret')"
fails "named 'test' already" '.assembly other {}'
fails "'.assembly extern nowhere'" '.class extern X { .assembly extern nowhere }'
fails 'with another type' "$(method '.locals ([0] int32 a) { .locals ([0] int64 b) } ret')"
fails 'leaves out slot 0' "$(method '.locals ([1] int32 a) ret')"
fails 'type void' "$(method '.locals (void a) ret')"
fails 'type void' '.field static void a'
fails 'must be a static method' '.class C { .method void F() { .entrypoint ret } }'
fails 'cannot have instructions' '.class abstract C { .method public abstract virtual void F() { ret } }'
fails 'cannot have instructions' '.class C { .method public void F() runtime { ret } }'
fails 'only an abstract class' '.class C { .method public abstract virtual void F() {} }'
fails 'must name a library' '.method static pinvokeimpl() void F() {}'
fails "'native'" '.method static void F() native unmanaged {}'
fails '.pack must be' '.class C { .pack 3 }'
fails 'cannot extend' '.class interface I extends [mscorlib]System.Object {}'
fails 'instance constructor' '.class interface I { .method public void .ctor() { ret } }'
fails 'instance field' '.class interface I { .field private int32 a }'
fails 'cannot have methods' ".class enum E { .field int32 value__ $(method ret) }"
fails 'cannot implement' '.class enum E implements [mscorlib]System.IDisposable { .field int32 value__ }'
fails "'.addon' and '.removeon'" '.class C { .event [mscorlib]System.Action E {} }'
fails 'only a static field' '.class C { .field int32 a at D } .data D = int32(1)'
fails 'cannot be 0' '.data D = int32(1) [0]'
fails "address of '.data cil'" '.data cil D = int32(1) .data E = &(D)'
fails 'overlaps' "$(method 'a: nop b: nop c: nop d: ret .try a to c finally handler b to d')"
fails 'endfilter' "$(method 'a: nop b: nop c: nop d: ret .try a to b filter b handler c to d')"
fails 'past its code' "$(method 'ret .try 0 to 9 finally handler 9 to 20')"
fails 'does not fit in 32 bits' "$(method 'ldc.i4 -2147483649 pop ret')"
fails 'takes 4 bytes' "$(method 'ldc.r4 (00 00) pop ret')"
fails 'cannot reach' "$(method "br.s far $(printf 'nop %.0s' {1..200}) far: ret")"
fails 'defined already' '.typedef int32 as I .typedef int64 as I'

passes "$(method 'pop ldloc 3 ldc.i4.s 200')"
passes "$(method '.try {} finally { endfinally } ret')"
passes "$(method 'ldtoken [test]Missing pop ret')"
passes ".class C { $(method 'call void C::Missing() ret') }"
passes '.class C { .method privatescope static void F() { ret } .method privatescope static void F() { ret } }'
passes '.class C extends C {}'

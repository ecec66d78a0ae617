# `ilk asm` as a user meets it: its files, its options, and sources however they were saved.
source "$(dirname "$0")/../harness/script.sh"
cp "$tests/../examples/hello.il" .

# Another runtime runs the result, and the same source gives the same bytes under any name.
"$ilk" asm hello.il -o hello.exe --runtimeconfig
says 'Hello from IL!' mono hello.exe
says Microsoft.NETCore.App cat hello.runtimeconfig.json
"$ilk" asm "$PWD/hello.il" -o again.exe
cmp hello.exe again.exe
[[ ! -e hello.pdb ]]

# A failure leaves no file, and spares the one that was there.
exits 1 'absent.il: error: cannot read the file' "$ilk" asm absent.il -o new.exe
exits 1 'stack underflow' "$ilk" asm "$tests/asm/errors/stack.il" -o again.exe
exits 1 'cannot write the file' "$ilk" asm hello.il -o no/such/folder.exe
exits 1 'would overwrite the source' "$ilk" asm hello.il -o hello.il
exits 1 'is not text' "$ilk" asm hello.exe -o new.exe
exits 2 'add -o OUT' "$ilk" asm hello.il
exits 2 "unknown option '--nonsense'" "$ilk" asm --nonsense
cmp hello.exe again.exe
[[ ! -e new.exe && -z $(find . -name '.ilk-*') ]]
"$ilk" asm --no-verify "$tests/asm/errors/stack.il" -o invalid.dll
echo '.method static void F() { ldc.i4.s 300 pop ret }' >misfit.il
says 'warning: 300 does not fit' "$ilk" asm --no-verify misfit.il -o invalid.dll
exits 1 '.entrypoint' "$ilk" asm --no-verify misfit.il -o invalid.exe

# Several sources make one module, and -I finds includes and resources.
mkdir parts
echo '.assembly two {} .mresource Note as note.txt {} .method static void Main() { .entrypoint call void Greet() ret }' >a.il
echo '#include "greet.inc"' >b.il
echo '.method static void Greet() { ldstr "hi" call void [mscorlib]System.Console::Write(string) ret }' >parts/greet.inc
printf 'NOTE' >parts/note.txt
"$ilk" asm a.il b.il -I parts -o two.exe
says hi mono two.exe
says '4E 4F 54 45' "$ilk" dis two.exe

# However a source was saved, it gives the same assembly.
sed 's/Hello from IL!/Grüße/' hello.il >plain.il
"$ilk" asm plain.il -o plain.exe
same_as_plain() {
    cat >variant.il
    "$ilk" asm variant.il -o variant.exe "$@"
    cmp plain.exe variant.exe
}
{ printf '\xEF\xBB\xBF' && cat plain.il; } | same_as_plain
{ printf '\xFF\xFE' && iconv -f UTF-8 -t UTF-16LE plain.il; } | same_as_plain
{ printf '\xFE\xFF' && iconv -f UTF-8 -t UTF-16BE plain.il; } | same_as_plain
sed 's/$/\r/' plain.il | same_as_plain
tr '\n' '\r' <plain.il | same_as_plain
tr ' ' '\t' <plain.il | same_as_plain
sed 's/ /\xC2\xA0/g; s/^/\xE3\x80\x80/' plain.il | same_as_plain
printf '%s' "$(<plain.il)" | same_as_plain
{ printf '// caf\xE9\n' && cat plain.il; } | same_as_plain
# A large file is mapped, not copied. This one has a name in the last bytes of its last page.
{ cat plain.il && printf '%*s' $(((4 << 20) - $(wc -c <plain.il))) '#define last'; } >large.il
same_as_plain <large.il
{ printf '\xEF\xBB\xBF' && cat large.il; } | same_as_plain
iconv -f UTF-8 -t ISO-8859-1 plain.il | same_as_plain --encoding windows-1252
exits 1 'byte 0xFC is not UTF-8' "$ilk" asm variant.il -o variant.exe
exits 1 "'klingon' is not an encoding" "$ilk" asm variant.il -o variant.exe --encoding klingon

# A short branch is widened if it must be, and --optimize does the reverse.
{
    echo '.assembly far {} .method static int32 Main() { .entrypoint br.s far'
    printf 'nop %.0s' {1..128}
    echo 'far: ldc.i4 7 br end end: ret }'
} >far.il
says 'note: br.s cannot reach a target 128 bytes away' "$ilk" asm far.il -o far.exe
mono far.exe || (($? == 7))
"$ilk" asm --optimize far.il -o far.exe
says 'IL_0085:  ldc.i4.7' "$ilk" dis far.exe
says 'IL_0086:  br.s' "$ilk" dis far.exe

# .maxstack is computed where it is not given.
echo ".method static void F() { $(printf 'ldnull %.0s' {1..20}) $(printf 'pop %.0s' {1..20}) ret }" >deep.il
"$ilk" asm deep.il -o deep.dll
says '.maxstack  20' "$ilk" dis deep.dll

# A method with no instructions is given a `ret`, unless the runtime supplies its body.
cat >bodies.il <<'IL'
.class System.Runtime.CompilerServices.UnsafeAccessorAttribute extends [mscorlib]System.Attribute
{
    .method public void .ctor() { ldarg.0 call instance void [mscorlib]System.Attribute::.ctor() ret }
}
.method static int32 Accessor() { .custom instance void System.Runtime.CompilerServices.UnsafeAccessorAttribute::.ctor() }
.method static void Empty() {}
IL
says "bodies.il:6:21: warning: this method has no instructions" "$ilk" asm bodies.il -o bodies.dll
says 'Accessor() flags(0) cil managed' "$ilk" dis bodies.dll

# Names that are alike in length and at both ends stay apart.
for i in {100..299}; do echo ".field static int32 a_long_name_${i}_with_the_same_end"; done >alike.il
"$ilk" asm alike.il -o alike.dll
[[ $("$ilk" dis alike.dll | grep a_long_name | sort -u | wc -l) == 200 ]]

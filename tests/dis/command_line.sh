# `ilk dis` as a user meets it.
source "$(dirname "$0")/../harness/script.sh"

# Every construct gives the text that it should, and that text gives the same assembly again.
"$ilk" asm --no-verify "$tests/dis/grammar.il" -o grammar.dll
"$ilk" dis --words grammar.dll -o words.il
diff -u "$tests/dis/grammar.expected" words.il
"$ilk" dis grammar.dll -o plain.il
"$ilk" asm --no-verify words.il -o from_words.dll
"$ilk" asm --no-verify plain.il -o from_plain.dll
cmp from_words.dll from_plain.dll
"$ilk" dis from_plain.dll | diff -u plain.il -

says 'end of method Pair`2::Get' "$ilk" dis grammar.dll -m 'Pair*::Get' -m Code
grep -q 'end of global method Code' said.txt
omits Convert "$ilk" dis grammar.dll -m 'Pair*::*' -x '*::Convert'
exits 1 "no method matches 'Absent'" "$ilk" dis grammar.dll -m Absent -o none.il
says 'IL_0005:  call' "$ilk" dis "$tests/../examples/hello.il"
echo 'class P { static int Main() { return 1234; } }' >p.cs
ASAN_OPTIONS=detect_leaks=0 says 'ldc.i4     0x4d2' "$ilk" dis p.cs -m P::Main
exits 1 'not a .NET assembly' "$ilk" dis "$tests/dis/grammar.inc" -o none.il
head -c 2000 grammar.dll >short.dll
exits 1 'cut short' "$ilk" dis short.dll -o none.il
[[ ! -e none.il ]]
exits 1 'would overwrite' "$ilk" dis grammar.dll -o grammar.dll
exits 1 'cannot write' "$ilk" dis grammar.dll -o /dev/full
exits 2 'no file is given' "$ilk" dis

# Lines and local names go through a PDB and back, and Mono reads the one that comes out.
"$ilk" asm "$tests/asm/programs/line_directives.il" -o lines.exe
says ".line 3,4 : 5,2 'outer.src'" "$ilk" dis lines.exe
"$ilk" dis lines.exe -o lines.il
"$ilk" asm lines.il -o copy.exe
cmp lines.pdb copy.pdb
exits 1 'outer.src:3' mono --debug copy.exe
ASAN_OPTIONS=detect_leaks=0 exits 1 'inner.src:12' "$ilk" run copy.exe
omits '.line' "$ilk" dis --no-lines lines.exe
"$ilk" asm --pdb "$tests/../examples/loop.il" -o loop.exe
says 'int32 factorial' "$ilk" dis loop.exe
cp loop.pdb lines.pdb
omits '.line' "$ilk" dis lines.exe

# The files beside the input and the output: which are left alone, and which are read.
source "$(dirname "$0")/../harness/script.sh"
cat >app.il <<'END'
.assembly app {}
.method static void Hook() { ret }
.method static void Main() { .entrypoint  .line 77 'story.txt'  ldnull  throw }
END
"$ilk" asm app.il -o app.exe

has_lines() {
    exits 1 'story.txt:77' "$ilk" run "$1"
}

sum=$(cksum app.exe app.pdb)
for output in app.woven app.dll app; do
    "$ilk" weave app.exe -o $output --before Hook
    has_lines $output
done
"$ilk" weave app.woven -o app.woven --after Hook
has_lines app.woven
"$ilk" asm app.il -o app.other --optimize
has_lines app.other
[[ $(cksum app.exe app.pdb) == "$sum" && -f app.woven.pdb ]]

# An input that has been renamed keeps its PDB, and one that is replaced has it replaced too.
mv app.exe original.bin
"$ilk" weave original.bin -o app.exe --before Hook
has_lines app.exe
has_lines original.bin
mkdir alone
"$ilk" asm app.il -o alone/app.exe
"$ilk" weave alone/app.exe -o alone/app.exe --before Hook
has_lines alone/app.exe
[[ $(echo alone/*) == 'alone/app.exe alone/app.pdb' ]]

printf 'Microsoft C/C++ MSF 7.00\r\n' | tee windows.pdb >alone/app.pdb
says 'is a Windows PDB' "$ilk" weave alone/app.exe -o alone/app.exe --after Hook
cmp windows.pdb alone/app.pdb

echo '{"runtimeOptions": {"framework": {}, "configProperties": {"System.GC.Server": true}}}' >app.runtimeconfig.json
sum=$(cksum app.runtimeconfig.json)
[[ -z $("$ilk" asm app.il -o app.exe --runtimeconfig 2>&1) ]]
"$ilk" weave app.exe -o app.exe --before Hook --runtimeconfig
[[ $(cksum app.runtimeconfig.json) == "$sum" ]]
echo '{}' >app.runtimeconfig.json
says 'needs it to name a framework' "$ilk" asm app.il -o app.exe --runtimeconfig

# An assembly beside a core library takes its types from there.
mkdir framework
"$ilk" dis /usr/lib/mono/4.5/mscorlib.dll --no-lines | sed 's/^\.assembly mscorlib/.assembly System.Private.CoreLib/' >core.il
echo '.class public sealed System.Novel extends System.ValueType { .field int32 a }' >>core.il
"$ilk" asm --no-verify core.il -o framework/System.Private.CoreLib.dll
cat >user.il <<'END'
.assembly extern System.Private.CoreLib {} .assembly user {}
.method static void Hook(string name, object[] arguments) { ret }
.method static void Use(valuetype [System.Private.CoreLib]System.Novel n) { ret }
END
"$ilk" asm --no-verify user.il -o framework/user.dll
[[ -z $("$ilk" weave framework/user.dll -o user.dll --before Hook 2>&1) ]]
says 'box        [System.Private.CoreLib]System.Novel' "$ilk" dis user.dll

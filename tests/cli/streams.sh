# `-` is standard input as a file to read, and standard output as one to write.
source "$(dirname "$0")/../harness/script.sh"
export ASAN_OPTIONS=detect_leaks=0
cp "$tests"/../examples/{hello.il,printf.il} .
"$ilk" asm hello.il -o hello.exe

# Usage: piping FILE ARGUMENT...
piping() {
    cat "$1" | "$ilk" "${@:2}"
}

for file in hello.il hello.exe; do
    says 'Hello from IL!' piping $file run -
    says 'ldstr' piping $file dis -
    says 'ldstr' piping $file explain -
    says 'push rbp' piping $file native -
    says 'ldstr' piping $file step --all -
    says '-> Main' piping $file trace -
    says '1  Main' piping $file profile --counts -
    piping $file verify --safe -
    exits 1 "there is no method 'Log'" piping $file weave - -o woven.exe --before Log
done
says 'XMM0' piping printf.il abi -
says 'ldstr' piping hello.exe ildasm -
says 'successfully' piping hello.il ilasm - -output=peer.exe
exits 1 'add -OUTPUT=FILE' piping hello.il ilasm -
[[ ! -e ${ilk}32 ]] || says 'Hello from IL!' piping hello.exe run --arch x86 -

"$ilk" dis - <hello.exe | sed s/Hello/Goodbye/ | "$ilk" asm - -o - --pdb | says 'Goodbye from IL!' "$ilk" run -
exits 1 '/dev/stdin:1:1: error' "$ilk" verify - <<<'nonsense'
exits 1 'cannot read standard input' "$ilk" run - <&-
exits 1 'cannot read standard input: Is a directory' "$ilk" run - <.

# What follows the program is the program's own.
echo '.assembly a {} .method static void Main(string[]) { .entrypoint ldarg.0 ldc.i4.0 ldelem.ref
      call void [mscorlib]System.Console::WriteLine(string) ret }' >echo.il
[[ $("$ilk" run echo.il - </dev/null) == - ]]

echo earlier >log.txt
"$ilk" trace -o - hello.il >>log.txt
[[ $(sort log.txt) == $(printf '%s\n' earlier '-> Main()' 'Hello from IL!' '<- Main' | sort) && ! -e - ]]

# What a slip on the command line gets.
source "$(dirname "$0")/../harness/script.sh"
export ASAN_OPTIONS=detect_leaks=0
cp "$tests"/../examples/{hello.il,calls.cs} .

exits 2 'Usage: ilk COMMAND' "$ilk"
says 'ilk 0.' "$ilk" --version
says 'disassemble an assembly' "$ilk" --help
says '--no-verify' "$ilk" help asm
exits 2 "did you mean 'verify'?" "$ilk" verfy
exits 2 "did you mean 'trace'?" "$ilk" help tarce
exits 2 "did you mean 'dis'?" "$ilk" disassemble
exits 2 "did you mean 'asm'?" "$ilk" assemble
exits 2 "did you mean '--version'?" "$ilk" --verison
exits 2 "put 'run' before it" "$ilk" hello.il
exits 2 "unknown command '�[2J'" "$ilk" $'\033[2J'
exits 2 'only one command' "$ilk" help asm dis
exits 1 'No space left' bash -c '"$0" help asm >/dev/full' "$ilk"

exits 2 "unknown option '--metod=Main'; did you mean '--method'?" "$ilk" dis hello.il --metod=Main
exits 2 "did you mean '--json'?" "$ilk" explain -json hello.il
exits 2 "did you mean '--no-pass' or '--no-verify' or '--no-cache' or '--no-fast-paths'?" "$ilk" run --no hello.il
exits 2 "unknown option '-q'" "$ilk" verify hello.il -q
exits 2 "--safe is for 'ilk verify'" "$ilk" run --safe hello.il
exits 2 "option '-o' needs a value" "$ilk" asm hello.il -o
exits 2 "option '--safe' takes no value" "$ilk" verify --safe=yes hello.il
exits 2 "the tier is 'first' or 'optimised', not 'last'" "$ilk" run --tier last hello.il
exits 2 "the architecture is 'x86' or 'x86-64', not 'arm'" "$ilk" run --arch arm hello.il
exits 2 'write --hooks or --hooks=values, not --hooks=all' "$ilk" native --hooks=all hello.il
exits 2 "'a' and 'b' are given for an option that takes one value, --output" "$ilk" asm hello.il -o a -o b
exits 2 '--pdb and --no-pdb exclude' "$ilk" asm hello.il -o a --pdb --no-pdb
exits 2 '-o and --html exclude' "$ilk" explain hello.il -o a --html b
exits 1 "did you mean '-OUTPUT'?" "$ilk" ilasm -otuput=a.exe hello.il

says 'Hello' "$ilk" run --arch x64 --tier optimized hello.il --help
cp hello.il ./-x.il
says 'Hello' "$ilk" dis -- -x.il

says "warning: no method matches 'Mian'; did you mean 'Main'?" "$ilk" run --dump import -m Mian hello.il
omits 'warning' "$ilk" run --dump import -m Main -m 'System.Console::*' hello.il

printf 'class P {\n  static void Main() {\n    throw new System.Exception();\n  }\n}\n' >fail.cs
exits 1 'fail.cs:3' "$ilk" run fail.cs

# The command lines of Microsoft's and Mono's ilasm and of Microsoft's ildasm.
source "$(dirname "$0")/../harness/script.sh"
ilasm=${ilk%/*}/ilasm
ildasm=${ilk%/*}/ildasm
cp "$tests/../examples/this.il" .

says 'Operation completed successfully' "$ilasm" this
says 95 mono this.exe
"$ilk" ilasm /dll /quiet "$PWD/this.il"
[[ -f this.dll ]]
[[ -z $("$ilasm" -QUIET -NOLOGO -FOLD -STACK=0x200000 -OPTIMIZE -DEBUG=OPT -DLL -OUTPUT=sdk.out this.il) ]]
[[ -f sdk.pdb ]]
says '.stackreserve 0x00200000' "$ildasm" sdk.out
says DebuggableAttribute "$ildasm" sdk.out
says "'this.il'" "$ildasm" sdk.out -linenum
omits '.line' "$ildasm" sdk.out
"$ilasm" this.il -qui -out:wide.exe -X64 -ssver=6.2
says 'PE32+, machine 0x8664' "$ildasm" -headers wide.exe
says '(version 6.2)' "$ildasm" -headers wide.exe
says 95 mono wide.exe

# Invalid IL is a warning, but bad syntax is an error, and a flag that cannot be honoured is named.
says 'stack.il(5) : warning : stack underflow' "$ilasm" -dll "$tests/asm/errors/stack.il" -output=stack.dll
exits 1 'structure.il(3) : error :' "$ilasm" -dll "$tests/asm/errors/structure.il" -output=structure.dll
grep -qF '***** FAILURE *****' said.txt
exits 1 '-KEY=@NAME is not supported' "$ilasm" this.il -key=@container
exits 1 "unknown option '-bogus'" "$ilasm" this.il -bogus
exits 1 'not a valid value for -BASE' "$ilasm" this.il -base=low
exits 1 '-HTML is not supported' "$ildasm" this.exe -html

# Folded bodies share their bytes.
for i in {1..300}; do echo ".method static int32 F$i() { ldc.i4 1 ldc.i4 2 add ret }"; done >same.il
"$ilasm" -quiet -dll same.il -output=apart.dll
"$ilasm" -quiet -dll same.il -output=folded.dll -fold
(($(stat -c %s folded.dll) < $(stat -c %s apart.dll) - 3000))
cmp <("$ildasm" apart.dll) <("$ildasm" folded.dll)

# A .res file: its empty first entry, then resource 7 of type 10.
printf '\0\0\0\0\x20\0\0\0\xFF\xFF\0\0\xFF\xFF\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0' >one.res
printf '\2\0\0\0\x20\0\0\0\xFF\xFF\x0A\0\xFF\xFF\7\0\0\0\0\0\0\0\x09\4\0\0\0\0\0\0\0\0\xAB\xCD' >>one.res
"$ilasm" -quiet this.il -resource=one.res
says '.win32resource 10 7 1033 = ( AB CD )' "$ilk" dis this.exe
echo precious >this.res
says 'stays in the text' "$ildasm" this.exe -out=this.txt
grep -qF .win32resource this.txt
says precious cat this.res
exits 1 'is not a Win32 .res file' "$ilasm" this.il -resource=this.il

# Every option that changes only the look of the text gives back the same assembly.
"$ilk" asm --no-verify "$tests/dis/grammar.il" -o grammar.dll
mkdir text
"$ildasm" grammar.dll /raweh /typelist /forward /quoteallnames /all /caverbal /out=text/grammar.il
says Hi cat text/Greeting
"$ilasm" -quiet -error -dll text/grammar.il -resource=text/grammar.res -mdv=v2.0.50727
cmp <("$ilk" dis grammar.dll) <("$ilk" dis text/grammar.dll)

says Deposit "$ildasm" this.exe -item=Account::Deposit
omits '.ctor() cil' "$ildasm" this.exe -item=Account::Deposit
omits Main "$ildasm" this.exe -item=Account
omits Account "$ildasm" this.exe -pubonly
omits '.field' "$ildasm" this.exe -vis=PUB+FAM
omits 'IL_0000' "$ildasm" this.exe -noil
omits '.custom' "$ildasm" grammar.dll -noca

# --arch x86 with the tools that run a program.
source "$(dirname "$0")/../harness/script.sh"
examples=$tests/../examples

says '<- printf = 6' "$ilk" trace --arch x86 -m printf "$examples/printf.il"
says 'a = 0' "$ilk" step --all --arch x86 "$examples/printf.il"
says 'Account::Deposit' "$ilk" profile --arch x86 "$examples/this.il"

for word in 32 64; do
    gcc -m$word -shared -fPIC -I"$tests/../include" "$examples/argument_changer.c" -o changer$word.so
done
says 190 "$ilk" run --arch x86 --plugin './changer32.so=*::Deposit' "$examples/this.il"
exits 1 'wrong ELF class' "$ilk" run --arch x86 --plugin './changer64.so=*::Deposit' "$examples/this.il"

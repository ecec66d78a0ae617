# Runs marshalling.cs against native.c.in, on each architecture that is built.
source "$(dirname "$0")/../harness/script.sh"

mcs -out:marshalling.exe "$tests/abi/marshalling.cs" -warn:0 -unsafe
says '2: float64&' "$ilk" abi --no-code marshalling.exe -m Program::halve
says 'is managed' "$ilk" abi --no-code marshalling.exe -m Program::Refuse
for program in "$ilk" "${ilk}32"; do
    [[ -x $program ]] || continue
    [[ $program == "$ilk" ]] && word=-m64 || word=-m32
    gcc "$word" -O2 -fomit-frame-pointer -shared -fPIC -o libnative.so -x c "$tests/abi/native.c.in"
    for option in --tier=first --tier=optimised --gc-stress; do
        "$tests/harness/check-program" "$tests/abi/marshalling.cs" "$program" run $option marshalling.exe
    done
    exits 1 'InvalidOperationException: at 20' "$program" run marshalling.exe unhandled
done
if [[ -x ${ilk}32 ]]; then
    exits 1 'wrong ELF class: ELFCLASS32' "$ilk" run marshalling.exe
fi

# Runs these programs against forms.c.in, on each architecture that is built.
source "$(dirname "$0")/../harness/script.sh"

names=(forms ownership verbatim pointers)
for name in "${names[@]}"; do
    mcs -out:$name.exe "$tests/abi/$name.cs" -warn:0 -unsafe
done
for program in "$ilk" "${ilk}32"; do
    [[ -x $program ]] || continue
    [[ $program == "$ilk" ]] && word=-m64 || word=-m32
    gcc "$word" -O2 -shared -fPIC -o libforms.so -x c "$tests/abi/forms.c.in"
    for name in "${names[@]}"; do
        for option in --tier=first --tier=optimised --gc-stress; do
            "$tests/harness/check-program" "$tests/abi/$name.cs" "$program" run $option $name.exe
        done
    done
done
says '4 bytes: INTEGER' "$ilk" abi --no-code verbatim.exe -m Program::Pack

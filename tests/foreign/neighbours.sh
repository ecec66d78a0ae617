# Runs neighbours.cs against a C library that uses signals, stacks and processes as it likes.
source "$(dirname "$0")/../harness/script.sh"
ulimit -c 0

mcs -out:neighbours.exe "$tests/foreign/neighbours.cs" -warn:0 -unsafe -optimize+
for program in "$ilk" "${ilk}32"; do
    [[ -x $program ]] || continue
    [[ $program == "$ilk" ]] && word=-m64 || word=-m32
    gcc "$word" -O2 -fomit-frame-pointer -shared -fPIC -o libneighbour.so -x c "$tests/foreign/neighbour.c.in"
    for option in --tier=first --tier=optimised --gc-stress; do
        "$tests/harness/check-program" "$tests/foreign/neighbours.cs" "$program" run $option neighbours.exe
    done
    exits 134 'on another stack, was unfinished' "$program" run neighbours.exe suspend
    [[ -v UNDER_ASAN ]] ||
        exits 1 'InvalidOperationException: on a coroutine' "$program" run neighbours.exe throw
    exits 139 'at Program.Main' "$program" run neighbours.exe fault
done

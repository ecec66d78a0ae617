# IA-32 has few addresses, and where the system puts a mapping depends on the limit of the stack.
source "$(dirname "$0")/../harness/script.sh"

mcs -out:address_space.exe "$tests/foreign/address_space.cs" -optimize+ -warn:0
# Usage: check THREAD_COUNT COMMAND...
check() {
    "$tests/harness/check-program" "$tests/foreign/address_space.cs" "${@:2}" run address_space.exe "$1"
}
for program in "$ilk" "${ilk}32"; do
    check 800 "$program"
    check 100 setarch --addr-compat-layout "$program"
    for limit in 1000000 2000000 3000000 unlimited; do
        (ulimit -S -s $limit && check 100 "$program")
    done
done

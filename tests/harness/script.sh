# What a test script sources. It is given the ilk program, runs in a scratch folder, and stops at the first failure.
# `tests` is the folder of all tests.
set -euo pipefail
tests=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
ilk=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
cd "$scratch"
export ILK_CACHE=${ILK_TEST_CACHE:-/dev/null} # as under CTest, for a script that is run by hand

# Usage: needs PROGRAM...     CTest lists the test as skipped unless each is installed
needs() {
    local program
    for program; do
        command -v "$program" >/dev/null || { echo "skipped: $program is not installed"; exit 77; }
    done
}

# Usage: says TEXT COMMAND...     the command succeeds, and its output or errors contain TEXT
says() {
    exits 0 "$@"
}

# Usage: exits STATUS TEXT COMMAND...
exits() {
    local status=0
    "${@:3}" >said.txt 2>&1 || status=$?
    ((status == $1)) && grep -qF -- "$2" said.txt && return
    echo "expected status $1 and '$2', but got status $status and: $(head -n 20 said.txt)" >&2
    return 1
}

# Usage: omits TEXT COMMAND...
omits() {
    "${@:2}" >said.txt 2>&1 && ! grep -F -- "$1" said.txt
}

#!/usr/bin/env bash
# Usage: [SEED=N] [SCALE=N] fast_paths.sh ILK PROGRAM FAMILY ROUNDS [CULTURE...]
# Runs one family of fast_paths/ with and without the fast paths, in the invariant culture and then in each other one.
program=$(realpath "$2") family=$3 rounds=$(($4 * ${SCALE:-1}))
source "$(dirname "$0")/../harness/script.sh"
export LC_ALL=C

# Usage: compare [OPTION...]     with what the IL has answered
compare() {
    "$ilk" run "$@" "${questions[@]}" >fast.txt
    cmp -s il.txt fast.txt && return
    echo "In the culture '$culture', the IL (-) and the fast paths (+) differ, with the options '$*':"
    # Each difference follows the inputs of its round.
    paste -d '\n' il.txt fast.txt | awk 'NR % 2 { il = $0; if (/^given/) given = $0; next }
        il != $0 && shown++ < 8 { print given "\n- " il "\n+ " $0 }' | cut -c 1-500
    exit 1
}

for culture in '' "${@:5}"; do
    questions=("$program" "$family" "${SEED:-1}" "$rounds" $culture)
    "$ilk" run --no-fast-paths "${questions[@]}" >il.txt
    [[ $(tail -n 1 il.txt) == finished && $(grep -vc 'throws\|^given' il.txt) -gt $rounds ]]
    compare
    # The optimiser expands some fast paths in their callers.
    [[ $culture ]] || compare --tier optimised
done

# Completion, through the script that bash loads.
source "$(dirname "$0")/../harness/script.sh"
source "$tests/../packaging/completion/ilk.bash"

# Outside a real completion, bash refuses its own.
compopt() {
    COMPREPLY+=("($2)")
}

# Usage: offers 'CANDIDATE...' WORD...
offers() {
    COMP_WORDS=(ilk "${@:2}") COMP_CWORD=$(($# - 1))
    _ilk "$ilk"
    [[ ${COMPREPLY[*]} == "$1" ]] || { echo "after '${*:2}': ${COMPREPLY[*]}" && false; }
}

offers 'asm abi' a
offers '--version' --v
offers 'weave' help w
offers '--no-pass --no-verify --no-cache --no-fast-paths' run --no
offers '' native --dec
offers 'first optimised' run --tier ''
offers 'first optimised' run --tier =
offers 'json' profile --format = j
offers '(dirnames)' verify -L ''
offers '(default)' asm x.il -o ''
offers '' dis -m ''
offers '--safe' verify x.il --saf
offers '--plugin' run -m Main --pl
offers '(default)' run x.il --pl
offers '(default)' verify -- --saf
offers '(default)' nonsense ''
offers '-OUTPUT= (nospace)' ilasm -out

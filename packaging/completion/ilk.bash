# Completion for bash. ilk itself says what may follow.
_ilk() {
    local typed=${COMP_WORDS[COMP_CWORD]} answer word words=()
    # bash makes a word of the '=' in --tier=first.
    [[ $typed == = ]] && typed=
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word == = ]] || words+=("$word")
    done
    mapfile -t answer < <("${1/#\~/$HOME}" help --complete -- "${words[@]}" "$typed" 2>/dev/null)
    COMPREPLY=()
    case ${answer[0]-} in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    words)
        answer=("${answer[@]:1}")
        COMPREPLY=("${answer[@]%%$'\t'*}")
        if [[ ${COMPREPLY[0]-} == *= ]]; then compopt -o nospace; fi
        ;;
    esac
}
complete -F _ilk ilk

# Completion for fish. ilk itself says what may follow.
function __ilk_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l answer (ilk help --complete -- $words[2..-1] "$typed" 2>/dev/null)
    switch "$answer[1]"
        case files
            __fish_complete_path "$typed"
        case folders
            __fish_complete_directories "$typed"
        case words
            string join \n -- $answer[2..]
    end
end
complete -c ilk -f -a '(__ilk_complete)'

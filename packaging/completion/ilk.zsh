#compdef ilk
# Completion for zsh. ilk itself says what may follow.
local -a answer=("${(@f)$(${~words[1]} help --complete -- "${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
local -a offers=("${(@)answer[2,-1]/$'\t'/:}")
case $answer[1] in
files) _files ;;
folders) _files -/ ;;
words) _describe ilk offers ;;
esac

# shellcheck shell=bash
_landfall() {
  local current=$2 words word
  COMPREPLY=()
  if words=$(_landfall_offer "$current" "${COMP_WORDS[@]:1:COMP_CWORD-1}"); then
    # With no match among the words, the shell offers files. The old bash of macOS always does.
    compopt -o default 2>/dev/null
  fi
  for word in $words; do
    [[ $word != "$current"* ]] || COMPREPLY+=("$word")
  done
}
if ((BASH_VERSINFO[0] < 4)); then complete -o default -F _landfall landfall; else complete -F _landfall landfall; fi

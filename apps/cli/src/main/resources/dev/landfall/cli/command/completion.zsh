_landfall() {
  local offered files=false
  local -a earlier=("${(@)words[2,CURRENT-1]}")
  if compset -P 1 '--*='; then earlier+=("${IPREFIX%=}"); fi
  offered=$(_landfall_offer "$PREFIX" "${earlier[@]}") && files=true
  compadd -- ${(f)offered} || { $files && _files; }
}
(($+functions[compdef])) || { autoload -Uz compinit && compinit -i; }
compdef _landfall landfall

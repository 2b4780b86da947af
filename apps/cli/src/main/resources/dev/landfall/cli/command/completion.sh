# shellcheck shell=bash
# _landfall_offer CURRENT EARLIER... prints the words that can stand for the current one. It succeeds if a file can too.
# Both shells run this.
_landfall_offer() {
  local current=$1 typed=landfall option='' word next files=1
  shift
  for word in "$@"; do
    if [[ -n $option ]]; then
      [[ $word == '=' ]] || option=''
    elif _landfall_after "$typed $word" >/dev/null; then
      if [[ $word == -* ]]; then option=" $word"; else typed="$typed $word"; fi
    fi
  done
  next=$(_landfall_after "$typed$option")
  # Options would bury the other words, so they wait for a dash unless they are all there is.
  [[ " $next" == *' '[!-]* ]] || current=-
  for word in $(_landfall_after "$typed$option"); do
    case $word in
      -*) [[ $current != -* ]] || echo "$word" ;;
      @files) files=0 ;;
      @connections)
        find "${LANDFALL_HOME:-$HOME/.landfall}/connections" -name '*.json' 2>/dev/null |
          sed -n 's|.*/\([a-z][a-z0-9_-]*\)\.json$|\1|p'
        ;;
      *) echo "$word" ;;
    esac
  done
  return $files
}

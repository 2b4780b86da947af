# shellcheck shell=bash disable=SC2154
# Runs loaders in turn, checks what they loaded, and prints the Markdown table.

failures=0

print_header() {
  echo '| Scenario | Source | Rows | Loader | Wall s | × baseline | Client CPU s | Peak RSS MB | Rows/s once flowing |'
  echo '|---|---|--:|---|--:|--:|--:|--:|--:|'
}

# measure LOADER PRODUCT TABLE ROWS adds "wall user system kilobytes" to the loader's times, or marks it as failed.
measure() {
  local loader=$1 log=$dir/logs/$scenario-$2-$1.log expected='' actual problem=''
  clean_target
  "${set_up:-set_up_loader}" "$@"
  in_postgresql warehouse CHECKPOINT
  if "$gnu_time" -f '%e %U %S %M' -o "$dir/times/last" "${load_command[@]}" >"$log" 2>&1; then
    expected=${expected:-$(<"$dir/$2/$3_$4.checksum")}
    actual=$("${check:-checksum}" "$target_product" warehouse "$landed") || actual='no table'
    [[ $actual == "$expected" ]] || problem="loaded the wrong rows (count and checksum $actual, not $expected)"
  else
    problem=failed
  fi
  if [[ -n $problem ]]; then
    say "$scenario: $loader $problem; see $log"
    touch "$dir/times/$loader.failed"
    failures=$((failures + 1))
  else
    say "$scenario: $loader from $2 took $(cut -d' ' -f1 "$dir/times/last") s"
    cat "$dir/times/last" >>"$dir/times/$loader"
    sed -n 's/^rows a second: //p' "$log" >>"$dir/times/$loader.rates"
  fi
}

median() {
  sort -n | awk '{ value[NR] = $1 } END { print (value[int((NR + 1) / 2)] + value[int(NR / 2) + 1]) / 2 }'
}

succeeded() {
  [[ -f $dir/times/$1 && ! -e $dir/times/$1.failed ]]
}

# figures LOADER [BASELINE]
figures() {
  local times=$dir/times/$1 baseline=${2:-pipe} pipe=0 rate=''
  succeeded "$1" || { echo 'failed | | | |' && return; }
  ! succeeded "$baseline" || pipe=$(median <"$dir/times/$baseline")
  [[ ! -s $times.rates ]] || rate=$(printf %.0f "$(median <"$times.rates")")
  awk -v rate="$rate" -v wall="$(median <"$times")" -v cpu="$(awk '{ print $2 + $3 }' "$times" | median)" -v pipe="$pipe" '
    $4 > peak { peak = $4 }
    END { printf "%.2f | %s | %.2f | %.0f | %s", wall, pipe ? sprintf("%.2f", wall / pipe) : "", cpu, peak / 1024, rate }' "$times"
}

# compare PRODUCT TABLE ROWS LOADER...
compare() {
  ensure_source "$1" "$2" "$3"
  # Reading the source once keeps the first loader from paying for a cold cache.
  checksum "$1" "$2_$3" "$2" >/dev/null
  race "$@"
}

# race PRODUCT TABLE ROWS LOADER... compares them on a source that is there. The ratios are to the loader in baseline.
race() {
  local product=$1 table=$2 size=$3 picked=() loader round
  for loader in "${@:4}"; do
    ! is_picked "$loader" || picked+=("$loader")
  done
  ((${#picked[@]} > 0)) || return 0
  [[ ${picked[*]} != *pgloader* ]] || require pgloader
  rm -rf "$dir/times"
  mkdir -p "$dir/times" "$dir/logs"
  for ((round = 0; round < rounds; round++)); do
    for loader in "${picked[@]}"; do
      [[ -e $dir/times/$loader.failed ]] || measure "$loader" "$product" "$table" "$size"
    done
  done
  for loader in "${picked[@]}"; do
    echo "| $scenario | $product | $size | $loader | $(LC_ALL=C figures "$loader" "${baseline:-pipe}") |"
  done
}

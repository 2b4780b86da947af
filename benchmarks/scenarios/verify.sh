# shellcheck shell=bash disable=SC2154
# Verifying a clean table, beside the load that filled it.

# time_verify PRODUCT checks what the last load left, and adds to the times of verify.
time_verify() {
  local product=$1 port=$PGPORT log=$dir/logs/verify-$1-verify.log
  [[ $product != mariadb ]] || port=$mariadb_port
  if "$gnu_time" -a -f '%e %U %S %M' -o "$dir/times/verify" "$here/../landfall" verify \
    "$product://bench@127.0.0.1:$port/lineitem_$rows" "postgresql://bench@127.0.0.1:$PGPORT/warehouse" \
    --source-password-env PGPASSWORD --target-password-env PGPASSWORD --json >"$log" 2>&1 &&
    grep -q "\"targetRows\" : $rows," "$log"; then
    say "verify: verify from $product took $(tail -n 1 "$dir/times/verify" | cut -d' ' -f1) s"
  else
    say "verify: verify from $product failed, or did not compare every row; see $log"
    touch "$dir/times/verify.failed"
    failures=$((failures + 1))
  fi
}

for product in mariadb postgresql; do
  ensure_source "$product" lineitem "$rows"
  checksum "$product" "lineitem_$rows" lineitem >/dev/null
  rm -rf "$dir/times"
  mkdir -p "$dir/times" "$dir/logs"
  for ((round = 0; round < rounds; round++)); do
    measure landfall "$product" lineitem "$rows"
    time_verify "$product"
  done
  for step in landfall verify; do
    echo "| verify | $product | $rows | $step | $(LC_ALL=C figures "$step" landfall) |"
  done
done

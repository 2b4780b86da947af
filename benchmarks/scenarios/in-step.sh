# shellcheck shell=bash disable=SC2154
# A night's work on a loaded table, beside its first load: replacing it under a view and a grant, and upserting 1%.

in_step_source() {
  local database=changing_$rows
  ensure_source "$1" lineitem "$rows"
  say "Copying lineitem in $1, with an indexed updated_at"
  if [[ $1 == mariadb ]]; then
    in_mariadb mysql "CREATE OR REPLACE DATABASE $database"
    in_mariadb "$database" "CREATE TABLE lineitem ($mariadb_columns, updated_at timestamp(6) NOT NULL DEFAULT '2020-01-01');
      INSERT INTO lineitem ($checked) SELECT * FROM lineitem_$rows.lineitem;
      CREATE INDEX by_time ON lineitem (updated_at); ANALYZE TABLE lineitem" >/dev/null
  else
    in_postgresql postgres "DROP DATABASE IF EXISTS $database WITH (FORCE)"
    in_postgresql postgres "CREATE DATABASE $database TEMPLATE lineitem_$rows"
    in_postgresql "$database" "ALTER TABLE lineitem ADD updated_at timestamptz NOT NULL DEFAULT '2020-01-01';
      CREATE INDEX ON lineitem (updated_at); ANALYZE lineitem"
  fi
}

# in_step_sync PRODUCT STEP OPTION... syncs, checks the result, and adds to the step's times.
in_step_sync() {
  local product=$1 step=$2 database=changing_$rows port=$PGPORT
  [[ $product != mariadb ]] || port=$mariadb_port
  in_postgresql warehouse CHECKPOINT
  if "$gnu_time" -a -f '%e %U %S %M' -o "$dir/times/$step" "$here/../landfall" sync \
    "$product://bench@127.0.0.1:$port/$database" "postgresql://bench@127.0.0.1:$PGPORT/warehouse" "${@:3}" \
    >"$dir/logs/in-step-$product-$step.log" 2>&1 &&
    [[ $(checksum postgresql warehouse "ods.${database}_lineitem") == "$(checksum "$product" "$database" lineitem)" ]]; then
    say "in-step: $step from $product took $(tail -n 1 "$dir/times/$step" | cut -d' ' -f1) s"
  else
    say "in-step: $step from $product failed, or left the wrong rows; see $dir/logs"
    touch "$dir/times/$step.failed"
    failures=$((failures + 1))
  fi
}

for product in mariadb postgresql; do
  in_step_source "$product"
  rm -rf "$dir/times"
  mkdir -p "$dir/times" "$dir/logs"
  for ((round = 0; round < rounds; round++)); do
    clean_target
    in_step_sync "$product" first-load
    in_postgresql warehouse "CREATE VIEW totals AS SELECT sum(l_quantity) FROM ods.changing_${rows}_lineitem;
      GRANT SELECT ON ods.changing_${rows}_lineitem TO PUBLIC"
    in_step_sync "$product" replace
    in_step_sync "$product" replace-with-cursor --mode replace --cursor updated_at
    in_postgresql warehouse "VACUUM ANALYZE ods.changing_${rows}_lineitem"
    "in_$product" "changing_$rows" "UPDATE lineitem SET l_quantity = l_quantity + 1, updated_at = current_timestamp(6)
      WHERE id % 100 = $round"
    in_step_sync "$product" upsert --cursor updated_at
  done
  for step in first-load replace replace-with-cursor upsert; do
    echo "| in-step | $product | $rows | $step | $(LC_ALL=C figures "$step" first-load) |"
  done
done

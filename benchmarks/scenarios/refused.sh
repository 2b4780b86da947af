# shellcheck shell=bash disable=SC2154,SC2034
# A user's table whose CHECK refuses every thousandth row, beside one whose CHECK is as much work and refuses none.

# set_up_refusing LOADER PRODUCT TABLE ROWS, as set_up_loader does.
set_up_refusing() {
  local port=$PGPORT remainder=1000
  [[ $2 != mariadb ]] || port=$mariadb_port
  [[ $1 == landfall-clean ]] || remainder=0
  in_postgresql warehouse "CREATE TABLE lineitem ($postgresql_columns, CHECK (id % 1000 <> $remainder))"
  expected="$(checksum "$2" "$3_$4" "lineitem WHERE id % 1000 <> $remainder") rejects $((remainder == 0 ? $4 / 1000 : 0))"
  landed=lineitem
  load_command=("$here/../landfall" sync "$2://bench@127.0.0.1:$port/$3_$4" "postgresql://bench@127.0.0.1:$PGPORT/warehouse"
    --target-table public.lineitem --mode replace --max-rejects 1%
    --source-password-env PGPASSWORD --target-password-env PGPASSWORD --json)
}

check_refusing() {
  echo "$(checksum "$@") rejects $(in_postgresql warehouse "SELECT count(DISTINCT row_key) FROM _landfall.rejects
    WHERE (convert_from(row_json, 'UTF8')::json ->> 'id')::bigint % 1000 = 0")"
}

for product in mariadb postgresql; do
  set_up=set_up_refusing check=check_refusing baseline=landfall-clean compare "$product" lineitem "$rows" landfall-clean landfall-refused
done

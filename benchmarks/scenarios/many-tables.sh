# shellcheck shell=bash disable=SC2154,SC2034
# Many small tables, beside pgloader: both create the tables and their keys. Landfall also replaces them all.

# set_up_many LOADER PRODUCT, as set_up_loader does.
set_up_many() {
  local port=$PGPORT scheme=postgresql
  [[ $2 != mariadb ]] || port=$mariadb_port scheme=mysql
  if [[ $1 == landfall* ]]; then
    sync_tables "$2" "$port"
  else
    landed=public.t
    [[ $2 != mariadb ]] || landed=tables_$tables.t
    # With its default sizes, pgloader runs out of heap on 1,000 tables.
    load_command=(pgloader --root-dir "$dir/pgloader/" --with 'prefetch rows = 1000' --with 'batch rows = 1000'
      "$scheme://bench@127.0.0.1:$port/tables_$tables" "postgresql://bench@127.0.0.1:$PGPORT/warehouse")
  fi
  if [[ $1 == landfall-again ]]; then
    # Only a second run that really loads passes the check.
    "${load_command[@]}" >"$log" 2>&1 && for_tables postgresql warehouse "DELETE FROM $landed# WHERE id % 100 = 0" ||
      load_command=(false)
  fi
}

for product in mariadb postgresql; do
  ensure_tables "$product"
  set_up=set_up_many check=check_tables baseline=pgloader race "$product" tables "$tables" landfall landfall-again pgloader
done

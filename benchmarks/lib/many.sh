# shellcheck shell=bash disable=SC2154,SC2034
# A database of many small tables, t1, t2 and so on. Each has the columns and the key of lineitem, and 100 rows of its own.

# for_tables PRODUCT DATABASE STATEMENTS runs them for each table, with its number for each #.
for_tables() {
  local number
  for ((number = 1; number <= tables; number++)); do
    echo "${3//#/$number};"
  done | if [[ $1 == mariadb ]]; then
    mariadb --no-defaults -h 127.0.0.1 -P "$mariadb_port" -u bench --batch --skip-column-names "$2" | tr '\t' ' '
  else
    psql -XqAt -F ' ' -v ON_ERROR_STOP=1 -d "$2"
  fi
}

# ensure_tables PRODUCT, as ensure_source does.
ensure_tables() {
  local database=tables_$tables all=lineitem_$((tables * 100)) own='id > (# - 1) * 100 AND id <= # * 100' sum
  ensure_source "$1" lineitem $((tables * 100))
  [[ ! -s $dir/$1/$database.checksum ]] || return 0
  say "Generating $tables tables in $1"
  if [[ $1 == mariadb ]]; then
    in_mariadb mysql "CREATE OR REPLACE DATABASE $database"
    for_tables "$1" "$database" "CREATE TABLE t# ($mariadb_columns); INSERT INTO t# SELECT * FROM $all.lineitem WHERE $own"
  else
    in_postgresql postgres "DROP DATABASE IF EXISTS $database WITH (FORCE)"
    in_postgresql postgres "CREATE DATABASE $database TEMPLATE $all"
    for_tables "$1" "$database" "CREATE TABLE t# ($postgresql_columns); INSERT INTO t# SELECT * FROM lineitem WHERE $own"
    in_postgresql "$database" 'DROP TABLE lineitem'
    in_postgresql "$database" 'VACUUM (FREEZE, ANALYZE)'
  fi
  sum=$(checksum_tables "$1" "$database" t)
  echo "$sum" >"$dir/$1/$database.checksum"
}

# checksum_tables PRODUCT DATABASE PREFIX prints one sum of all the tables' checksums.
checksum_tables() {
  for_tables "$1" "$2" "$(checksum_query "$1" "$3#")" | cksum
}

# Likewise in the target, where each table must have its key too.
check_tables() {
  [[ $(in_postgresql "$2" "SELECT count(*) FROM pg_constraint
    WHERE pg_get_constraintdef(oid) = 'PRIMARY KEY (id)' AND connamespace = '${3%%.*}'::regnamespace") == "$tables" ]] &&
    checksum_tables "$@"
}

# sync_tables PRODUCT PORT sets load_command and landed, as set_up_loader does.
sync_tables() {
  landed=ods.tables_${tables}_t
  load_command=("$here/../landfall" sync "$1://bench@127.0.0.1:$2/tables_$tables"
    "postgresql://bench@127.0.0.1:$PGPORT/warehouse" --source-password-env PGPASSWORD --target-password-env PGPASSWORD --json)
}

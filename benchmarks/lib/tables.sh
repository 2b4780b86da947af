# shellcheck shell=bash disable=SC2154
# Source tables, each in a database named after it and its size. A file in tables/ describes one, by setting:
#   mariadb_columns, postgresql_columns   its definition, with a key called id that runs from 1
#   generator ROWS                        prints the MariaDB statements that fill it
#   checked                               the expressions that the checksum covers, valid in both databases
#   piped                                 what the pipe selects from MariaDB
#   pgloader_batches                      further options for pgloader, if its batches do not suit the rows

use_table() {
  # shellcheck source=/dev/null
  source "$here/tables/$1.sh"
}

# checksum PRODUCT DATABASE TABLE prints the row count and a sum of row hashes, which ignores the order.
checksum() {
  "in_$1" "$2" "$(checksum_query "$1" "$3")"
}

# checksum_query PRODUCT TABLE
checksum_query() {
  local hash="left(md5(concat_ws('|', $checked)), 15)"
  case $1 in
    mariadb) echo "SELECT count(*), sum(CAST(conv($hash, 16, 10) AS UNSIGNED)) FROM $2" ;;
    postgresql) echo "SELECT count(*), sum(('x' || $hash)::bit(60)::bigint) FROM $2" ;;
  esac
}

recreate_postgresql_database() {
  in_postgresql postgres "DROP DATABASE IF EXISTS $1 WITH (FORCE)"
  in_postgresql postgres "CREATE DATABASE $1"
}

# ensure_source PRODUCT TABLE ROWS. The checksum is written last, so a load that was interrupted is done again.
ensure_source() {
  local product=$1 table=$2 size=$3 database=$2_$3 sum
  use_table "$table"
  [[ ! -s $dir/$product/$database.checksum ]] || return 0
  [[ $product == mariadb ]] || ensure_source mariadb "$table" "$size"
  say "Generating $size rows of $table in $product"
  if [[ $product == mariadb ]]; then
    in_mariadb mysql "CREATE OR REPLACE DATABASE $database"
    in_mariadb "$database" "CREATE TABLE $table ($mariadb_columns); $(generator "$size") ANALYZE TABLE $table" >/dev/null
  else
    recreate_postgresql_database "$database"
    in_postgresql "$database" "CREATE TABLE $table ($postgresql_columns)"
    "$here/lib/pipe" mariadb "$mariadb_port" "$database" "$database" "$table" "$piped" "$size" 1
    in_postgresql "$database" "VACUUM (FREEZE, ANALYZE) $table"
  fi
  sum=$(checksum "$product" "$database" "$table")
  echo "$sum" >"$dir/$product/$database.checksum"
}

clean_target() {
  recreate_postgresql_database warehouse
  in_mariadb mysql 'CREATE OR REPLACE DATABASE warehouse'
}

# shellcheck shell=bash disable=SC2154,SC2034
# lineitem from PostgreSQL into one CSV file and into one Parquet file, beside \copy into a CSV file.
ensure_source postgresql lineitem "$rows"
written=$dir/written

# set_up_file_writer LOADER, as set_up_loader does. Landfall's time includes starting the embedded PostgreSQL for its ledger.
set_up_file_writer() {
  local sync=("$here/../landfall" sync "postgresql://bench@127.0.0.1:$PGPORT/lineitem_$rows"
    --source-password-env PGPASSWORD --table lineitem --json)
  landed=lineitem
  rm -rf "$written"
  mkdir "$written"
  case $1 in
    landfall-csv) load_command=("${sync[@]}" "$written/lineitem.csv" --target-text exact) ;;
    landfall-parquet) load_command=("${sync[@]}" "$written/lineitem.parquet") ;;
    pipe) load_command=(psql -Xq -d "lineitem_$rows" -c "\\copy lineitem TO '${written//\'/\'\'}/lineitem.csv' (FORMAT csv, HEADER)") ;;
  esac
}

# Takes the arguments of checksum, and first loads the file into that table.
checksum_of_file() {
  in_postgresql warehouse "CREATE UNLOGGED TABLE lineitem (${postgresql_columns/ PRIMARY KEY/})"
  if [[ -e $written/lineitem.csv ]]; then
    psql -Xq -d warehouse -c 'COPY lineitem FROM STDIN (FORMAT csv, HEADER)' <"$written/lineitem.csv"
  else
    "$here/../landfall" sync "$written/lineitem.parquet" "postgresql://bench@127.0.0.1:$PGPORT/warehouse" --settle 0 \
      --target-password-env PGPASSWORD --target-table public.lineitem --mode append >"$dir/logs/to-files-check.log" 2>&1
  fi
  checksum "$@"
}

set_up=set_up_file_writer check=checksum_of_file compare postgresql lineitem "$rows" landfall-csv landfall-parquet pipe

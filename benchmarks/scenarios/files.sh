# shellcheck shell=bash disable=SC2154,SC2034
# lineitem as a CSV file, beside \copy; and as one JSON array, which shows what memory a large document takes.
ensure_source postgresql lineitem "$rows"
files=$dir/files_$rows
target=postgresql://bench@127.0.0.1:$PGPORT/warehouse

if [[ ! -s $files/lineitem.yaml ]]; then
  say "Writing $rows rows as CSV and as JSON"
  mkdir -p "$files"
  in_postgresql "lineitem_$rows" "COPY (SELECT * FROM lineitem ORDER BY id) TO STDOUT (FORMAT csv, HEADER)" >"$files/lineitem.csv"
  in_postgresql "lineitem_$rows" "COPY (SELECT row_to_json(l) FROM lineitem l) TO STDOUT" |
    awk '{ printf "%s%s", (NR == 1 ? "[" : ","), $0 } END { print "]" }' >"$files/lineitem.json"
  {
    printf '%s\n' 'key: id' 'columns:'
    sed -E '/^$/d; s/ (PRIMARY KEY|NOT NULL),?$//; s/^ *([a-z_]+) (.*)/  \1: \2/' <<<"$postgresql_columns"
  } >"$files/lineitem.yaml"
fi

# set_up_file_loader LOADER, as set_up_loader does.
set_up_file_loader() {
  local sync=("$here/../landfall" sync --target "$target" --target-password-env PGPASSWORD --settle 0 --json)
  landed=ods.lineitem
  # No loader should pay for a cold cache.
  cat "$files/lineitem.csv" "$files/lineitem.json" >/dev/null
  case $1 in
    landfall-model) load_command=("${sync[@]}" "$files/lineitem.csv" --model "$files/lineitem.yaml") ;;
    landfall-inferred) load_command=("${sync[@]}" "$files/lineitem.csv" --key id) ;;
    landfall-json) load_command=("${sync[@]}" "$files/lineitem.json" --key id) ;;
    pipe)
      landed=lineitem
      in_postgresql warehouse "CREATE TABLE lineitem ($postgresql_columns)"
      load_command=(psql -Xq -d warehouse -c "\\copy lineitem FROM '${files//\'/\'\'}/lineitem.csv' (FORMAT csv, HEADER)")
      ;;
  esac
}

set_up=set_up_file_loader compare postgresql lineitem "$rows" landfall-model landfall-inferred landfall-json pipe

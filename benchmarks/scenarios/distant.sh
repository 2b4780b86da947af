# shellcheck shell=bash disable=SC2154,SC2034
# A source 20 ms away, beside the same job through the same proxy with no delay.

# set_up_distant LOADER PRODUCT TABLE ROWS, as set_up_loader does.
set_up_distant() {
  local port=$PGPORT delay=20 proxy
  [[ $2 != mariadb ]] || port=$mariadb_port
  [[ $1 != landfall-near ]] || delay=0
  stop_listeners
  exec {proxy}< <(exec "$here/lib/delay" "$port" "$delay")
  listener_pid=$!
  read -r -u "$proxy" port
  exec {proxy}<&-
  if [[ $3 == tables ]]; then
    sync_tables "$2" "$port"
  else
    landed=ods.$3_$4_$3
    load_command=("$here/../landfall" sync "$2://bench@127.0.0.1:$port/$3_$4" "postgresql://bench@127.0.0.1:$PGPORT/warehouse"
      --source-password-env PGPASSWORD --target-password-env PGPASSWORD --json)
  fi
}

for product in mariadb postgresql; do
  set_up=set_up_distant baseline=landfall-near compare "$product" lineitem "$rows" landfall-near landfall-distant
  ensure_tables "$product"
  set_up=set_up_distant check=check_tables baseline=landfall-near race "$product" tables "$tables" landfall-near landfall-distant
done
stop_listeners

# shellcheck shell=bash
# In Connect's JSON a row takes some 3 kB of Kafka's disk, so this has a third of the rows.
third=$(((${rows:?} + 2) / 3))
start_kafka
! is_picked debezium || resolve_debezium
ensure_source postgresql lineitem "$third"
fill_topic "$third" landfall
fill_topic "$third" connect-json
compare postgresql lineitem "$third" landfall-sink landfall-sink-json debezium
for loader in landfall-sink landfall-sink-json debezium; do
  ! succeeded "$loader" ||
    say "stream-sink: $loader, last round, $(grep '^rows a second' "${dir:?}/logs/stream-sink-postgresql-$loader.log")"
done
stop_kafka

# shellcheck shell=bash
start_kafka
compare postgresql lineitem "${rows:?}" landfall-stream pipe
stop_kafka

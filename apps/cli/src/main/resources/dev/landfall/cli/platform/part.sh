#!/usr/bin/env bash
# Stands in for java, under the name of one part of the platform. The record that it leaves, whose date is the
# process's start, is how `landfall down` finds the process even after its parent has been killed.
set -eu
umask 077
folder=${0%/bin/*}
part=${0##*/}
: >"$folder/processes/$part.$$"
exec "$LANDFALL_JAVA" "-Dlandfall.part=$0" "@$folder/config/$part.options" "$@"

# shellcheck shell=bash
compare postgresql lineitem "${rows:?}" landfall pipe pgloader

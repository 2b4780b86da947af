# shellcheck shell=bash
# Memory should be the same as on the whole table.
compare mariadb lineitem $(((${rows:?} + 9) / 10)) landfall-mysql landfall-mariadb pipe pgloader
compare postgresql lineitem $(((rows + 9) / 10)) landfall pipe pgloader

# shellcheck shell=bash disable=SC2034
target_product=mariadb
compare postgresql lineitem "${rows:?}" landfall pipe
compare mariadb lineitem "${rows:?}" landfall-mariadb pipe

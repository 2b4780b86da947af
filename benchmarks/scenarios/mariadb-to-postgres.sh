# shellcheck shell=bash
compare mariadb lineitem "${rows:?}" landfall-mysql landfall-mariadb pipe pgloader

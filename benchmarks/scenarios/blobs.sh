# shellcheck shell=bash
# Memory should not grow with the width of the rows either.
compare mariadb blobs "${blobs:?}" landfall-mysql landfall-mariadb pipe pgloader
compare postgresql blobs "$blobs" landfall pipe pgloader

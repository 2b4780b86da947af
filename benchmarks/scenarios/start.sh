# shellcheck shell=bash disable=SC2154,SC2034
# A table of ten rows, as a whole process, beside the start of a Spring Boot app that does nothing.

# set_up_start LOADER PRODUCT TABLE ROWS, as set_up_loader does. The first start is one with no archive of classes.
set_up_start() {
  if [[ $1 == empty-boot ]]; then
    load_command=("${JAVA_HOME:+$JAVA_HOME/bin/}java" -XX:+UseSerialGC -jar "$dir/empty-boot/target/empty.jar")
    landed=''
  else
    set_up_loader landfall "${@:2}"
    [[ $1 == landfall ]] || load_command=(env LANDFALL_CACHE=/dev/null "${load_command[@]}")
  fi
}

# The empty app loads nothing, so it only has to say that it has started.
check_start() {
  if [[ -n $3 ]]; then
    checksum "$@"
  else
    grep -q 'Started Empty' "$log" && echo "$expected"
  fi
}

# Runs Landfall off the clock, and waits for the archive of classes that it then makes.
warm_up() {
  clean_target
  set_up_loader landfall "$1" lineitem 10
  "${load_command[@]}" >/dev/null 2>&1 || true
  while pgrep -f 'dev\.landfall\.cli\.start\.ClassArchive' >/dev/null; do sleep 0.2; done
}

if is_picked landfall; then
  require mvn pgrep
  cp -R "$here/peers/empty-boot" "$dir"
  mvn -B -q -f "$dir/empty-boot/pom.xml" package >&2
  for product in mariadb postgresql; do
    ensure_source "$product" lineitem 10
    warm_up "$product"
    loaders=$loaders,empty-boot set_up=set_up_start check=check_start baseline=empty-boot \
      compare "$product" lineitem 10 empty-boot landfall landfall-first
  done
fi

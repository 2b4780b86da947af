# shellcheck shell=bash disable=SC2154
# Time for each value, and memory, should depend neither on a table's length nor on its width.

# per_value PRODUCT TABLE ROWS COLUMNS
per_value() {
  compare "$1" "$2" "$3" landfall
  ! succeeded landfall || say "flat: $(median <"$dir/times/landfall" | awk -v values=$(($3 * $4)) '{ printf "%.0f", $1 * 1e9 / values }') ns a value"
}

for product in mariadb postgresql; do
  per_value "$product" lineitem $((rows / 3)) 17
  per_value "$product" lineitem $((rows * 10 / 3)) 17
  per_value "$product" wide $((rows * 17 / 500)) 500
done

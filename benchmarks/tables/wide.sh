# shellcheck shell=bash disable=SC2034
# An id and 499 more columns, which take turns at lineitem's kinds of value.

wide_types=(int 'decimal(15, 2)' date 'varchar(10)')
wide_values=('hash MOD 200000' 'hash MOD 110000 / 100' "ADDDATE('1992-01-02', hash MOD 2526)" 'HEX(hash)')
mariadb_columns='id bigint PRIMARY KEY' wide_selected=id checked="concat_ws('|', id"
for ((column = 1; column < 500; column++)); do
  mariadb_columns+=", c$column ${wide_types[column % 4]} NOT NULL"
  wide_selected+=", ${wide_values[column % 4]//hash/(hash DIV $column)}"
  # A function in PostgreSQL takes a hundred arguments at most.
  ((column % 50)) || checked+="), concat_ws('|'"
  checked+=", c$column"
done
checked+=')'
postgresql_columns=$mariadb_columns
piped='*'
pgloader_batches=''

generator() {
  echo "INSERT INTO wide SELECT $wide_selected FROM (SELECT seq AS id, CRC32(SHA1(seq)) AS hash FROM seq_1_to_$1 LIMIT $1) AS hashes;"
}

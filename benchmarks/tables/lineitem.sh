# shellcheck shell=bash disable=SC2034
# The columns of TPC-H's lineitem, with an id. Each value comes from a hash of the id, so the data is always the same.

mariadb_columns='
  id bigint PRIMARY KEY,
  l_orderkey bigint NOT NULL,
  l_partkey bigint NOT NULL,
  l_suppkey int NOT NULL,
  l_linenumber int NOT NULL,
  l_quantity decimal(15, 2) NOT NULL,
  l_extendedprice decimal(15, 2) NOT NULL,
  l_discount decimal(15, 2) NOT NULL,
  l_tax decimal(15, 2) NOT NULL,
  l_returnflag char(1) NOT NULL,
  l_linestatus char(1) NOT NULL,
  l_shipdate date NOT NULL,
  l_commitdate date NOT NULL,
  l_receiptdate date NOT NULL,
  l_shipinstruct varchar(25) NOT NULL,
  l_shipmode varchar(10) NOT NULL,
  l_comment varchar(44) NOT NULL'
postgresql_columns=$mariadb_columns
checked=$(awk 'NF { print $1 }' <<<"$mariadb_columns" | paste -sd, -)
piped='*'
pgloader_batches=''

generator() {
  cat <<END
SET @words = CONCAT('crates wait on the north quay while the night crew checks each seal against its manifest. ',
                    'late barges tie up by the old crane, and their pallets go inland on the first train after dawn');
INSERT INTO lineitem
SELECT id, CEIL(id / 4), part MOD 200000 + 1, trip MOD 10000 + 1, id MOD 4 + 1,
       quantity, quantity * (900 + part MOD 110000 / 100), sale MOD 11 / 100, sale MOD 9 / 100,
       SUBSTR('ANR', sale MOD 3 + 1, 1), SUBSTR('FO', sale MOD 2 + 1, 1),
       shipped, ADDDATE(shipped, sale MOD 61), ADDDATE(shipped, part MOD 30 + 1),
       ELT(trip MOD 4 + 1, 'COLLECT COD', 'DELIVER IN PERSON', 'NONE', 'TAKE BACK RETURN'),
       ELT(trip MOD 7 + 1, 'AIR', 'FOB', 'MAIL', 'RAIL', 'REG AIR', 'SHIP', 'TRUCK'),
       TRIM(SUBSTR(@words, part MOD 137 + 1, sale MOD 34 + 10))
FROM (SELECT *, sale MOD 50 + 1 AS quantity, ADDDATE('1992-01-02', trip MOD 2526) AS shipped
      FROM (SELECT seq AS id, CRC32(MD5(seq)) AS part, CRC32(SHA1(seq)) AS trip, CRC32(REVERSE(seq)) AS sale
            FROM seq_1_to_$1) AS hashes) AS draws;
END
}

# shellcheck shell=bash disable=SC2034
# Rows of 5 MB each, all different, that do not compress.

mariadb_columns='id bigint PRIMARY KEY, payload longblob NOT NULL'
postgresql_columns='id bigint PRIMARY KEY, payload bytea NOT NULL'
checked='id, md5(payload)'
piped="id, CONCAT('\\\\x', HEX(payload))"
pgloader_batches=', prefetch rows = 4, batch rows = 4'

generator() {
  cat <<END
SET group_concat_max_len = 8000000;
SELECT GROUP_CONCAT(UNHEX(SHA2(seq, 512)) SEPARATOR '') INTO @noise FROM seq_1_to_81920;
INSERT INTO blobs SELECT seq, LEFT(AES_ENCRYPT(@noise, MD5(seq)), 5 * 1024 * 1024) FROM seq_1_to_$1;
END
}

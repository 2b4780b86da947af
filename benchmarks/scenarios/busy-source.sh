# shellcheck shell=bash disable=SC2154
# lineitem from a MariaDB that never stops committing, so that Landfall must read it in one session.
# Each transaction changes a row and changes it back. The table is thus the same after every commit, and can be checked.

ensure_source mariadb lineitem "$rows"
in_mariadb "lineitem_$rows" "DELIMITER //
  BEGIN NOT ATOMIC
    DECLARE picked bigint;
    WHILE IS_FREE_LOCK('end of writes') DO
      SET picked = 1 + FLOOR(RAND() * $rows);
      START TRANSACTION;
      UPDATE lineitem SET l_suppkey = l_suppkey + 1 WHERE id = picked;
      UPDATE lineitem SET l_suppkey = l_suppkey - 1 WHERE id = picked;
      COMMIT;
      DO SLEEP(0.002);
    END WHILE;
  END //" &
writer=$!
compare mariadb lineitem "$rows" landfall-mysql landfall-mariadb pipe
in_mariadb "lineitem_$rows" "DO GET_LOCK('end of writes', 0), SLEEP(2)"
wait "$writer"

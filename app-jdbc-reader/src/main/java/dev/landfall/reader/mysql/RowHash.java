package dev.landfall.reader.mysql;

import static java.util.stream.Collectors.joining;

import dev.landfall.jdbc.mysql.MySqlDialect;
import java.util.stream.Stream;

/** The SQL for a hash of some of a row's columns. */
final class RowHash {
    private RowHash() {}

    /** Each column is hashed by itself, since their collations may not mix. */
    static String of(Stream<String> columns) {
        return columns.distinct()
                .map(name -> "coalesce(crc32(" + MySqlDialect.INSTANCE.quote(name) + "), -1)")
                .collect(joining(", ", "crc32(concat_ws(',', ", "))"));
    }
}

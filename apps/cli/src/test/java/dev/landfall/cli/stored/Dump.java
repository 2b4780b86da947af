package dev.landfall.cli.stored;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.testkit.TestDatabase;
import java.util.Map;

/** A whole database as SQL. */
final class Dump {
    private Dump() {}

    static String ofPostgres(TestDatabase database) throws Exception {
        ProcessBuilder dump = new ProcessBuilder(
                "pg_dump",
                "--inserts",
                "--no-owner",
                "--no-privileges",
                "-h",
                database.host(),
                "-p",
                Integer.toString(database.port()),
                "-U",
                database.user(),
                database.name());
        dump.environment().putAll(Map.of("PGPASSWORD", database.password(), "PGTZ", "UTC"));
        try (LandfallProcess process = new LandfallProcess(dump)) {
            return process.await().exits(0).out().replaceAll("(?m)^(--.*|SET .*|\\\\.*|)\n", "");
        }
    }

    static String ofMariadb(TestDatabase database) {
        StringBuilder dump = new StringBuilder();
        for (String table : database.column("show tables")) {
            dump.append(database.rows("show create table " + table).get(0).get(1))
                    .append(";\n");
            String values = database.rows("show columns from " + table).stream()
                    .map(column -> (column.get(1).matches(".*(blob|binary).*")
                                    ? "coalesce(concat('x''', lower(hex(`%s`)), ''''), 'NULL')"
                                    : "convert(quote(`%s`) using utf8mb4) collate utf8mb4_bin")
                            .formatted(column.get(0)))
                    .collect(joining(", "));
            database.column("select concat_ws(', ', " + values + ") from " + table)
                    .forEach(row -> dump.append("INSERT INTO `%s` VALUES (%s);\n".formatted(table, row)));
        }
        return dump.toString();
    }
}

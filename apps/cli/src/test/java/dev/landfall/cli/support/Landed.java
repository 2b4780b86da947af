package dev.landfall.cli.support;

import static java.util.stream.Collectors.joining;

import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.List;

/** What a warehouse holds, in forms that are short to compare. */
public record Landed(TestDatabase target) {
    public static Landed inNewWarehouse() {
        return new Landed(TestServer.postgres().newDatabase("warehouse"));
    }

    /** Each row's values, parted by bars. */
    public List<String> rows(String sql) {
        return target.rows(sql).stream()
                .map(row -> row.stream().map(String::valueOf).collect(joining("|")))
                .toList();
    }

    /** The types of a table's columns, apart from the control columns. */
    public List<String> types(String table) {
        return rows(
                "select format_type(atttypid, atttypmod) from pg_attribute where attrelid = '" + table
                        + "'::regclass and attnum > 0 and not attisdropped and attname not in ('_synced_at', '_run_id') order by attnum");
    }

    /** Each reject's place and row. */
    public List<String> rejects() {
        return Outcome.of("rejects", "list", "--json", "--target", target.url())
                .exits(0)
                .json()
                .get("rejects")
                .valueStream()
                .map(reject -> reject.get("position").asString() + " " + reject.get("row"))
                .sorted()
                .toList();
    }
}

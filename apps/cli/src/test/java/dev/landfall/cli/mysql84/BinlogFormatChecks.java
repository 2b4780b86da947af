package dev.landfall.cli.mysql84;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.CapturedValues;
import dev.landfall.cli.capture.Mirror;
import dev.landfall.testkit.Churn;
import dev.landfall.testkit.TcpProxy;
import dev.landfall.testkit.TestServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A capture reads every form in which MySQL logs rows, and copies no table again for it. */
class BinlogFormatChecks {
    private static final String TYPES = """
            json | 'null' | '[]' | '{"é😀": {"b\\\\"": [true, "\\\\u001f\\\\n"]}, "": {}}' | '[1.0, 1e15, 1e-16, -0.0, 1.5e300]'
            json | '[18446744073709551615, -9223372036854775808, 65535, -32769]' | json_array(repeat('x', 70000), 4294967295, -2)
            json | json_array(1.50, -0.001, date '2015-01-15', time '-49:00:05.5', timestamp '2015-01-15 23:24:25', x'cafe', b'101')
            geometry | st_geomfromtext('linestring(0 0, 1 1)', 4326)
            point srid 4326 | st_geomfromtext('point(1 2)', 4326)
            char(3) collate utf8mb4_0900_bin | 'a ' | 'a\\t'
            """;

    private static final List<String> LEGS =
            List.of(".a", ".bb", ".é", ".\"x y\"", ".\"q\\\\\".[\"", "[0]", "[1]", "[7]", "[last]", "[last-1]");
    private static final List<String> VALUES = List.of(
            "1",
            "null",
            "2.50",
            "1e20",
            "'é'",
            "'a longer text than any before it'",
            "date '2015-01-15'",
            "json_array(1, json_array(2, 3), 'three')",
            "json_object('a', json_array(4, 5), 'bb', json_object('é', 'six'))");

    private final Random random = new Random(Churn.SEED);

    @Test
    void valuesAreTheSameByLogAsByCopy() {
        CaptureSource source = CaptureSource.of();
        try (Mirror mirror = source.intoPostgres()) {
            CapturedValues.checkMySqlFamily(mirror, source.url(), TYPES);
        }
    }

    @Test
    void partialUpdatesOfJsonAreAppliedToTheRowBefore() {
        // A document must be longer than a change to it, or the server logs all of it.
        String document =
                "json_object('a', %s, 'bb', %s, 'padding', repeat('x', 400))".formatted(VALUES.get(7), VALUES.get(8));
        CaptureSource source = CaptureSource.of(
                "create table t (id int primary key, j json, n int, k json)",
                "create table bag (id int, j json, n int, k json)",
                "insert into t with recursive ids (id) as (select 0 union all select id + 1 from ids where id < 39) select id, %1$s, 0, if(id mod 5 = 0, null, %1$s) from ids"
                        .formatted(document),
                "insert into bag select * from t");
        List<String> updates = new ArrayList<>();
        for (int id = 0; id < 40; id++) {
            for (int i = 0; i < 6; i++) {
                updates.add("update %s set j = %s, n = n + 1, k = %s where id between %s and %s"
                        .formatted(i == 0 ? "bag" : "t", edit(edit("j")), edit("k"), id, id + 1));
            }
        }
        try (Mirror mirror = source.intoPostgres()) {
            mirror.startAs(source.url()).await("select count(*) from @t join @bag using (id)", "40");
            mirror.stop();
            source.database().execute("flush binary logs", "set global binlog_row_value_options = PARTIAL_JSON");
            source.database().execute(updates.subList(0, 120).toArray(String[]::new));
            source.database()
                    .execute("set binlog_transaction_compression = on", String.join(";", updates.subList(120, 240)));
            assertThat(loggedEvents(source)).contains("Update_rows_partial", "Transaction_payload");

            mirror.startAs(source.url()).await("select sum(n) from @t", "395");
            mirror.awaitEqual("t", "bag");
            assertThat(mirror.running().notices()).doesNotContain("copied again");
        } finally {
            source.database().execute("set global binlog_row_value_options = ''");
        }
    }

    private String edit(String document) {
        String path = Stream.generate(() -> any(LEGS))
                .limit(random.nextInt(3))
                .collect(joining("", "'$" + any(LEGS.subList(0, 3)), "'"));
        return random.nextInt(4) == 0
                ? "json_remove(%s, %s)".formatted(document, path)
                : "%s(%s, %s, %s)"
                        .formatted(any(List.of("json_set", "json_set", "json_replace")), document, path, any(VALUES));
    }

    private String any(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> loggedEvents(CaptureSource source) {
        String file = source.database().value("show binary log status");
        return source.database().rows("show binlog events in '" + file + "'").stream()
                .map(event -> String.valueOf(event.get(2)))
                .toList();
    }

    @Test
    void aCompressedTransactionIsReadAsItArrivesAndResumedInside() {
        CaptureSource source = CaptureSource.of("create table bag (n int, noise blob, filler longtext)");
        try (TcpProxy proxy = new TcpProxy(TestServer.mysql());
                Mirror mirror = source.intoPostgres()) {
            String url = new CaptureSource(source.database().through(proxy)).url();
            source.database().execute("set global binlog_transaction_compression = on");
            mirror.startAs(url).await("select count(*) from @bag", "0");
            mirror.stop();
            // These rows take 30 MB, and 1 MB when compressed. A capture commits after 20 MB at the latest.
            source.database().execute("""
                    insert into bag with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < 100)
                    select n, concat(%s), repeat('x', 300000) from numbers""".formatted("random_bytes(1000), ".repeat(10) + "''"));

            proxy.cutEachConnectionAfter(950_000);
            mirror.startAs(url).await("select count(*) between 1 and 99 from @bag", "t");
            mirror.running().stop();
            mirror.startAs(source.url())
                    .await("select count(*), count(distinct n), sum(length(filler)) from @bag", "100|100|30000000");
            assertThat(mirror.running().notices()).doesNotContain("copied again");
        } finally {
            source.database().execute("set global binlog_transaction_compression = off");
        }
    }
}

package dev.landfall.cli.oncall;

import static dev.landfall.cli.support.Exported.counts;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Exported;
import dev.landfall.cli.support.Gate;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ReplayTest {
    @TempDir
    Path folder;

    private static Pair withBadNumbers(String key) {
        Pair pair = Pair.fromPostgres(
                "create table t (id int " + key + ", n text)",
                "insert into t values (1, '1'), (2, 'two'), (3, 'three')");
        pair.sync("--type-map", "n=numeric", "--max-rejects", "2").exits(0);
        return pair;
    }

    @ParameterizedTest
    @ValueSource(strings = {"primary key", ""})
    void aMendedRowLandsOnceHoweverOftenItIsGiven(String key) throws IOException {
        Pair pair = withBadNumbers(key);
        Exported rejects = Exported.of(pair, folder).mend(row -> row.put("n", "7"));

        assertThat(counts(rejects.replayText(rejects.text().repeat(2)).exits(0)))
                .containsExactly(2, 2, 0, 0);
        assertThat(counts(rejects.replay().exits(0))).containsExactly(0, 2, 0, 0);

        assertThat(pair.target().column("select id || '=' || n from ods.s_t order by id"))
                .containsExactly("1=1", "2=7", "3=7");
        assertThat(pair.rejects()).isEmpty();
        assertThat(pair.stagingTables()).isZero();
    }

    @Test
    void aReplayThatIsCutOffBeforeItsCommitLeavesNoTrace() throws Exception {
        Pair pair = withBadNumbers("");
        Exported rejects = Exported.of(pair, folder);
        ((ObjectNode) rejects.lines().get(0).get("row")).put("n", 2);
        try (Gate gate = Gate.atPublishing(pair.target(), "s_t")) {
            FutureTask<Outcome> first = new FutureTask<>(rejects::replay);
            new Thread(first).start();
            gate.awaitChangeBatch();
            assertThat(pair.rejects()).hasSize(2);
            assertThat(pair.sync("--type-map", "n=numeric").exitCode()).isEqualTo(4);
            pair.target()
                    .execute(
                            "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and wait_event = 'advisory'");
            first.get().exits(1);
        }

        assertThat(counts(rejects.replay().exits(3))).containsExactly(1, 0, 0, 1);
        assertThat(pair.target().column("select id from ods.s_t order by 1")).containsExactly("1", "2");
        assertThat(pair.rejects()).hasSize(1);
    }

    @Test
    void aRowThatIsStillBadKeepsItsIdAndGetsItsNewReason() throws IOException {
        Pair pair = withBadNumbers("primary key");
        Exported rejects = Exported.of(pair, folder);
        ObjectNode second =
                ((ObjectNode) rejects.lines().get(0).get("row")).put("n", 2).put("id", 1);

        Outcome outcome = rejects.replay().exits(3);

        assertThat(counts(outcome)).containsExactly(0, 0, 0, 2);
        assertThat(pair.rejects().valueStream().map(reject -> reject.get("id")))
                .containsExactly(
                        rejects.lines().get(0).get("id"), rejects.lines().get(1).get("id"));
        assertThat(pair.rejects().get(0).get("reason").asString()).contains("duplicate key");
        assertThat(outcome.json().get("rejects").get(1).get("line").asInt()).isEqualTo(2);
        second.put("id", 2);
        assertThat(counts(rejects.replay().exits(3))).containsExactly(1, 0, 0, 1);
        assertThat(pair.target().column("select n from ods.s_t order by id")).containsExactly("1", "2");
    }

    @Test
    void linesMayBeLaidOutInAnyWayAndNumbersKeepTheirDigits() throws IOException {
        Pair pair = withBadNumbers("primary key");
        Exported rejects = Exported.of(pair, folder);
        String text = "\uFEFF"
                + rejects.lines().stream().map(JsonNode::toPrettyString).collect(joining("\n\n"));

        rejects.replayText(text.replace("\n", "\r\n")
                        .replace("\"two\"", "12345678901234567890.12345678901234567890")
                        .replace("\"three\"", "{\"hex\": \"312e3530\"}"))
                .exits(0);

        assertThat(pair.target().column("select n from ods.s_t order by id"))
                .containsExactly("1", "12345678901234567890.12345678901234567890", "1.50");
    }

    @Test
    void aWrongLineIsNamedAndNothingIsWritten() throws IOException {
        Pair pair = withBadNumbers("primary key");
        Exported rejects = Exported.of(pair, folder).mend(row -> row.put("n", "7"));
        String good = rejects.lines().get(0).toString();
        String other = rejects.lines().get(1).toString();
        Map<String, String> wrong = Map.of(
                other.substring(0, other.length() - 1) + "\n" + good,
                "is not valid JSON",
                "oops",
                "is not valid JSON",
                "[" + other + "]",
                "is not a JSON object",
                other.replaceFirst("\"id\":\\d+", "\"id\":999"),
                "has the id 999",
                other.replace("ods.s_t", "ods.s_u"),
                "names ods.s_u",
                other.replace("\"n\":", "\"m\":"),
                "has a column m",
                other.replace(",\"n\":\"7\"", ""),
                "lacks the column n",
                other.replace("\"7\"", "{\"hex\":\"7\"}"),
                "has a value for n",
                other.replace("\"row\"", "\"rows\""),
                "needs an \"id\"",
                good.replace("\"7\"", "\"8\""),
                "has the id of line 1");

        for (Map.Entry<String, String> line : wrong.entrySet()) {
            assertThat(rejects.replayText(good + "\n\n" + line.getKey())
                            .exits(2)
                            .err())
                    .contains("Line 3 " + line.getValue());
        }
        assertThat(pair.target().count("ods.s_t")).isOne();
    }

    @Test
    void whoeverRejectedARowItLandsAsASyncWouldHaveWrittenIt() throws IOException {
        Pair pair = Pair.fromMariadb(
                "set sql_mode = ''",
                "create table t (Id int primary key, c_day varchar(20), note varbinary(20), born date, v text, ms bigint, secret date)",
                "insert into t select seq, '31/01/2024', x'e9', '2020-02-03', 'ok', 1700000000123, null from seq_1_to_5",
                "update t set born = '2020-00-03', secret = '2020-00-01' where id = 2",
                "update t set c_day = 'soon' where id = 3",
                "update t set v = char(0) where id = 4");
        String[] options = {
            "--mode",
            "upsert",
            "--map-column",
            "c_*=*",
            "--exclude-column",
            "secret",
            "--type-map",
            "c_day=date",
            "--type-map",
            "note=text",
            "--type-map",
            "ms=timestamptz",
            "--date-format",
            "c_day=dd/MM/yyyy",
            "--charset",
            "note=ISO-8859-1",
            "--max-rejects",
            "4"
        };
        pair.source().execute("delete from t where id = 5");
        pair.sync(options).exits(0);
        pair.target().execute("create unique index on ods.s_t (v) where v = 'taken'", "update ods.s_t set v = 'taken'");
        pair.source()
                .execute(
                        "insert into t select 5, c_day, note, born, 'taken', ms, null from t where id = 1",
                        "delete from t where id = 1");
        pair.sync(options).exits(0);
        pair.target().execute("update ods.s_t set v = 'ok'");

        Outcome outcome = Exported.of(pair, folder)
                .mend(row -> {
                    row.put("born", "2020-02-03").put("v", "ok");
                    if (row.get("c_day").asString().equals("soon")) {
                        row.put("c_day", "31/01/2024");
                    }
                })
                .replay()
                .exits(0);

        assertThat(counts(outcome)).containsExactly(4, 0, 0, 0);
        assertThat(
                        pair.target()
                                .rows(
                                        "select count(*), day, note, born, v, extract(epoch from ms) from ods.s_t group by 2, 3, 4, 5, 6"))
                .containsExactly(List.of("5", "2024-01-31", "é", "2020-02-03", "ok", "1700000000.123000"));
    }

    @Test
    void aLoadThatWasNeverPublishedIsMendedAtTheSource() throws IOException {
        Pair pair = withBadNumbers("primary key");
        pair.sync("--type-map", "n=numeric").exits(3);
        Exported all = Exported.of(pair, folder).mend(row -> row.put("n", "7"));

        Outcome outcome = all.replayText(all.lines().get(2).toString()).exits(3);

        assertThat(outcome.out()).contains("Mend the source, and sync again.");
        assertThat(pair.target().count("ods.s_t")).isOne();
    }

    @Test
    void anExportedFileIsItsOwnersAloneAndHoldsJustTheChosenTables() throws IOException {
        Pair pair = withBadNumbers("primary key");
        pair.source().execute("create table u as table t");
        pair.sync("--type-map", "n=numeric", "--max-rejects", "2").exits(0);
        Path file = Files.writeString(folder.resolve("out.jsonl"), "old");

        assertThat(pair.onTarget("rejects", "export", "--table", "u", "--output", file.toString())
                        .exits(0)
                        .out())
                .startsWith("2 rejects");

        assertThat(Files.readAllLines(file))
                .hasSize(2)
                .allMatch(line -> line.matches(
                        "\\{\"id\":\\d+,\"target\":\"ods.s_u\",\"column\":\"n\",\"reason\":.*,\"row\":\\{.*}}"));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(folder.toFile().list()).containsExactly("out.jsonl");
        pair.onTarget("rejects", "export", "--output", folder.resolve("no/such").toString())
                .exits(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"check (id = 1)", "unique (same)"})
    void everyTypeComesBackUnchangedFromStagingAndFromPublishing(String constraint) throws IOException {
        Pair pair = Pair.fromPostgres("""
                create table t as select 1 id, 0 same, true b, 1.50 n, 0.1::real r, 1e-320::float8 d, 'a'::char(3) c,
                  e'\\\\ "\\n\\U0001F600' x, '{"a":  1}'::json j, '{"a": 1.0}'::jsonb jb, gen_random_uuid() u, b'101' bits,
                  date '0044-03-15 BC' dt, time '24:00' tm, timestamp 'infinity' ts, timestamptz '1890-01-01 00:00:00.000001+05' tz,
                  interval '1 year -3 days 4.5 s' iv, '\\x00ff'::bytea bin, array['a,b', null] arr, null::text nothing
                """, "alter table t add primary key (id)");
        pair.sync("--mode", "upsert").exits(0);
        pair.target().execute("alter table ods.s_t add constraint refusing " + constraint);
        pair.source().execute("update t set id = 2");
        pair.sync("--mode", "upsert", "--max-rejects", "1").exits(0);
        pair.target().execute("alter table ods.s_t drop constraint refusing", "delete from ods.s_t");

        Exported.of(pair, folder).replay().exits(0);

        pair.assertEqual("t", "id, b, n, r, d, c, x, j, jb, u, bits, dt, tm, ts, tz, iv, bin, arr, nothing");
    }

    @Test
    void thousandsOfRandomValuesEachReachTheirOwnRow() throws IOException {
        Pair pair = Pair.fromPostgres("create table t as select generate_series(1, 3000) id, 'bad' n, '' v");
        pair.sync("--type-map", "n=numeric", "--max-rejects", "100%").exits(0);
        Random random = new Random(11);
        Map<Integer, List<String>> expected = new TreeMap<>();
        Exported rejects = Exported.of(pair, folder).mend(row -> {
            BigDecimal number = new BigDecimal(new BigInteger(120, random).setBit(119), random.nextInt(30));
            String text =
                    random.ints(200, 1, 0xD000).mapToObj(Character::toString).collect(joining());
            if (random.nextInt(50) > 0) {
                row.put("n", number).put("v", text);
                expected.put(row.get("id").asInt(), List.of(row.get("id").asString(), number.toPlainString(), text));
            }
        });

        assertThat(counts(rejects.replay().exits(3))).containsExactly(expected.size(), 0, 0, 3000 - expected.size());

        assertThat(pair.target().rows("select id, n, v from ods.s_t order by id"))
                .isEqualTo(List.copyOf(expected.values()));
        assertThat(pair.rejects())
                .hasSize(3000 - expected.size())
                .noneMatch(reject ->
                        expected.containsKey(reject.get("row").get("id").asInt()));
    }
}

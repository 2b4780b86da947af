package dev.landfall.cli.transform;

import static dev.landfall.cli.transform.Runs.counts;
import static dev.landfall.cli.transform.Runs.ledger;
import static dev.landfall.cli.transform.Runs.rows;
import static dev.landfall.cli.transform.Runs.said;
import static dev.landfall.cli.transform.Runs.sync;
import static dev.landfall.cli.transform.Runs.verify;
import static dev.landfall.cli.transform.Runs.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Exported;
import dev.landfall.cli.support.Landed;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.cli.support.Relayed;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.follow.Poller;
import dev.landfall.engine.relay.ChangeSourceJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaskingTest {
    private static final String CLEAR = "s3cr3t";

    @TempDir
    Path folder;

    private static Pair people() {
        return Pair.fromPostgres(
                "create table people (email text primary key, phone text, age text, seen int)",
                "insert into people select 's3cr3t' || g, 's3cr3t-555', case g when 7 then 'old' else '30' end, g from generate_series(1, 40) g");
    }

    @Test
    void noClearValueIsShownOrStoredAndNeitherReplayNorRepairHashesTwice() throws IOException {
        Pair pair = people();
        Path key = Files.writeString(folder.resolve("key"), "pepper");
        List<String> job = List.of(with(
                "hash(email, file:" + key + ")",
                "mask(phone, 0, 3)",
                "--type-map",
                "age=integer",
                "--max-rejects",
                "1",
                "--splits",
                "4"));
        Outcome preview = pair.sync(
                        Stream.concat(job.stream(), Stream.of("--dry-run")).toArray(String[]::new))
                .exits(0);
        Outcome synced = pair.sync(job.toArray(String[]::new)).exits(0);
        assertThat(counts(synced)).containsExactly(40, 39, 1, 0);
        assertThat(said(preview)).contains("*******555", "part 4");
        assertThat(said(preview) + said(synced) + ledger(pair.target())).doesNotContain(CLEAR, "pepper");

        Exported.of(pair, folder).mend(row -> row.put("age", "30")).replay().exits(0);
        pair.source().execute("update people set age = '30'");
        verify(pair).exits(0);
        List<String> whole = rows(pair, "select email, phone from ods.s_people order by seen");

        pair.target()
                .execute(
                        "delete from ods.s_people where seen = 1",
                        "update ods.s_people set phone = 'x' where seen = 2");
        assertThat(said(verify(pair).exits(5)) + said(verify(pair, "--repair").exits(0)))
                .doesNotContain(CLEAR);
        assertThat(rows(pair, "select email, phone from ods.s_people order by seen"))
                .isEqualTo(whole)
                .allMatch(row -> row.matches("\\p{XDigit}{64}\\|\\*{7}555"));

        Files.writeString(key, "salt");
        assertThat(said(verify(pair, "--repair"))).contains("hashed with another key");
        assertThat(said(pair.sync(job.toArray(String[]::new)).exits(2))).contains("hash key");
    }

    @Test
    void theBoundsOfASplitKeyThatIsHashedThroughAnExpressionAreNotShown() {
        Outcome preview = people().sync(with(
                        "hash(email)",
                        "--select",
                        "lower(email) as email",
                        "--split-key",
                        "email",
                        "--splits",
                        "4",
                        "--dry-run"))
                .exits(0);

        assertThat(said(preview)).contains("part 4").doesNotContain(CLEAR);
    }

    @Test
    void aFilesBrokenRecordsAreWithheld() throws IOException {
        Path file = Files.writeString(folder.resolve("people.jsonl"), """
                {"id": 1, "ssn": "s3cr3t"}
                {"id": 2, "ssn": s3cr3t}
                {"id": 3, "ssn": "s3cr3t"}
                """);
        Landed landed = Landed.inNewWarehouse();

        Outcome outcome = sync(file, landed.target().url(), "--settle", "0", "mask(ssn)", "--max-rejects", "1")
                .exits(0);

        assertThat(counts(outcome)).containsExactly(3, 2, 1, 0);
        assertThat(landed.rows("select id, ssn from ods.people order by id")).containsExactly("1|******", "3|******");
        assertThat(said(outcome) + ledger(landed.target())).contains("Withheld").doesNotContain(CLEAR);
    }

    @Test
    void whatWouldLetAValueThroughOrMergeRowsIsRefused() {
        Pair pair = people();
        pair.source().execute("create table other (id int primary key, phone text)");

        assertThat(said(pair.sync(with("mask(phoen)")).exits(2))).contains("Did you mean phone?");
        assertThat(said(pair.sync(with("mask(peeple.phone)")).exits(2))).contains("no table peeple");
        assertThat(said(pair.sync(with("mask(email)", "--table", "people", "--mode", "upsert"))
                        .exits(2)))
                .contains("no key");
        assertThat(said(pair.sync(with("mask(email)", "--table", "people", "--key", "email"))
                        .exits(2)))
                .contains("Hash it instead");
        assertThat(said(pair.sync(with("hash(seen)", "--table", "people", "--cursor", "seen"))
                        .exits(2)))
                .contains("seen is the --cursor");
        assertThat(pair.target().count("pg_tables where schemaname = 'ods'")).isZero();

        pair.sync(with("mask(phone)")).exits(0);
        pair.source().execute("alter table people rename phone to tel");
        assertThat(said(pair.sync(with("mask(phone)")).exits(2))).contains("may be the same one renamed");
    }

    @Test
    void aPolledTableIsMaskedAndFilteredBeforeItLeavesItsSource() {
        Pair pair = people();
        Options options = Relayed.options(
                pair.target().url(),
                "source=" + pair.source().url(),
                "name=s",
                "cursor=seen",
                "interval=50ms",
                "transform=hash(email)",
                "transform=mask(phone)",
                "transform=filter(age == '30')");
        Options sink = Relayed.options(pair.target().url());

        try (Relayed relay = new Relayed(sink, new ChangeSourceJob("poll", new Poller(options)))) {
            relay.await(
                    "the rows have landed",
                    () -> pair.target().count("pg_tables where tablename = 's_people'") == 1
                            && pair.target().count("ods.s_people") == 39);
            pair.source().execute("update people set age = '31', seen = 50 where seen = 1");
            relay.await("the row has left", () -> pair.target().count("ods.s_people") == 38);
            assertThat(relay.stop().total().filtered()).isEqualTo(2);
        }
        assertThat(rows(pair, "select * from ods.s_people") + ledger(pair.target()))
                .contains("**********")
                .doesNotContain(CLEAR);
        assertThat(rows(pair, "select min(seen) from ods.s_people")).containsExactly("2");
    }
}

package dev.landfall.cli.verify;

import static dev.landfall.cli.verify.Checks.examples;
import static dev.landfall.cli.verify.Checks.verify;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Exported;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job's SQL means the same to a check, a repair and a replay as it did to the job. */
class LocalZoneTest {
    private static final String DAY = "at >= '2026-01-02' and at < '2026-01-03'";

    /** In Shanghai that day has the first two rows, and in UTC the last two. */
    private final Pair pair = Pair.fromPostgres(
            "create table t (id int primary key, at timestamptz, n text)",
            "insert into t values (1, '2026-01-01 20:00Z', '1'), (2, '2026-01-02 08:00Z', '2'), (3, '2026-01-02 20:00Z', '3')");

    private void sync(String... options) {
        pair.sync(Stream.concat(Stream.of("--local-zone", "Asia/Shanghai"), Stream.of(options))
                        .toArray(String[]::new))
                .exits(0);
    }

    @Test
    void aRepairSelectsRowsAndFillsDefaultsInTheJobsZone() {
        pair.target()
                .execute(
                        "create table mine (id int primary key, at timestamptz, n text, zone text default current_setting('timezone'))");
        sync("--where", DAY, "--target-table", "public.mine", "--mode", "replace");
        pair.target().execute("delete from mine where id = 2");

        verify(pair, "--repair").exits(0);

        assertThat(pair.target().column("select id || ' ' || zone from mine order by id"))
                .containsExactly("1 Asia/Shanghai", "2 Asia/Shanghai");
    }

    @Test
    void aSliceIsComparedInTheJobsZone() {
        sync("--replace-where", DAY);
        pair.target().execute("update ods.s_t set n = 'other' where id = 1");

        assertThat(examples(verify(pair).exits(5))).containsExactly("different id=1 [n]");
    }

    @Test
    void aReplayedRowIsHeldToItsSliceInTheJobsZone(@TempDir Path folder) throws IOException {
        pair.source().execute("update t set n = 'bad' where id = 1");
        sync("--replace-where", DAY, "--type-map", "n=int", "--max-rejects", "1");

        Exported.of(pair, folder).mend(row -> row.put("n", "1")).replay().exits(0);

        assertThat(pair.target().column("select n from ods.s_t order by id")).containsExactly("1", "2");
    }

    @Test
    void aShrinkingSliceIsCountedInTheJobsZone() {
        pair.source().execute("delete from t where id = 3");
        sync("--replace-where", DAY);
        pair.source().execute("delete from t where id = 1");

        pair.sync("--local-zone", "Asia/Shanghai", "--replace-where", DAY, "--max-shrink", "0")
                .exits(1);
    }

    @Test
    void aSliceOfAMariadbTableIsReplacedInItsServersZone() {
        Pair into = new Pair(pair.source(), TestServer.mariadb().newDatabase("warehouse"));
        String[] options = {"--local-zone", "Asia/Shanghai", "--type-map", "at=timestamp(6)", "--replace-where", DAY};
        into.target().execute("set global time_zone = '+08:00'");
        try {
            into.sync(options).exits(0);
            into.target().execute("insert into s_t (id, at) values (3, '2026-01-02 20:00')");
            into.source().execute("delete from t where id = 1");
            into.sync(options).exits(0);
        } finally {
            into.target().execute("set global time_zone = default");
        }

        assertThat(into.target().column("select id from s_t order by id")).containsExactly("2", "3");
    }
}

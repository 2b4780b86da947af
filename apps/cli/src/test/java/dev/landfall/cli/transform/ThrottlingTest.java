package dev.landfall.cli.transform;

import static dev.landfall.cli.transform.Runs.said;
import static dev.landfall.cli.transform.Runs.sync;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Landed;
import dev.landfall.cli.support.Pair;
import dev.landfall.cli.support.Relayed;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.follow.Poller;
import dev.landfall.engine.relay.ChangeSourceJob;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ThrottlingTest {
    private static final Pair PAIR = Pair.fromMariadb(
            "create table a (id int primary key, v text)",
            "insert into a select seq, repeat('x', 10240) from seq_1_to_20",
            "create table b as select * from a");

    private static Duration timed(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return Duration.ofNanos(System.nanoTime() - start);
    }

    @Test
    void allTablesAndChannelsShareOneCeiling() {
        PAIR.sync().exits(0);

        assertThat(timed(() -> PAIR.sync("--max-rows-per-second", "20", "--channels", "4", "--splits", "2")
                        .exits(0)))
                .isGreaterThan(Duration.ofSeconds(2));
        PAIR.assertEqual("a", "id, v");
        PAIR.assertEqual("b", "id, v");
    }

    @Test
    void anExportIsHeldToItsBytes(@TempDir Path folder) {
        assertThat(timed(() -> sync(PAIR.source().url(), folder + "/", "--max-rate", "256KB")
                        .exits(0)))
                .isGreaterThan(Duration.ofMillis(1560));
    }

    @Test
    void aFeedIsHeldBackToo() {
        Landed landed = Landed.inNewWarehouse();
        Options options = Relayed.options(landed.target().url(), "max-rows-per-second=10");
        Options source = Relayed.options("unused", "source=" + PAIR.source().url(), "name=s", "table=a", "cursor=id");

        assertThat(timed(() -> {
                    try (Relayed relay = new Relayed(options, new ChangeSourceJob("poll", new Poller(source)))) {
                        relay.await(
                                "the rows have landed",
                                () -> landed.target().count("pg_tables where tablename = 's_a'") == 1
                                        && landed.target().count("ods.s_a") == 20);
                    }
                }))
                .isGreaterThan(Duration.ofSeconds(2));
    }

    @Test
    void aPollLooksForChangesNoFasterThanItSendsThem() {
        Pair pair = Pair.fromPostgres("create table t as select g as v from generate_series(1, 10) g");
        Options options = Relayed.options(pair.target().url(), "max-rows-per-second=20");
        Options source = Relayed.options("unused", "source=" + pair.source().url(), "name=s", "interval=10ms");

        try (Relayed relay = new Relayed(options, new ChangeSourceJob("poll", new Poller(source)))) {
            relay.await("the table has landed", () -> pair.target().count("pg_tables where tablename = 's_t'") == 1);

            assertThat(timed(() -> {
                        pair.source().execute("update t set v = 0");
                        relay.await("the change has landed", () -> pair.target().count("ods.s_t where v = 0") == 10);
                    }))
                    .isGreaterThan(Duration.ofSeconds(1));
        }
    }

    @Test
    void aTimeOutEndsALongWait() {
        Landed landed = Landed.inNewWarehouse();

        assertThat(said(sync(PAIR.source().url(), landed.target().url(), "--max-rate", "1", "--timeout", "1s")
                        .exits(1)))
                .contains("took longer than");
    }
}

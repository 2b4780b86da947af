package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Transfers;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** That a table which is read from MySQL or MariaDB under concurrent writes is a state that the source really had. */
public abstract class OneSnapshotChecks {
    private static final int ACCOUNTS = 3000;
    private static final String TOTALS = ACCOUNTS + " " + ACCOUNTS + " " + 100 * ACCOUNTS;

    private final TestDatabase target = TestServer.postgres().newDatabase("warehouse");

    protected abstract TestServer server();

    /** Makes a login that may only select, and returns its URL. */
    private static String reader(TestDatabase source) {
        source.execute(
                "create user %s identified by 'only-reads'".formatted(source.name()),
                "grant select on %1$s.* to %1$s".formatted(source.name()));
        return source.url("mysql", source.name(), "only-reads");
    }

    private Outcome sync(String source, String options) {
        return Outcome.of(Stream.concat(
                                Stream.of(
                                        "sync",
                                        source,
                                        target.url(),
                                        "--target-table",
                                        "public.copy",
                                        "--channels",
                                        "3"),
                                Stream.of(options.split(" ", -1)))
                        .toArray(String[]::new))
                .exits(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | 0  | InnoDB | --table accounts --splits 8
            2 | 40 | InnoDB | --table accounts --splits 8
            3 | 0  | InnoDB | --table accounts --splits 8 --split-key balance
            4 | 0  | MyISAM | --table accounts --splits 8
            5 | 0  | InnoDB | --table seen --splits 8 --split-key id
            """)
    void transfersAndKeyChangesNeverShowInPart(long seed, int pauseMillis, String engine, String options) {
        TestDatabase source = server().newDatabase("bank");
        Transfers.createAccounts(source, ACCOUNTS, "engine = " + engine);
        source.execute("create view seen as select * from accounts");
        String url = reader(source);

        try (Transfers transfers = new Transfers(source, seed, pauseMillis)) {
            for (int run = 0; run < 2; run++) {
                long before = transfers.commits();
                Await.until("the source is being written", () -> transfers.commits() > before);

                // The ceiling keeps the splits far enough apart for transactions to commit between them.
                sync(url, options + " --max-rows-per-second 8000");

                assertThat(target.value(Transfers.TOTALS + "copy")).isEqualTo(TOTALS);
            }
        }
    }

    @Test
    void aQuietSourceIsReadInRangesOfItsKey() {
        TestDatabase source = server().newDatabase("bank");
        Transfers.createAccounts(source, ACCOUNTS, "");
        String url = reader(source);

        // The server may still be cleaning up after earlier writes, and is not quiet until then.
        Await.until(
                "the plan has ranges",
                () -> sync(url, "--table accounts --splits 4 --dry-run").out().contains("<= id <"));

        sync(url, "--table accounts --splits 4");
        assertThat(target.value(Transfers.TOTALS + "copy")).isEqualTo(TOTALS);
    }
}

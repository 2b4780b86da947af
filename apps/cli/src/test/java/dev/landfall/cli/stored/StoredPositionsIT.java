package dev.landfall.cli.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Relayed;
import dev.landfall.connector.connection.Home;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.relay.ChangeSourceJob;
import dev.landfall.testkit.StoredData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each kind of source goes on from the position that it left in a ledger of format 1. */
class StoredPositionsIT {
    private static final String FIXTURE = "ledger-positions.sql";

    private static Sources sources;

    @BeforeAll
    static void restore(@TempDir Path made, @TempDir Path folder) throws Exception {
        if (StoredData.MAKE) {
            try (Sources first = new Sources(made)) {
                StoredData.write(FIXTURE, first.liveAndDump());
            }
        }
        sources = new Sources(folder);
        sources.restore(StoredData.read(FIXTURE));
    }

    @AfterAll
    static void stop() {
        sources.close();
    }

    private static String stored(String checkpoint, String field) {
        return sources.target.value(
                "select convert_from(content, 'UTF8')::json ->> '%s' from _landfall.checkpoints where name = '%s'"
                        .formatted(field, checkpoint));
    }

    @Test
    void aFoldersFilesAreSkippedAndItsDatesKeepTheirOrder() throws IOException {
        sources.append("sales_2.csv", "id;day\n2;02/03/2026\n");

        assertThat(sources.syncFiles()).isOne();
        assertThat(sources.target.column("select day from ods.sales order by id"))
                .containsExactly("2026-01-31", "2026-03-02");
    }

    @Test
    void aLogIsReadFromItsOffset() throws IOException {
        sources.append("clicks.jsonl", "{\"id\":2}\n");

        assertThat(sources.syncLog()).isOne();
        assertThat(sources.target.column("select id from ods.clicks order by id"))
                .containsExactly("1", "2");
    }

    @Test
    void anApiIsAskedForWhatCameAfterItsMark() {
        sources.syncApi();

        assertThat(sources.api.parameters("since")).containsOnly("2026-01-01T00:00:09Z");
    }

    /** See {@link Sources#change}. */
    private static void assertOnlyTheNewRowCame(String table, String name) {
        assertThat(sources.target.column("select id from ods.%1$s where %2$s = (select %2$s from ods.%1$s where id = 4)"
                        .formatted(table, name)))
                .containsExactlyInAnyOrder("1", "4");
    }

    @Test
    void aMergedTableKeepsItsPartsCursor() {
        sources.change("part_1");

        sources.syncMerged();

        assertOnlyTheNewRowCame("parts", "name");
    }

    @Test
    void aJobThatFiltersRenamesAndHashesKeepsItsTableItsCursorAndItsHashes() {
        sources.change("shaped");

        sources.syncShaped();

        assertOnlyTheNewRowCame("shaped", "who");
    }

    @Test
    void aPolledTableKeepsItsCursor() {
        sources.change("visits");

        sources.land(sources.pollTable(), "visits", 4);

        assertOnlyTheNewRowCame("visits", "name");
    }

    @Test
    void aPolledFolderSendsOnlyItsNewFiles() throws IOException {
        sources.append("polled_2.csv", "id\n2\n");

        assertThat(sources.land(sources.pollFiles(), "polled", 2)).isOne();
    }

    @Test
    void aSubscriberAsksForItsSession() {
        String client = stored("mqtt", "clientId");

        try (Relayed subscriber = sources.subscribe()) {
            assertThat(subscriber.notices())
                    .as("this broker is a new one")
                    .contains("no longer has the session of " + client);
        }
    }

    @Test
    void aListenerLandsTheSpooledMessagesAfterItsLastBatch() throws IOException {
        List<String> segment = StoredData.read("home/spool/segment.txt").lines().toList();
        Path spool = Files.createDirectories(Home.path().resolve("spool/syslog+udp-127.0.0.1-" + sources.syslogPort));
        for (String name : List.of(stored("syslog", "batch"), segment.get(0).replaceFirst("0-", "9-"))) {
            Files.write(spool.resolve(name), HexFormat.of().parseHex(segment.get(1)));
        }

        sources.land(sources.listen(), "logs", 2);

        assertThat(sources.target.column("select message from ods.logs")).containsExactlyInAnyOrder("first", "größer");
    }

    /** The ledger finds a change source's checkpoints by this name. */
    @ParameterizedTest
    @CsvSource({
        "kafka://b1:9092, topic=orders, kafka --topic orders",
        "amqp://b1/sales, topic=orders, amqp/sales --topic orders",
        "postgresql://db1/shop, follow=true, capture of shop",
        "mysql://db1/shop, follow=true, capture of shop"
    })
    void aFeedKeepsItsName(String source, String option, String name) {
        Options options =
                Relayed.options(sources.target.url(), option).with(EndpointOptions.SOURCE.url(), List.of(source));

        assertThat(ChangeSourceJob.of(options).orElseThrow().name()).isEqualTo(name);
    }
}

package dev.landfall.cli.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.cli.support.Relayed;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.follow.Poller;
import dev.landfall.messages.ChangeBatchFormat;
import dev.landfall.messages.MessageRows;
import dev.landfall.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inferred columns in a stream, whose source sees only its own checkpoint and never the table. */
class InferredStreamTest {
    /** Starts a source from its checkpoint, sends one batch in the format of Kafka's messages, and gives the next checkpoint. */
    private static String send(Sink sink, @Nullable String checkpoint, String... messages) {
        MessageRows source = new MessageRows(
                Relayed.options("unused"),
                new SourceName("mqtt", new TablePath("", "items")),
                "mqtt",
                List.of(),
                checkpoint);
        for (String message : messages) {
            source.add(message.replace('\'', '"').getBytes(UTF_8), List.of());
        }
        source.drain(changeBatch -> sink.send(ChangeBatchFormat.read(ChangeBatchFormat.write(changeBatch))));
        sink.awaitNoneParked();
        return source.state();
    }

    /** Starts a source of files from its checkpoints, and lets it poll once. */
    private static void poll(Sink sink, Path folder, Map<String, String> checkpoints) {
        ChangeSource source = new Poller(Relayed.options("unused", "source=" + folder + "/items_*.csv", "settle=0"));
        Collector topic = new Collector() {
            @Override
            public Optional<String> checkpoint(String name) {
                return Optional.ofNullable(checkpoints.get(name));
            }

            @Override
            public void send(ChangeBatch changeBatch) {
                sink.send(ChangeBatchFormat.read(ChangeBatchFormat.write(changeBatch)));
            }

            @Override
            public void commit(String name, String checkpoint) {
                checkpoints.put(name, checkpoint);
            }

            @Override
            public void abort() {}
        };
        ChangeSource.Listener once = new ChangeSource.Listener() {
            @Override
            public void notice(String text) {}

            @Override
            public void caughtUp(Instant asOf) {
                Thread.currentThread().interrupt();
            }

            @Override
            public void problem(@Nullable String why) {
                assertThat(why).isNull();
            }
        };
        assertThatThrownBy(() -> source.run(topic, once)).isInstanceOf(InterruptedException.class);
        sink.awaitNoneParked();
    }

    private static List<String> rejects(Sink sink) {
        return sink.command("rejects", "export").exits(0).out().lines().toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void aColumnKeepsItsTypeWhetherOrNotTheSourceRemembersIt(String product) {
        TestDatabase target = Sink.newTarget(product);
        try (Sink sink = new Sink(target)) {
            String checkpoint = send(sink, null, "{'id':1,'note':9}", "{'id':2,'note':100}");
            send(sink, checkpoint, "{'id':3,'note':'n/a'}", "{'id':4,'note':20}");
            send(sink, null, "{'id':5,'note':'007'}", "{'id':6,'note':30}");
            send(sink, null, "{'id':7,'note':true}");

            assertThat(sink.landed()).containsExactly("1 9", "2 100", "4 20", "6 30");
            assertThat(target.value("select max(note) from items")).isEqualTo("100");
            assertThat(rejects(sink))
                    .hasSize(3)
                    .allSatisfy(reject -> assertThat(reject).contains("--null-text", "--type-map"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void theSinksTypeMapLandsWhatTheSourceTookForOdd(String product) {
        TestDatabase target = Sink.newTarget(product);
        String checkpoint;
        try (Sink sink = new Sink(target)) {
            checkpoint = send(sink, null, "{'id':1,'note':9}");
        }
        try (Sink sink = new Sink(target, "type-map", "note=text")) {
            send(sink, checkpoint, "{'id':2,'note':'n/a'}", "{'id':3,'note':20}", "{'id':'007','note':'x'}");

            assertThat(sink.landed()).containsExactly("1 9", "2 n/a", "3 20");
            assertThat(rejects(sink)).singleElement().asString().contains("007");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void aFilesEmptyColumnTakesTheTypeOfItsFirstValuesAndKeepsIt(String product, @TempDir Path folder)
            throws IOException {
        TestDatabase target = Sink.newTarget(product);
        Map<String, String> checkpoints = new HashMap<>();
        try (Sink sink = new Sink(target)) {
            for (String rows : List.of("1;", "2;9,50\n3;100,00", "4;-\n5;2,50")) {
                Files.writeString(folder.resolve("items_" + rows.charAt(0) + ".csv"), "id;note\n" + rows + "\n");
                poll(sink, folder, checkpoints);
            }

            assertThat(target.rows("select round(min(note), 2), round(max(note), 2) from items"))
                    .containsExactly(List.of("2.50", "100.00"));
            assertThat(rejects(sink)).singleElement().asString().contains("--null-text");
        }
    }

    @Test
    void anOddRowNeverOverwritesALaterRowOfItsKey() {
        try (Sink sink = new Sink(Sink.newTarget("postgres"), "type-map", "note=text", "key", "id")) {
            String checkpoint = send(sink, null, "{'id':1,'note':9}");
            send(sink, checkpoint, "{'id':1,'note':'early'}", "{'id':1,'note':20}", "{'id':2,'note':'n/a'}");

            assertThat(sink.landed()).containsExactly("1 20", "2 n/a");
        }
    }
}

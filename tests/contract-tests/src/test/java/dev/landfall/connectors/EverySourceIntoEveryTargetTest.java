package dev.landfall.connectors;

import static dev.landfall.contract.memory.SampleTable.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.landfall.connector.Connector;
import dev.landfall.connector.Connectors;
import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.TargetCapabilities.WriteMode;
import dev.landfall.connector.target.TargetConnector;
import dev.landfall.contract.ChangeSourceContract;
import dev.landfall.contract.engine.Outcome;
import dev.landfall.contract.engine.RunningSync;
import dev.landfall.contract.engine.Sync;
import dev.landfall.contract.engine.TargetWatcher;
import dev.landfall.contract.memory.SampleTable;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;

/**
 * Runs each installed source into each installed target. The two connectors' capabilities predict whether the rows land or
 * the sync is refused. A connector fails here until it has a fixture for one of its schemes.
 */
class EverySourceIntoEveryTargetTest {
    private static final List<Map<String, String>> ROWS = range(1, 3, "a");
    private static final ApiSourceTest API = new ApiSourceTest();

    private static final Map<String, Seeder> SOURCES = Map.of(
            "postgresql", new PostgresSourceTest()::seeded,
            "mariadb", new MariaDbSourceTest()::seeded,
            "jdbc", new DriverSourceTest()::seeded,
            "file", new FileSourceTest()::seeded,
            "http", API::seeded,
            "text", EverySourceIntoEveryTargetTest::text,
            "generate", EverySourceIntoEveryTargetTest::generated);

    private static final Map<String, ChangeSourceContract> CHANGE_SOURCES = Map.of(
            "postgresql", new PostgresCaptureTest(),
            "mariadb", new MariaDbCaptureTest(),
            "kafka", new KafkaSourceTest(),
            "amqp", new AmqpSourceTest(),
            "mqtt", new MqttSourceTest(),
            "syslog+tcp", new SyslogSourceTest());

    private static Map<String, Sync> targets;

    /** Puts a table into a source, and returns the command that copies it into a target. */
    private interface Seeder {
        Sync seeded(SampleTable table, Sync target) throws Exception;
    }

    @BeforeAll
    static void createTargets() throws IOException {
        targets = Map.of(
                "postgresql", Sync.into(TestServer.postgres().newDatabase("ods").url()),
                "mariadb", Sync.into(TestServer.mariadb().newDatabase("ods").url()),
                "file", Sync.into(Servers.newFolder() + "/").with("roll-interval", "100ms"),
                "discard", Sync.into("discard://"));
    }

    @AfterAll
    static void stopApi() {
        API.close();
    }

    private static Sync text(SampleTable table, Sync target) throws IOException {
        Path file = Files.write(
                Servers.newFolder().resolve("rows.txt"),
                table.rows().stream()
                        .map(row -> row.get("id") + "," + row.get("name"))
                        .toList());
        return named(table, target.from("text://").with("path", file.toString()).with("field", "long #1", "string #2"));
    }

    /** It makes only constant or random values, so it gives one row. */
    private static Sync generated(SampleTable table, Sync target) {
        return named(table, target.from("generate://").with("rows", "1").with("field", "long =1", "string =a"));
    }

    private static Sync named(SampleTable table, Sync fields) {
        Sync keyed = fields.options().has(SyncOptions.KEY) ? fields.with("key", "column_1") : fields;
        return keyed.with("target-table", table.name()).with("map-column", "column_1=id", "column_2=name");
    }

    /** A node for each scheme of each connector that has a fixture. */
    private static <C extends Connector> Stream<DynamicNode> each(
            Class<C> type, Map<String, ?> fixtures, BiFunction<C, String, DynamicNode> node) {
        return Connectors.all(type).stream().flatMap(connector -> {
            List<String> schemes =
                    connector.schemes().stream().filter(fixtures::containsKey).toList();
            assertThat(schemes)
                    .as("a fixture for one of %s", connector.schemes())
                    .isNotEmpty();
            return schemes.stream().map(scheme -> node.apply(connector, scheme));
        });
    }

    private static DynamicNode intoEachTarget(String source, Function<Sync, Executable> test) {
        return dynamicContainer(
                source,
                each(
                        TargetConnector.class,
                        targets,
                        (target, scheme) -> dynamicTest(source + " into " + scheme, test.apply(targets.get(scheme)))));
    }

    @TestFactory
    Stream<DynamicNode> sourcesWhoseReadsEnd() {
        return each(
                SourceConnector.class,
                SOURCES,
                (source, scheme) -> intoEachTarget(scheme, target -> () -> {
                    List<Map<String, String>> rows = scheme.equals("generate") ? ROWS.subList(0, 1) : ROWS;
                    boolean ownPosition = source.capabilities().has(Feature.OWN_POSITION);
                    Seeder seeder = SOURCES.get(scheme);
                    Sync appending = seeder.seeded(SampleTable.empty().with(rows), target)
                            .with("mode", "append");
                    assertLandsOrIsRefused(appending, WriteMode.APPEND, rows);
                    Sync upserting = seeder.seeded(
                            SampleTable.empty().with(rows), target.with(Map.of("mode", "upsert", "key", "id")));
                    assertLandsOrIsRefused(upserting, ownPosition ? WriteMode.CHANGES : WriteMode.UPSERT, rows);
                }));
    }

    private static boolean can(Sync sync, WriteMode mode) {
        return sync.capabilities().writeModes().contains(mode);
    }

    private static boolean readsBack(Sync sync) {
        return sync.capabilities().has(TargetCapabilities.Feature.READS_BACK)
                || sync.capabilities().has(TargetCapabilities.Feature.SQL);
    }

    private static void assertLandsOrIsRefused(Sync sync, WriteMode needed, List<Map<String, String>> rows) {
        Outcome outcome = sync.run();
        if (!can(sync, needed)) {
            assertThat(outcome.wasRefused().errors()).containsAnyOf("cannot", "--mode");
            return;
        }
        assertThat(outcome.succeeded().counts().written()).isEqualTo(rows.size());
        if (readsBack(sync)) {
            assertThat(landed(sync, outcome.target())).containsExactlyInAnyOrderElementsOf(rows);
        }
    }

    private static List<Map<String, String>> landed(Sync sync, TargetWatcher target) {
        return ChangeSourceContract.withoutProbes(sync.readBack(
                target.commits().get(target.commits().size() - 1).spec().written()));
    }

    @TestFactory
    Stream<DynamicNode> sourcesWithoutEnd() {
        return each(
                ChangeSourceConnector.class,
                CHANGE_SOURCES,
                (source, scheme) -> intoEachTarget(scheme, target -> () -> {
                    // A target that cannot apply captured changes gets each of them as a row.
                    boolean applied =
                            source.capabilities().has(Feature.CHANGE_CAPTURE) && can(target, WriteMode.CHANGES);
                    WriteMode needed = applied ? WriteMode.CHANGES : WriteMode.APPEND;
                    assertFollowsOrIsRefused(CHANGE_SOURCES.get(scheme), target, needed);
                }));
    }

    private static void assertFollowsOrIsRefused(ChangeSourceContract source, Sync target, WriteMode needed)
            throws Exception {
        SampleTable table = SampleTable.empty();
        Sync sync = source.created(table, target.with("target-table", table.name()));
        try (RunningSync running = sync.start(null)) {
            if (!can(sync, needed)) {
                running.await("it is refused", running::hasEnded);
                running.stop().wasRefused();
                return;
            }
            source.sendOnceListening(
                    running, table.with(ROWS), () -> running.lastCommitted().isPresent());
            if (readsBack(sync)) {
                running.await(
                        "the rows have landed",
                        () -> landed(sync, running.target()).size() >= ROWS.size());
                running.stop().succeeded();
                assertThat(landed(sync, running.target())).containsExactlyInAnyOrderElementsOf(ROWS);
            } else {
                running.await("the rows have been written", () -> written(running.target()) > ROWS.size());
                running.stop().succeeded();
            }
        }
    }

    private static long written(TargetWatcher target) {
        return target.commits().stream()
                .mapToLong(made -> made.commit().counts().written())
                .sum();
    }
}

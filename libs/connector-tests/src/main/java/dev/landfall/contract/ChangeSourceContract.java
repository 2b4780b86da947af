package dev.landfall.contract;

import static dev.landfall.contract.memory.SampleTable.plain;
import static dev.landfall.contract.memory.SampleTable.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.landfall.connector.Connectors;
import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.contract.engine.Crash;
import dev.landfall.contract.engine.RunningSync;
import dev.landfall.contract.engine.Sync;
import dev.landfall.contract.memory.MemoryTarget;
import dev.landfall.contract.memory.SampleTable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What every source without end must do. Extend this class and implement {@link #url}, {@link #options} and {@link #send}.
 *
 * <p>The environment variable {@code LANDFALL_URL_} followed by the subclass's simple name takes the place of {@link #url}.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ChangeSourceContract {
    /** The name in the rows that are sent only to learn whether a sync is listening yet. */
    public static final String PROBE = "probe";

    /** What the source's protocol promises. */
    protected enum Delivery {
        /** No row is lost or doubled, even by a crash. */
        EXACTLY_ONCE,
        /** A crash can double a row. */
        AT_LEAST_ONCE,
        /** Nothing can be sent while the sync is down, and a crash can lose a row. */
        AT_MOST_ONCE
    }

    private final AtomicInteger probes = new AtomicInteger(1000);
    private @Nullable String url;

    /** The URL of a system in which the tests may create topics or tables. It is asked for once. */
    protected abstract String url() throws Exception;

    /** The options of a sync that reads what is sent for this table, by their names without dashes. They include {@code source}. */
    protected abstract Map<String, String> options(String source, String table);

    /** Sends each row as a message with the fields {@code id} and {@code name}, or inserts it into a captured table. */
    protected abstract void send(String source, SampleTable table) throws Exception;

    /** Creates the table's topic or queue, or the captured table itself, before a sync starts. */
    protected void create(String source, SampleTable table) throws Exception {}

    /** Sets one row's name and deletes another row. A source that declares {@code CHANGE_CAPTURE} overrides this. */
    protected void change(String source, String table, int renamed, String name, int deleted) throws Exception {
        throw new AssertionError("The source declares CHANGE_CAPTURE, so its test must override this method.");
    }

    protected Delivery delivery() {
        return Delivery.EXACTLY_ONCE;
    }

    private synchronized String source() throws Exception {
        if (url == null) {
            url = ServerUrl.of(getClass(), this::url);
        }
        return url;
    }

    /** Creates a table, and returns the command that follows it into a target. */
    public final Sync created(SampleTable table, Sync target) throws Exception {
        create(source(), table);
        return target.with(options(source(), table.name()));
    }

    /** Sends probes until the sync has received one, and then the table's rows. A broker may drop what comes before a subscription. */
    public final void sendOnceListening(RunningSync sync, SampleTable table, BooleanSupplier received)
            throws Exception {
        AtomicInteger looks = new AtomicInteger();
        sync.await("a first row arrives", () -> {
            if (looks.getAndIncrement() % 25 == 0) {
                int id = probes.incrementAndGet();
                unchecked(() -> {
                    send(source(), table.with(range(id, id, PROBE)));
                    return id;
                });
            }
            return received.getAsBoolean();
        });
        send(source(), table);
    }

    private static void unchecked(Callable<?> work) {
        try {
            work.call();
        } catch (Exception e) {
            throw new AssertionError("A row cannot be sent.", e);
        }
    }

    /** The ids and names of some rows, without the probes. */
    public static List<Map<String, String>> withoutProbes(List<Map<String, String>> rows) {
        return plain(rows).stream()
                .filter(row -> !PROBE.equals(row.get(SampleTable.NAME)))
                .toList();
    }

    /** One test's table. Its first rows, with the ids 1 to 3, have landed. */
    private final class Followed {
        final SampleTable table = SampleTable.empty();
        final Sync command = created(table, Sync.into(MemoryTarget.URL));
        final RunningSync first = command.start(null);

        Followed() throws Exception {
            try {
                sendOnceListening(
                        first,
                        table.with(range(1, 3, "a")),
                        () -> first.lastCommitted().isPresent());
                awaitRows(first, 3);
            } catch (Exception | AssertionError e) {
                first.close();
                throw e;
            }
        }

        List<Map<String, String>> rows() {
            return withoutProbes(
                    command.readBack(first.lastCommitted().orElseThrow().written()));
        }

        void sendRows(int from, int to) throws Exception {
            send(source(), table.with(range(from, to, "a")));
        }

        void awaitRows(RunningSync sync, int last) {
            sync.await("the rows up to " + last + " have landed", () -> rows().containsAll(range(1, last, "a")));
        }
    }

    @Test
    void eachRowLandsOnceThroughAStopAndARestart() throws Exception {
        Followed followed = new Followed();
        followed.first.stop().succeeded();

        if (delivery() != Delivery.AT_MOST_ONCE) {
            followed.sendRows(4, 6);
        }
        try (RunningSync again = followed.command.start(null)) {
            if (delivery() == Delivery.AT_MOST_ONCE) {
                sendOnceListening(
                        again,
                        followed.table.with(range(4, 6, "a")),
                        () -> again.lastCommitted().isPresent());
            }
            followed.awaitRows(again, 6);
            again.stop().succeeded();
        }

        assertThat(followed.rows()).containsExactlyInAnyOrderElementsOf(range(1, 6, "a"));
    }

    /** A source that acknowledges too early loses rows at the first step. One that ignores its checkpoint doubles them at the second. */
    @ParameterizedTest
    @EnumSource(names = {"STAGING", "AFTER_COMMIT"})
    void aCrashLosesNoRow(Crash.Step step) throws Exception {
        assumeTrue(delivery() != Delivery.AT_MOST_ONCE, "The protocol cannot send a message again.");
        Followed followed = new Followed();
        followed.first.stop().succeeded();
        followed.sendRows(4, 6);
        try (RunningSync crashing = followed.command.start(new Crash(step, 1))) {
            crashing.await("it crashes", () -> crashing.target().hasCrashed());
        }

        try (RunningSync again = followed.command.start(null)) {
            followed.sendRows(7, 7);
            followed.awaitRows(again, 7);
        }

        List<Map<String, String>> rows = followed.rows();
        assertThat(delivery() == Delivery.EXACTLY_ONCE ? rows : List.copyOf(Set.copyOf(rows)))
                .containsExactlyInAnyOrderElementsOf(range(1, 7, "a"));
    }

    @Test
    void aCaptureDeliversUpdatesAndDeletes() throws Exception {
        Sync any = Sync.into(MemoryTarget.URL).with(options(source(), "any"));
        assumeTrue(
                Connectors.find(ChangeSourceConnector.class, EndpointOptions.SOURCE.resolve(any.options()))
                        .capabilities()
                        .has(Feature.CHANGE_CAPTURE),
                "The source has only new rows.");
        Followed followed = new Followed();
        try (RunningSync sync = followed.first) {
            change(source(), followed.table.name(), 2, "changed", 3);

            Set<Map<String, String>> expected = Set.copyOf(followed.table
                    .with(range(1, 1, "a"), range(2, 2, "changed"))
                    .rows());
            sync.await(
                    "the changes have landed", () -> Set.copyOf(followed.rows()).equals(expected));
        }
    }
}

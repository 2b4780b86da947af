package dev.landfall.contract;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.TargetCapabilities.WriteMode;
import dev.landfall.contract.engine.Outcome;
import dev.landfall.contract.engine.Sync;
import dev.landfall.contract.engine.TargetWatcher;
import dev.landfall.contract.memory.MemorySource;
import dev.landfall.contract.memory.SampleTable;
import dev.landfall.modelsync.ModelSync;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One test's table in the target that is being tested, and the table in memory from which it is loaded. */
final class TargetTable {
    /** Reads a table that exists. */
    interface Reader {
        List<Map<String, String>> read(TableSchema table) throws Exception;
    }

    /** The source's table, with no rows. */
    final SampleTable source = SampleTable.empty();

    private final Sync target;
    private final Reader reader;
    private @Nullable TableSchema schema;

    TargetTable(Sync target, Reader reader) {
        this.target = target;
        this.reader = reader;
    }

    TargetCapabilities capabilities() {
        return target.capabilities();
    }

    boolean can(WriteMode mode) {
        return capabilities().writeModes().contains(mode);
    }

    /** The first of these values of {@code --mode} that the target declares. */
    Optional<WriteMode> firstOf(WriteMode... modes) {
        return Stream.of(modes).filter(this::can).findFirst();
    }

    /** A mode that can create the table. */
    WriteMode anyMode() {
        return firstOf(WriteMode.APPEND, WriteMode.UPSERT, WriteMode.REPLACE)
                .orElseThrow(() -> new AssertionError("A target must be able to append, upsert or replace."));
    }

    /** The command that loads whatever the source at this URL has. */
    Sync from(String url) {
        return target.from(url);
    }

    /** Gives the source these rows, and returns the command that loads them. */
    Sync sync(SampleTable rows, WriteMode mode) {
        return from(MemorySource.table(rows)).with("mode", mode.name().toLowerCase(Locale.ROOT));
    }

    Sync sync(List<Map<String, String>> rows, WriteMode mode) {
        return sync(source.with(rows), mode);
    }

    Outcome run(Sync sync) {
        return note(sync.run());
    }

    /** Runs a sync that must succeed. */
    Outcome load(Sync sync) {
        return run(sync).succeeded();
    }

    /** Learns from a run where the table is, and which columns it has. */
    Outcome note(Outcome outcome) {
        TargetWatcher watched = outcome.target();
        if (schema == null && !watched.planned().isEmpty()) {
            schema = watched.planned().get(0).written();
        }
        watched.commits().forEach(made -> schema = ModelSync.schemaAfter(made.spec()));
        return outcome;
    }

    TablePath path() {
        return requireNonNull(schema).path();
    }

    /** The table as it is now, if it exists. */
    Optional<TableSchema> describe() {
        return Optional.ofNullable(schema).flatMap(target::describe);
    }

    /** What readers see now. They see no rows while there is no table. */
    List<Map<String, String>> rows() {
        Optional<TableSchema> table = describe();
        try {
            return table.isEmpty() ? List.of() : reader.read(table.get());
        } catch (Exception e) {
            throw new AssertionError("The table cannot be read.", e);
        }
    }

    /** Asserts that readers see just these ids and names, in any order. */
    @SafeVarargs
    final void assertHas(String when, List<Map<String, String>>... groups) {
        assertThat(SampleTable.plain(rows()))
                .as("the table's rows %s", when)
                .containsExactlyInAnyOrderElementsOf(
                        SampleTable.plain(source.with(groups).rows()));
    }
}

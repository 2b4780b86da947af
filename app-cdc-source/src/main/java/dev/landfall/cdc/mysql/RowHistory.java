package dev.landfall.cdc.mysql;

import dev.landfall.cdc.flow.CapturedTable;
import dev.landfall.cdc.flow.RowImage;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A snapshot of the tables that foreign keys tie together, and the versions of their rows that the log has shown since.
 * Every row that the target holds is in one of the two, and so is every row that a cascade after the snapshot has
 * changed.
 */
final class RowHistory implements AutoCloseable {

    static final int MOST_ROWS = 100_000;

    /** One table, as it was captured when the snapshot was taken. */
    record TrackedTable(
            CapturedTable<MySqlLogSchema> table,
            MySqlLogSchema logSchema,
            int attempt,
            KeyColumns keyColumns,
            Set<KeyColumns.Row> rows) {}

    private final Map<Name, TrackedTable> trackedTables = new HashMap<>();
    private final List<MySqlLogSchema.Cascade> cascades;
    private final Snapshot snapshot;
    private final long takenAt = System.nanoTime();
    private int room = MOST_ROWS;
    private boolean moved;

    /**
     * @param cascades the cascades that each captured table declares itself
     */
    RowHistory(CapturedTables capturedTables, List<MySqlLogSchema.Cascade> cascades, Supplier<Snapshot> snapshots) {
        this.cascades = cascades;
        Map<Name, Set<String>> linking = new HashMap<>();
        for (MySqlLogSchema.Cascade cascade : cascades) {
            linking.computeIfAbsent(cascade.child(), name -> new HashSet<>()).addAll(cascade.columns());
            linking.computeIfAbsent(cascade.parent(), name -> new HashSet<>()).addAll(cascade.parentColumns());
        }
        linking.forEach((name, columns) -> capturedTables
                .find(name)
                .filter(CapturedTable::acceptsChanges)
                .ifPresent(table -> {
                    MySqlLogSchema logSchema = table.logSchema().orElseThrow();
                    if (!logSchema.cascades().isEmpty()) {
                        columns.addAll(logSchema.schema().key());
                    }
                    if (KeyColumns.canSpell(logSchema.schema(), columns)) {
                        trackedTables.put(
                                name,
                                new TrackedTable(
                                        table,
                                        logSchema,
                                        table.copy().attempt(),
                                        new KeyColumns(logSchema.schema(), columns),
                                        new HashSet<>()));
                    }
                }));
        this.snapshot = snapshots.get();
    }

    Snapshot snapshot() {
        return snapshot;
    }

    Duration age() {
        return Duration.ofNanos(System.nanoTime() - takenAt);
    }

    Stream<MySqlLogSchema.Cascade> cascadesFrom(Name parent) {
        return cascades.stream().filter(cascade -> cascade.parent().equals(parent));
    }

    /** Nothing unless the table has been followed all the while, with the same columns. */
    Optional<TrackedTable> tracked(Name name) {
        TrackedTable tracked = trackedTables.get(name);
        if (tracked != null
                && (tracked.attempt() != tracked.table().copy().attempt()
                        || !tracked.table()
                                .logSchema()
                                .map(logSchema -> logSchema.withCreated(
                                        tracked.logSchema().created()))
                                .equals(Optional.of(tracked.logSchema())))) {
            lose(name);
        }
        return Optional.ofNullable(trackedTables.get(name));
    }

    void add(Name name, RowImage row) {
        tracked(name)
                .ifPresent(tracked -> tracked.keyColumns()
                        .of(row)
                        .ifPresentOrElse(keyColumns -> add(name, keyColumns), () -> lose(name)));
    }

    void add(Name name, KeyColumns.Row row) {
        TrackedTable tracked = trackedTables.get(name);
        if (tracked != null && tracked.rows().add(row) && --room < 0) {
            lose(name);
        }
    }

    void lose(Name name) {
        Optional.ofNullable(trackedTables.remove(name))
                .ifPresent(tracked -> room += tracked.rows().size());
    }

    /**
     * Returns whether a cascade has changed rows' foreign keys since the snapshot. Some of those values may never have
     * been seen.
     */
    boolean hasMoved() {
        return moved;
    }

    void move() {
        moved = true;
    }

    @Override
    public void close() {
        snapshot.close();
    }
}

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
 * The tables that foreign keys tie together, as a snapshot has them, and the versions of their rows that have come since. Any row
 * that the target holds is among the two, and so is any that a cascade after the snapshot has changed.
 */
final class RowHistory implements AutoCloseable {

    static final int MOST_ROWS = 100_000;

    /** One table, as it was captured when the snapshot was taken. */
    record Trail(
            CapturedTable<MySqlLogSchema> table,
            MySqlLogSchema shape,
            int attempt,
            KeyColumns links,
            Set<KeyColumns.Row> rows) {}

    private final Map<Name, Trail> trails = new HashMap<>();
    private final List<MySqlLogSchema.Cascade> cascades;
    private final Snapshot snapshot;
    private final long takenAt = System.nanoTime();
    private int room = MOST_ROWS;
    private boolean moved;

    /** @param cascades each captured table's own */
    RowHistory(CapturedTables capturedTables, List<MySqlLogSchema.Cascade> cascades, Supplier<Snapshot> snapshots) {
        this.cascades = cascades;
        Map<Name, Set<String>> linking = new HashMap<>();
        for (MySqlLogSchema.Cascade cascade : cascades) {
            linking.computeIfAbsent(cascade.child(), name -> new HashSet<>()).addAll(cascade.columns());
            linking.computeIfAbsent(cascade.parent(), name -> new HashSet<>()).addAll(cascade.parentColumns());
        }
        linking.forEach((name, columns) -> capturedTables
                .find(name)
                .filter(CapturedTable::flows)
                .ifPresent(table -> {
                    MySqlLogSchema shape = table.shape().orElseThrow();
                    if (!shape.cascades().isEmpty()) {
                        columns.addAll(shape.schema().key());
                    }
                    if (KeyColumns.canSpell(shape.schema(), columns)) {
                        trails.put(
                                name,
                                new Trail(
                                        table,
                                        shape,
                                        table.copy().attempt(),
                                        new KeyColumns(shape.schema(), columns),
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
    Optional<Trail> trail(Name name) {
        Trail trail = trails.get(name);
        if (trail != null
                && (trail.attempt() != trail.table().copy().attempt()
                        || !trail.table()
                                .shape()
                                .map(shape -> shape.withCreated(trail.shape().created()))
                                .equals(Optional.of(trail.shape())))) {
            lose(name);
        }
        return Optional.ofNullable(trails.get(name));
    }

    void add(Name name, RowImage row) {
        trail(name)
                .ifPresent(trail -> trail.links().of(row).ifPresentOrElse(links -> add(name, links), () -> lose(name)));
    }

    void add(Name name, KeyColumns.Row row) {
        Trail trail = trails.get(name);
        if (trail != null && trail.rows().add(row) && --room < 0) {
            lose(name);
        }
    }

    void lose(Name name) {
        Optional.ofNullable(trails.remove(name))
                .ifPresent(trail -> room += trail.rows().size());
    }

    /** Whether a cascade has given rows other links since the snapshot. Some of those may never have been seen. */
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

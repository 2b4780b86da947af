package dev.landfall.cdc.mysql;

import dev.landfall.cdc.flow.RowImage;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TableSchema;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Works out which child rows may have been changed by cascades from some changed parent rows. {@link Cascades} adds the
 * parents, calls {@link #trace} to find the rows, and then {@link #resend} for each table. The worst mistake that it
 * can make is to read a row that has not changed.
 */
final class CascadeEffects {

    private static final int MOST_PARENTS = 10_000;

    /** Values that the rows of a cascade's child have had, or have now, in its columns. */
    private record Lookup(MySqlLogSchema.Cascade cascade, Set<List<String>> values) {}

    private final RowHistory rowHistory;
    private final Map<MySqlLogSchema.Cascade, Set<List<String>>> left = new HashMap<>();
    private final Map<MySqlLogSchema.Cascade, Set<List<String>>> taken = new HashMap<>();
    private final Map<Name, Set<KeyColumns.Row>> suspects = new HashMap<>();
    private int parents;

    CascadeEffects(RowHistory rowHistory) {
        this.rowHistory = rowHistory;
    }

    /** Tells whether the parent's row could be read. */
    boolean add(MySqlLogSchema.Cascade cascade, RowImage before, @Nullable RowImage after) {
        KeyColumns keyColumns = rowHistory
                .tracked(cascade.parent())
                .map(RowHistory.TrackedTable::keyColumns)
                .orElse(null);
        // A table further down knows the same foreign key, but perhaps from an older description.
        MySqlLogSchema.Cascade own = rowHistory
                .cascadesFrom(cascade.parent())
                .filter(known -> known.child().equals(cascade.child())
                        && known.columns().equals(cascade.columns())
                        && known.parentColumns().equals(cascade.parentColumns()))
                .findFirst()
                .orElse(null);
        if (keyColumns == null || own == null || !note(left, own, keyColumns, before)) {
            return false;
        } else if (after != null) {
            rowHistory.move();
            return note(taken, own, keyColumns, after);
        }
        return true;
    }

    private boolean note(
            Map<MySqlLogSchema.Cascade, Set<List<String>>> values,
            MySqlLogSchema.Cascade cascade,
            KeyColumns keyColumns,
            RowImage parent) {
        Optional<KeyColumns.Row> row = keyColumns.of(parent);
        row.flatMap(found -> keyColumns.literals(found, cascade.parentColumns()))
                .ifPresent(literals -> parents += values.computeIfAbsent(cascade, unused -> new HashSet<>())
                                .add(literals)
                        ? 1
                        : 0);
        return row.isPresent();
    }

    boolean isFull() {
        return parents >= MOST_PARENTS;
    }

    /** Finds the rows under the keys that they had, and under those that a cascade has given them. */
    void trace(Snapshot now) {
        Queue<Lookup> lookups = lookups(left);
        while (!lookups.isEmpty()) {
            Lookup lookup = lookups.remove();
            Name name = lookup.cascade().child();
            Set<KeyColumns.Row> found = read(rowHistory.snapshot(), lookup);
            rowHistory.tracked(name).ifPresent(tracked -> {
                List<String> columns = lookup.cascade().columns();
                boolean any = rowHistory.hasMoved() || tracked.keyColumns().hasText(columns);
                tracked.rows().stream()
                        .filter(row -> any
                                || tracked.keyColumns()
                                        .literals(row, columns)
                                        .filter(lookup.values()::contains)
                                        .isPresent())
                        .forEach(found::add);
                boolean first = !suspects.containsKey(name);
                Set<KeyColumns.Row> known = suspect(name);
                found.removeIf(row -> !known.add(row));
                if (first || !found.isEmpty()) {
                    rowHistory
                            .cascadesFrom(name)
                            .forEach(on -> lookups.add(
                                    new Lookup(on, tracked.keyColumns().literals(found, on.parentColumns()))));
                }
            });
        }
        traceMoves(now);
        if (rowHistory.hasMoved()) {
            // Until the next snapshot nothing tells which parent such a row has had in between.
            suspects.forEach((name, rows) -> rows.forEach(row -> rowHistory.add(name, row)));
        }
    }

    private void traceMoves(Snapshot now) {
        Queue<Lookup> lookups = lookups(taken);
        Set<Lookup> followed = new HashSet<>();
        while (!lookups.isEmpty()) {
            Lookup lookup = lookups.remove();
            Name name = lookup.cascade().child();
            Set<KeyColumns.Row> found = followed.add(lookup) ? read(now, lookup) : Set.of();
            suspect(name).addAll(found);
            rowHistory
                    .tracked(name)
                    .filter(unused -> !found.isEmpty())
                    .ifPresent(tracked -> rowHistory
                            .cascadesFrom(name)
                            .filter(on -> on.onUpdate()
                                    && !Collections.disjoint(
                                            on.parentColumns(), lookup.cascade().columns()))
                            .forEach(on -> lookups.add(
                                    new Lookup(on, tracked.keyColumns().literals(found, on.parentColumns())))));
        }
    }

    private static Queue<Lookup> lookups(Map<MySqlLogSchema.Cascade, Set<List<String>>> values) {
        Queue<Lookup> lookups = new ArrayDeque<>();
        values.forEach((cascade, its) -> lookups.add(new Lookup(cascade, its)));
        return lookups;
    }

    private Set<KeyColumns.Row> suspect(Name table) {
        return suspects.computeIfAbsent(table, name -> new HashSet<>());
    }

    /** A table that cannot be read is no longer tracked. */
    private Set<KeyColumns.Row> read(Snapshot snapshot, Lookup lookup) {
        Name name = lookup.cascade().child();
        Set<KeyColumns.Row> found = new HashSet<>();
        rowHistory.tracked(name).filter(unused -> !lookup.values().isEmpty()).ifPresent(tracked -> {
            try {
                int most = Math.max(0, RowHistory.MOST_ROWS - suspect(name).size());
                snapshot.read(
                        tracked.logSchema().schema(),
                        tracked.keyColumns().names(),
                        lookup.cascade().columns(),
                        lookup.values(),
                        most,
                        rows -> {
                            found.addAll(tracked.keyColumns().rows(rows));
                            if (!rows.rejects().isEmpty() || rows.zeroDates() > 0) {
                                rowHistory.lose(name);
                            }
                        });
            } catch (LandfallException e) {
                rowHistory.lose(name);
            }
        });
        return found;
    }

    /** Whether every table on the way from the changed parents to this one has been traced. */
    boolean isTraced(Name name) {
        Set<Name> reached =
                left.keySet().stream().map(MySqlLogSchema.Cascade::parent).collect(Collectors.toSet());
        Set<Name> children = new HashSet<>();
        List<MySqlLogSchema.Cascade> above = rowHistory
                .tracked(name)
                .map(tracked -> tracked.logSchema().cascades())
                .orElse(List.of());
        for (int known = -1; known < children.size(); ) {
            known = children.size();
            above.stream()
                    .filter(cascade -> reached.contains(cascade.parent()))
                    .forEach(cascade -> children.add(cascade.child()));
            reached.addAll(children);
        }
        return !above.isEmpty()
                && children.stream().allMatch(child -> rowHistory.tracked(child).isPresent());
    }

    /**
     * Reads a traced table's suspected rows again, and sends each as a change or a delete. Returns whether that
     * succeeded.
     *
     * @param written receives each row that still exists
     */
    boolean resend(Name name, Snapshot now, BiConsumer<Name, RowImage> written) {
        RowHistory.TrackedTable tracked = rowHistory.tracked(name).orElse(null);
        if (tracked == null || tracked.logSchema().schema().key().isEmpty()) {
            return false;
        }
        TableSchema schema = tracked.logSchema().schema();
        KeyColumns keyColumns = tracked.keyColumns();
        Map<List<String>, KeyColumns.Row> gone = new HashMap<>();
        suspect(name).forEach(row -> keyColumns.literals(row, schema.key()).ifPresent(key -> gone.put(key, row)));
        if (gone.isEmpty()) {
            return true;
        }
        // Deletes by a parent that the table holds back come from before these rows.
        tracked.table().flush();
        AtomicBoolean sound = new AtomicBoolean(true);
        now.read(schema, schema.columnNames(), schema.key(), Set.copyOf(gone.keySet()), gone.size(), rows -> {
            sound.compareAndSet(true, rows.rejects().isEmpty());
            for (int row = 0; row < rows.size(); row++) {
                RowImage image = keyColumns.image(rows, row);
                keyColumns
                        .of(image)
                        .flatMap(found -> keyColumns.literals(found, schema.key()))
                        .ifPresent(gone::remove);
                tracked.table().changes().add(null, image, false);
                written.accept(name, image);
            }
        });
        if (sound.get()) {
            gone.values().forEach(row -> tracked.table().changes().add(keyColumns.image(row), null, false));
        }
        return sound.get();
    }
}

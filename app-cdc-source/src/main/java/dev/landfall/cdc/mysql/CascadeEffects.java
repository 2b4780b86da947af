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

/** What some changes to parents may have done to the rows below them. It errs only by reading a row that has not changed. */
final class CascadeEffects {

    private static final int MOST_PARENTS = 10_000;

    /** Values that the rows of a cascade's child have had, or have now, in its columns. */
    private record Lead(MySqlLogSchema.Cascade cascade, Set<List<String>> values) {}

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
        KeyColumns links =
                rowHistory.trail(cascade.parent()).map(RowHistory.Trail::links).orElse(null);
        // A table further down knows the same foreign key, but perhaps by older facts.
        MySqlLogSchema.Cascade own = rowHistory
                .cascadesFrom(cascade.parent())
                .filter(known -> known.child().equals(cascade.child())
                        && known.columns().equals(cascade.columns())
                        && known.parentColumns().equals(cascade.parentColumns()))
                .findFirst()
                .orElse(null);
        if (links == null || own == null || !note(left, own, links, before)) {
            return false;
        } else if (after != null) {
            rowHistory.move();
            return note(taken, own, links, after);
        }
        return true;
    }

    private boolean note(
            Map<MySqlLogSchema.Cascade, Set<List<String>>> values,
            MySqlLogSchema.Cascade cascade,
            KeyColumns links,
            RowImage parent) {
        Optional<KeyColumns.Row> row = links.of(parent);
        row.flatMap(found -> links.literals(found, cascade.parentColumns()))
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
        Queue<Lead> leads = leads(left);
        while (!leads.isEmpty()) {
            Lead lead = leads.remove();
            Name name = lead.cascade().child();
            Set<KeyColumns.Row> found = read(rowHistory.snapshot(), lead);
            rowHistory.trail(name).ifPresent(trail -> {
                List<String> columns = lead.cascade().columns();
                boolean any = rowHistory.hasMoved() || trail.links().hasText(columns);
                trail.rows().stream()
                        .filter(row -> any
                                || trail.links()
                                        .literals(row, columns)
                                        .filter(lead.values()::contains)
                                        .isPresent())
                        .forEach(found::add);
                boolean first = !suspects.containsKey(name);
                Set<KeyColumns.Row> known = suspect(name);
                found.removeIf(row -> !known.add(row));
                if (first || !found.isEmpty()) {
                    rowHistory
                            .cascadesFrom(name)
                            .forEach(on -> leads.add(new Lead(on, trail.links().literals(found, on.parentColumns()))));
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
        Queue<Lead> leads = leads(taken);
        Set<Lead> followed = new HashSet<>();
        while (!leads.isEmpty()) {
            Lead lead = leads.remove();
            Name name = lead.cascade().child();
            Set<KeyColumns.Row> found = followed.add(lead) ? read(now, lead) : Set.of();
            suspect(name).addAll(found);
            rowHistory
                    .trail(name)
                    .filter(unused -> !found.isEmpty())
                    .ifPresent(trail -> rowHistory
                            .cascadesFrom(name)
                            .filter(on -> on.onUpdate()
                                    && !Collections.disjoint(
                                            on.parentColumns(), lead.cascade().columns()))
                            .forEach(on -> leads.add(new Lead(on, trail.links().literals(found, on.parentColumns())))));
        }
    }

    private static Queue<Lead> leads(Map<MySqlLogSchema.Cascade, Set<List<String>>> values) {
        Queue<Lead> leads = new ArrayDeque<>();
        values.forEach((cascade, its) -> leads.add(new Lead(cascade, its)));
        return leads;
    }

    private Set<KeyColumns.Row> suspect(Name table) {
        return suspects.computeIfAbsent(table, name -> new HashSet<>());
    }

    /** A table that cannot be read loses its trail. */
    private Set<KeyColumns.Row> read(Snapshot snapshot, Lead lead) {
        Name name = lead.cascade().child();
        Set<KeyColumns.Row> found = new HashSet<>();
        rowHistory.trail(name).filter(unused -> !lead.values().isEmpty()).ifPresent(trail -> {
            try {
                int most = Math.max(0, RowHistory.MOST_ROWS - suspect(name).size());
                snapshot.read(
                        trail.shape().schema(),
                        trail.links().names(),
                        lead.cascade().columns(),
                        lead.values(),
                        most,
                        rows -> {
                            found.addAll(trail.links().rows(rows));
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
        List<MySqlLogSchema.Cascade> above =
                rowHistory.trail(name).map(trail -> trail.shape().cascades()).orElse(List.of());
        for (int known = -1; known < children.size(); ) {
            known = children.size();
            above.stream()
                    .filter(cascade -> reached.contains(cascade.parent()))
                    .forEach(cascade -> children.add(cascade.child()));
            reached.addAll(children);
        }
        return !above.isEmpty()
                && children.stream().allMatch(child -> rowHistory.trail(child).isPresent());
    }

    /**
     * Tells a traced table what has become of its suspected rows, and says whether that could be done.
     *
     * @param written hears of each row that is still there
     */
    boolean mend(Name name, Snapshot now, BiConsumer<Name, RowImage> written) {
        RowHistory.Trail trail = rowHistory.trail(name).orElse(null);
        if (trail == null || trail.shape().schema().key().isEmpty()) {
            return false;
        }
        TableSchema schema = trail.shape().schema();
        KeyColumns links = trail.links();
        Map<List<String>, KeyColumns.Row> gone = new HashMap<>();
        suspect(name).forEach(row -> links.literals(row, schema.key()).ifPresent(key -> gone.put(key, row)));
        if (gone.isEmpty()) {
            return true;
        }
        // Deletes by a parent that the table holds back come from before these rows.
        trail.table().flush();
        AtomicBoolean sound = new AtomicBoolean(true);
        now.read(schema, schema.columnNames(), schema.key(), Set.copyOf(gone.keySet()), gone.size(), rows -> {
            sound.compareAndSet(true, rows.rejects().isEmpty());
            for (int row = 0; row < rows.size(); row++) {
                RowImage image = links.image(rows, row);
                links.of(image)
                        .flatMap(found -> links.literals(found, schema.key()))
                        .ifPresent(gone::remove);
                trail.table().changes().add(null, image, false);
                written.accept(name, image);
            }
        });
        if (sound.get()) {
            gone.values().forEach(row -> trail.table().changes().add(links.image(row), null, false));
        }
        return sound.get();
    }
}

package dev.landfall.verify;

import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.engine.write.BatchWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers a table's upserts and deletes, and publishes them together. Starts no load until it has one. Thread-safe. */
final class Repair implements AutoCloseable {
    private final Function<List<Long>, BatchWriter> start;
    private final Map<HashedRow.Key, List<Long>> openRejects;
    private final List<Long> settled = new ArrayList<>();
    private final TableSchema changes;
    private final RowBatchBuilder out;
    private @Nullable BatchWriter mending;
    private long mostDeletes;
    private long upserts;
    private long deletes;

    /** The load is started with the list of rejects that it settles, which goes on growing until it is published. */
    Repair(
            ComparedColumns layout,
            Map<HashedRow.Key, List<Long>> openRejects,
            Function<List<Long>, BatchWriter> start) {
        this.openRejects = openRejects;
        this.start = start;
        this.changes = layout.schema()
                .withColumns(Stream.concat(layout.schema().columns().stream(), Stream.of(ControlColumns.DELETE))
                        .toList());
        this.out = new RowBatchBuilder(changes);
    }

    /**
     * Leaves room for the deletes before the upserts. The target may take two keys for one, as MySQL takes a and A, and
     * then the later change holds.
     */
    synchronized void expectDeletes(long atMost) {
        mostDeletes = atMost;
    }

    synchronized void upsert(HashedRow row) {
        add(row, false, mostDeletes + ++upserts);
    }

    synchronized void delete(HashedRow row) {
        if (deletes < mostDeletes) {
            add(row, true, ++deletes);
            // A replay would bring the row back.
            settled.addAll(openRejects.getOrDefault(row.key(), List.of()));
        }
    }

    private void add(HashedRow row, boolean delete, long position) {
        out.beginRow(position);
        // A delete goes whole too, so that its reject shows the row if the target refuses it.
        row.put(out);
        out.putBoolean(delete);
        out.endRow();
        if (out.isFull()) {
            mending().write(out.build());
        }
    }

    private BatchWriter mending() {
        if (mending == null) {
            mending = start.apply(settled);
        }
        return mending;
    }

    /** Returns null if there was nothing to mend. */
    synchronized TableVerdict.@Nullable Repaired publish() {
        if (upserts + deletes == 0) {
            return null;
        }
        if (!out.isEmpty()) {
            mending().write(out.build());
        }
        return new TableVerdict.Repaired(
                upserts, deletes, mending().publish(changes).rejected());
    }

    @Override
    public synchronized void close() {
        if (mending != null) {
            mending.close();
        }
    }
}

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

/**
 * Gathers the upserts and deletes that repair a table, and publishes them together. The load starts only when there is
 * a batch to write. Thread-safe.
 */
final class Repair implements AutoCloseable {
    private final Function<List<Long>, BatchWriter> start;
    private final Map<HashedRow.Key, List<Long>> openRejects;
    private final List<Long> settled = new ArrayList<>();
    private final TableSchema changes;
    private final RowBatchBuilder out;
    private @Nullable BatchWriter writer;
    private long mostDeletes;
    private long upserts;
    private long deletes;

    /** The load is started with the list of rejects that it settles, which goes on growing until it is published. */
    Repair(
            ComparedColumns comparedColumns,
            Map<HashedRow.Key, List<Long>> openRejects,
            Function<List<Long>, BatchWriter> start) {
        this.openRejects = openRejects;
        this.start = start;
        this.changes = comparedColumns
                .schema()
                .withColumns(
                        Stream.concat(comparedColumns.schema().columns().stream(), Stream.of(ControlColumns.DELETE))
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
            writer().write(out.build());
        }
    }

    private BatchWriter writer() {
        if (writer == null) {
            writer = start.apply(settled);
        }
        return writer;
    }

    /** Returns null if there was nothing to repair. */
    synchronized TableVerdict.@Nullable Repaired publish() {
        if (upserts + deletes == 0) {
            return null;
        }
        if (!out.isEmpty()) {
            writer().write(out.build());
        }
        return new TableVerdict.Repaired(
                upserts, deletes, writer().publish(changes).rejected());
    }

    @Override
    public synchronized void close() {
        if (writer != null) {
            writer.close();
        }
    }
}

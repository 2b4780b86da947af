package dev.landfall.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.core.row.Reject;
import dev.landfall.core.row.RowBatchBuilder;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.row.RowLimit;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.schema.TypeKind;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.ledger.LoadEntries;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a table's own constraints refuse while it is published. They commit apart from the publishing, so that
 * they are there to see when it is rolled back because of them.
 */
public final class PublishRejects {
    /** A staged row's position has its split above this many bits of its number within the split. */
    public static final int ROW_BITS = 40;

    private final Database database;
    private final LoadEntries ledger;
    private final TableSchema rows;
    private final RowCounts staged;
    private final RowLimit limit;
    private long count;

    /** Rejects will name their columns as the given model of the rows does. */
    public PublishRejects(Database database, LoadEntries ledger, TableSchema rows, RowCounts staged, RowLimit limit) {
        this.database = database;
        this.ledger = ledger;
        this.rows = rows.withColumns(rows.columns().stream()
                .map(column -> column.withType(DataType.of(TypeKind.TEXT)))
                .toList());
        this.staged = staged;
        this.limit = limit;
    }

    /**
     * Stores a staged row as a reject.
     *
     * @param position as staged, or 0 if it was not kept
     * @param column the index of the column at fault, or -1
     */
    public void add(long position, List<@Nullable String> values, int column, String reason) {
        RowBatchBuilder row = new RowBatchBuilder(rows);
        row.beginRow(position & ((1L << ROW_BITS) - 1));
        for (String value : values) {
            if (value == null) {
                row.putNull();
            } else {
                row.putBytes(value.getBytes(UTF_8));
            }
        }
        row.endRow();
        Reject reject = row.build()
                .reject(0, column < 0 ? null : rows.columns().get(column).name(), reason);
        database.transact(session -> {
            ledger.fence(session);
            ledger.rejects(session, (int) (position >>> ROW_BITS), List.of(reject), true);
        });
        count++;
    }

    public boolean gatheredEnough() {
        return limit.gatheredEnough(counts().rejected());
    }

    public boolean passLimit() {
        return limit.passedBy(counts().rejected(), staged.read());
    }

    /** The load's counts, with these rows moved from written to rejected. */
    public RowCounts counts() {
        return staged.plus(new RowCounts(0, -count, count, 0, 0));
    }
}

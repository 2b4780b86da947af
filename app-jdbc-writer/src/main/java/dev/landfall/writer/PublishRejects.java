package dev.landfall.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.ledger.jdbc.LoadEntries;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Collects the rows that a table's own constraints refuse while a load is published. These rejects commit in a separate
 * transaction, so that the user can still see them when the load is rolled back because of them.
 */
public final class PublishRejects {
    /** A staged row's position has its split above this many bits of its number within the split. */
    public static final int ROW_BITS = 40;

    private final Database database;
    private final LoadEntries ledger;
    private final TableSchema rows;
    private final RowCounts staged;
    private final RowLimit limit;
    private final Map<Integer, List<Reject>> unstored = new HashMap<>();
    private long unstoredBytes;
    private long count;
    private long filtered;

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
        unstored.computeIfAbsent((int) (position >>> ROW_BITS), split -> new ArrayList<>())
                .add(reject);
        count++;
        unstoredBytes += reject.size();
        if (unstoredBytes >= RowBatchBuilder.BATCH_BYTES) {
            store();
        }
    }

    private void store() {
        if (!unstored.isEmpty()) {
            database.transact(session -> {
                ledger.fence(session);
                unstored.forEach((split, rejects) -> ledger.rejects(session, split, rejects, true));
            });
            unstored.clear();
            unstoredBytes = 0;
        }
    }

    /** Counts staged rows that need not be written. */
    public void countFiltered(long rows) {
        filtered += rows;
    }

    public boolean gatheredEnough() {
        return limit.gatheredEnough(counts().rejected());
    }

    /** Stores the rejects so far, and returns whether they exceed the limit. */
    public boolean exceedsLimit() {
        store();
        return limit.passedBy(counts().rejected(), staged.read());
    }

    /** The load's counts, with these rows no longer among the written. */
    public RowCounts counts() {
        return staged.plus(new RowCounts(0, -count - filtered, count, filtered, 0));
    }
}

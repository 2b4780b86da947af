package dev.landfall.engine.overlap;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.CursorRange;
import dev.landfall.connector.source.Split;
import dev.landfall.ledger.RowDigests;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How one load finds the rows that earlier loads of its table have had. Each of its splits gets a {@link #filter}.
 * Thread-safe.
 */
public final class Overlap {
    /**
     * The rows that a load is given.
     *
     * @param schema their columns as they come, before any is picked or converted, and their key
     * @param compared the columns that reach the target
     * @param cursor the column by which they are read, if they have it
     */
    public record Rows(
            TableSchema schema,
            Collection<String> compared,
            @Nullable String cursor) {}

    private final TablePath table;
    private final Rows rows;
    private final DigestLayout layout;
    private final String remedy;
    private final RowDigests ledger;
    private final RowDigests.@Nullable Summary stored;
    private @Nullable LoadedRows shared;
    private int users;

    /**
     * @param continues false if the earlier loads do not count, as when this one replaces their rows
     * @param remedy a sentence that tells the user what to do if it cannot be told which rows are new
     */
    public Overlap(RowDigests ledger, TablePath table, Rows rows, boolean continues, String remedy) {
        this.table = table;
        this.rows = rows;
        this.layout =
                DigestLayout.of(rows.schema(), rows.compared(), rows.schema().key());
        this.remedy = remedy;
        this.ledger = ledger;
        this.stored = continues ? ledger.summary(table).orElse(null) : null;
    }

    /**
     * Whether a scan must be read as one split. Equal rows must be counted in one place, and so must the evidence that a
     * source which goes back still has the same table.
     */
    public boolean needsOneSplit(CursorRange range) {
        if (stored == null) {
            return false;
        }
        LoadedRows.Header header = LoadedRows.Header.parse(stored.header());
        return layout.key().isEmpty()
                || !layout.key().equals(header.layout().key())
                || range.restarted()
                || range.start() < header.floor();
    }

    /** About how many of the rows that the load reads were loaded before. */
    public long estimatedRows() {
        return stored == null ? 0 : stored.bytes() / DigestTable.SLOT_BYTES;
    }

    /** The filter of one split. Only a load of a single split may give it {@linkplain OverlapFilter#beginPart parts} of scans. */
    public OverlapFilter filter(Split split) {
        return new OverlapFilter(this, acquire(), split.number() == 1);
    }

    /** The splits that run at one time share the digests. */
    private synchronized @Nullable LoadedRows acquire() {
        if (shared == null && stored != null) {
            DigestTable digests = new DigestTable();
            try {
                ledger.read(table, part -> DigestTable.read(ByteBuffer.wrap(part), digests::add));
            } catch (RuntimeException e) {
                digests.close();
                throw e;
            }
            shared = new LoadedRows(LoadedRows.Header.parse(stored.header()), digests);
        }
        users++;
        return shared;
    }

    synchronized void release() {
        if (--users == 0 && shared != null) {
            shared.close();
            shared = null;
        }
    }

    Rows rows() {
        return rows;
    }

    DigestLayout layout() {
        return layout;
    }

    LoadedRows.Order order(CursorRange range) {
        return Optional.ofNullable(range.column())
                .flatMap(rows.schema()::column)
                .map(Column::type)
                .filter(CursorRange::hasOrdinals)
                .map(type ->
                        type.kind().family() == TypeKind.Family.DATE ? LoadedRows.Order.TIME : LoadedRows.Order.NUMBER)
                .orElse(LoadedRows.Order.NONE);
    }

    RowDigester digester(DigestLayout columns, CursorRange range) {
        boolean ordered = order(range) != LoadedRows.Order.NONE;
        return new RowDigester(rows.schema(), columns, ordered ? range.column() : rows.cursor(), ordered);
    }

    LandfallException cannotTell(String why) {
        return LandfallException.failed(
                "It cannot be told which rows %s has had already, so nothing was added to it: %s. %s"
                        .formatted(table, why, remedy));
    }
}

package dev.landfall.engine.follow;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.messages.UnreadableMessage;
import dev.landfall.transform.ExcludedColumns;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Takes the excluded columns out of rows and rejects, before they reach a broker or a ledger. */
final class ExcludingCollector implements ForwardingCollector {
    private record Shape(BatchHeader given, BatchHeader sent, BitSet kept) {}

    private final Collector next;
    private final ExcludedColumns excluded;
    private final boolean namesAreChecked;
    private final Map<SourceName, BatchHeader> checked = new ConcurrentHashMap<>();
    private final Map<SourceName, Shape> latest = new ConcurrentHashMap<>();

    /** @param namesAreChecked whether the change source has looked the columns up in a catalog, as a capture always has */
    ExcludingCollector(Collector next, ExcludedColumns excluded, boolean namesAreChecked) {
        this.namesAreChecked = namesAreChecked;
        this.next = next;
        this.excluded = excluded;
    }

    @Override
    public void send(ChangeBatch changeBatch) {
        BatchHeader header = changeBatch.header();
        if (UnreadableMessage.isSource(header.source())) {
            next.send(UnreadableMessage.withheld(changeBatch));
            return;
        }
        if (!namesAreChecked && header.captured() == null && !header.equals(checked.get(header.source()))) {
            excluded.checkNoneIsMissed(header.schema(), changeBatch.leftOut());
            checked.put(header.source(), header);
        }
        if (!excluded.mayBeIn(header.schema().path())) {
            next.send(changeBatch);
            return;
        }
        Shape shape = latest.compute(
                header.source(),
                (table, known) -> known != null && known.given().equals(header) ? known : shape(header));
        next.send(new ChangeBatch(shape.sent(), changeBatch.piece(), pick(changeBatch.rows(), shape)));
    }

    private Shape shape(BatchHeader given) {
        BatchHeader sent = excluded.from(given);
        List<String> names = given.schema().columnNames();
        BitSet kept = new BitSet();
        sent.schema().columnNames().forEach(name -> kept.set(names.indexOf(name)));
        return new Shape(given, sent, kept);
    }

    private RowBatch pick(RowBatch rows, Shape shape) {
        TableSchema given = shape.given().schema();
        RowBatchBuilder out = new RowBatchBuilder(shape.sent().schema());
        for (RowCursor row = rows.cursor(); row.next(); ) {
            out.beginRow();
            for (int column = 0; column < row.size(); column++) {
                if (shape.kept().get(column)) {
                    out.putValue(row, column);
                }
            }
            out.endRow();
        }
        excluded.from(rows.rejects(), given.path()).forEach(out::rejectRow);
        return out.buildSmall().withCounts(rows.zeroDates(), rows.filtered());
    }

    @Override
    public Collector next() {
        return next;
    }
}

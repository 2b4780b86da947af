package dev.landfall.engine.follow;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.packed.Fields;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.row.PackedRows;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.messages.UnreadableMessage;
import dev.landfall.transform.ExcludedColumns;
import java.nio.ByteBuffer;
import java.util.Arrays;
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
        ByteBuffer out = ByteBuffer.allocate(rows.offset(rows.size()));
        for (int row = 0; row < rows.size(); row++) {
            out.putShort((short) shape.sent().schema().columns().size());
            Fields fields = new Fields(rows.data(), rows.offset(row));
            for (int column = 0; column < given.columns().size(); column++) {
                boolean present = fields.next();
                if (shape.kept().get(column) && present) {
                    out.putInt(fields.length()).put(rows.data(), fields.offset(), fields.length());
                } else if (shape.kept().get(column)) {
                    out.putInt(Packed.NULL);
                }
            }
        }
        return PackedRows.read(
                        shape.sent().schema(),
                        Arrays.copyOf(out.array(), out.position()),
                        excluded.from(rows.rejects(), given.path()),
                        0)
                .withCounts(rows.zeroDates(), rows.filtered());
    }

    @Override
    public Collector next() {
        return next;
    }
}

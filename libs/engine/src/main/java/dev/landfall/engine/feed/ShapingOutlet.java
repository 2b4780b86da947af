package dev.landfall.engine.feed;

import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.row.Fields;
import dev.landfall.core.row.Packed;
import dev.landfall.core.row.PackedRows;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.message.UnreadableMessage;
import dev.landfall.engine.plan.ExcludedColumns;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Takes the excluded columns out of rows and rejects, before they reach a broker or a ledger. */
final class ShapingOutlet implements ForwardingOutlet {
    private record Shape(Heading given, Heading sent, BitSet kept) {}

    private final Outlet next;
    private final ExcludedColumns excluded;
    private final boolean namesAreChecked;
    private final Map<SourceName, Heading> checked = new ConcurrentHashMap<>();
    private final Map<SourceName, Shape> latest = new ConcurrentHashMap<>();

    /** @param namesAreChecked whether the feed has looked the columns up in a catalog, as a capture always has */
    ShapingOutlet(Outlet next, ExcludedColumns excluded, boolean namesAreChecked) {
        this.namesAreChecked = namesAreChecked;
        this.next = next;
        this.excluded = excluded;
    }

    @Override
    public void send(Arrival arrival) {
        Heading heading = arrival.heading();
        if (UnreadableMessage.isSource(heading.source())) {
            next.send(UnreadableMessage.withheld(arrival));
            return;
        }
        if (!namesAreChecked && heading.captured() == null && !heading.equals(checked.get(heading.source()))) {
            excluded.checkNoneIsMissed(heading.schema(), arrival.leftOut());
            checked.put(heading.source(), heading);
        }
        if (!excluded.mayBeIn(heading.schema().path())) {
            next.send(arrival);
            return;
        }
        Shape shape = latest.compute(
                heading.source(),
                (table, known) -> known != null && known.given().equals(heading) ? known : shape(heading));
        next.send(new Arrival(shape.sent(), arrival.piece(), pick(arrival.rows(), shape)));
    }

    private Shape shape(Heading given) {
        Heading sent = excluded.from(given);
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
    public Outlet next() {
        return next;
    }
}

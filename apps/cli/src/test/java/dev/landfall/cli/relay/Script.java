package dev.landfall.cli.relay;

import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.row.Reject;
import dev.landfall.core.row.RowBatchBuilder;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.schema.TypeKind;
import dev.landfall.engine.feed.Feed;
import dev.landfall.engine.feed.Outlet;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.Heading;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A feed whose messages a test adds. Each commit is a list of arrivals, and the checkpoint counts the commits. */
public final class Script implements Feed {
    private final List<List<Arrival>> commits = new CopyOnWriteArrayList<>();
    private volatile int committed;
    private volatile boolean finishing;

    public static Arrival rows(String table, int... ids) {
        TableSchema schema = new TableSchema(
                new TablePath("", table), List.of(Column.of("id", DataType.of(TypeKind.INT32))), List.of(), null);
        RowBatchBuilder rows = new RowBatchBuilder(schema);
        for (int id : ids) {
            if (id < 0) {
                rows.rejectRow(new Reject(1, "id=" + id, null, "Negative.", "{\"id\":" + id + "}"));
            } else {
                rows.beginRow();
                rows.putInt(id);
                rows.endRow();
            }
        }
        Heading heading = new Heading(
                new SourceName("shop", schema.path()), "here", schema, Heading.Effect.ROWS, null, null, false);
        return new Arrival(heading, Arrival.Piece.WHOLE, rows.build());
    }

    public Script add(Arrival... commit) {
        commits.add(List.of(commit));
        return this;
    }

    /** The same messages, for another process. */
    Script again() {
        Script again = new Script();
        again.commits.addAll(commits);
        return again;
    }

    public boolean isCommitted() {
        return committed == commits.size();
    }

    @Override
    public void run(Outlet outlet, Listener listener) throws InterruptedException {
        committed = outlet.checkpoint("commits").map(Integer::parseInt).orElse(0);
        while (!finishing || !isCommitted()) {
            if (isCommitted()) {
                listener.caughtUp(Instant.now());
                listener.backlog(7);
                Thread.sleep(10);
            } else {
                int next = committed + 1;
                outlet.send(rows("never", 0));
                outlet.abort();
                commits.get(committed).forEach(outlet::send);
                outlet.commit("commits", Integer.toString(next));
                committed = next;
            }
        }
    }

    @Override
    public boolean finish() {
        finishing = true;
        return true;
    }
}

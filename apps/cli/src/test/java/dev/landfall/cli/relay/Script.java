package dev.landfall.cli.relay;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A change source whose messages a test adds. Each commit is a list of arrivals, and the checkpoint counts the commits. */
public final class Script implements ChangeSource {
    private final List<List<ChangeBatch>> commits = new CopyOnWriteArrayList<>();
    private volatile int committed;
    private volatile boolean finishing;

    public static ChangeBatch rows(String table, int... ids) {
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
        BatchHeader header = new BatchHeader(
                new SourceName("shop", schema.path()), "here", schema, BatchHeader.Effect.ROWS, null, null, false);
        return new ChangeBatch(header, ChangeBatch.Piece.WHOLE, rows.build());
    }

    public Script add(ChangeBatch... commit) {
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
    public void run(Collector collector, Listener listener) throws InterruptedException {
        committed = collector.checkpoint("commits").map(Integer::parseInt).orElse(0);
        while (!finishing || !isCommitted()) {
            if (isCommitted()) {
                listener.caughtUp(Instant.now());
                listener.backlog(7);
                Thread.sleep(10);
            } else {
                int next = committed + 1;
                collector.send(rows("never", 0));
                collector.abort();
                commits.get(committed).forEach(collector::send);
                collector.commit("commits", Integer.toString(next));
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

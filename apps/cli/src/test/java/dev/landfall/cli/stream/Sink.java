package dev.landfall.cli.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.engine.sink.SinkListener;
import dev.landfall.engine.sink.StreamRecord;
import dev.landfall.engine.sink.StreamSink;
import dev.landfall.messages.Heartbeat;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** A sink in this JVM, fed by hand with rows of {@code shop.items (id, note)} in one partition. */
public final class Sink implements AutoCloseable, SinkListener {
    static final String PARTITION = "rows-0 first";

    final StreamSink sink;
    final List<String> notices = new CopyOnWriteArrayList<>();
    private final TestDatabase target;
    private String partition = PARTITION;
    private long offset;

    /** Options are names and values in turn. */
    public Sink(TestDatabase target, String... options) {
        Map<String, List<String>> given = new HashMap<>(
                Map.of("target", List.of(target.url()), "target-table", List.of(schema(target) + ".items")));
        for (int i = 0; i < options.length; i += 2) {
            given.put(options[i], List.of(options[i + 1]));
        }
        this.target = target;
        this.sink = new StreamSink(Options.of(OptionCatalog.ALL, given), "test", true, this);
        take(PARTITION);
    }

    private static String schema(TestDatabase target) {
        return target.url().startsWith("postgresql") ? "public" : target.name();
    }

    static TestDatabase newTarget(String product) {
        return (product.equals("postgres") ? TestServer.postgres() : TestServer.mariadb()).newDatabase("dw");
    }

    public long offset() {
        return offset;
    }

    void take(String name) {
        partition = name;
        offset = sink.take(name).orElse(0L);
    }

    /** Each row is its id, a space and its note. */
    static ChangeBatch rows(BatchHeader.Effect effect, boolean keyed, String... rows) {
        boolean changes = keyed && effect == BatchHeader.Effect.ROWS;
        List<Column> columns = new ArrayList<>(
                List.of(Column.of("id", DataType.of(TypeKind.INT32)), Column.of("note", DataType.of(TypeKind.TEXT))));
        if (changes) {
            columns.add(ControlColumns.DELETE);
        }
        TableSchema schema =
                new TableSchema(new TablePath("", "items"), columns, keyed ? List.of("id") : List.of(), null);
        RowBatchBuilder batch = new RowBatchBuilder(schema);
        for (String row : rows) {
            String[] values = row.split(" ", 2);
            batch.beginRow();
            batch.putInt(Integer.parseInt(values[0]));
            batch.putBytes(values[1].getBytes(UTF_8));
            if (changes) {
                batch.putBoolean(false);
            }
            batch.endRow();
        }
        BatchHeader header = new BatchHeader(
                new SourceName("shop", schema.path()),
                "test",
                schema,
                effect,
                null,
                changes ? ControlColumns.DELETE.name() : null,
                false);
        return new ChangeBatch(header, ChangeBatch.Piece.WHOLE, batch.build());
    }

    public static ChangeBatch changes(String... rows) {
        return rows(BatchHeader.Effect.ROWS, true, rows);
    }

    public void sendWhole(String... rows) {
        ChangeBatch all = rows(BatchHeader.Effect.SNAPSHOT, true, rows);
        send(
                ChangeBatch.mark(all.header(), ChangeBatch.Piece.FIRST),
                new ChangeBatch(all.header(), ChangeBatch.Piece.MIDDLE, all.rows()),
                ChangeBatch.mark(all.header(), ChangeBatch.Piece.LAST));
    }

    public void send(ChangeBatch... messages) {
        List<StreamRecord> batch = new ArrayList<>();
        for (ChangeBatch message : messages) {
            batch.add(new StreamRecord.Rows(partition, offset++, message));
        }
        sink.write(batch, Map.of(partition, offset));
    }

    /** As a source does that has sent everything which a table had so long ago. */
    void heartbeat(String table, Duration ago) {
        byte[] message = new Heartbeat(Instant.now().minus(ago), Set.of(Heartbeat.mark(table))).bytes();
        sink.write(
                List.of(new StreamRecord.Alive(
                        partition, offset++, Heartbeat.of(message).orElseThrow())),
                Map.of(partition, offset));
    }

    public void awaitNoneParked() {
        Await.until("nothing is parked", () -> {
            sink.drain();
            return sink.parked() == 0;
        });
    }

    public List<String> landed() {
        return target.column("select concat(id, ' ', note) from items order by id");
    }

    Outcome command(String... arguments) {
        return new Pair(target, target).onTarget(arguments);
    }

    @Override
    public void committed(TablePath table, RowCounts counts) {}

    @Override
    public void notice(String text) {
        notices.add(text);
    }

    @Override
    public void close() {
        sink.close();
    }
}

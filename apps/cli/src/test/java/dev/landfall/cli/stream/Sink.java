package dev.landfall.cli.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.row.RowBatchBuilder;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.ControlColumns;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.schema.TypeKind;
import dev.landfall.engine.land.Delivery;
import dev.landfall.engine.land.Landing;
import dev.landfall.engine.land.LandingListener;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.message.Heartbeat;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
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

/** A landing in this JVM, fed by hand with rows of {@code shop.items (id, note)} in one partition. */
public final class Sink implements AutoCloseable, LandingListener {
    static final String PARTITION = "rows-0 first";

    final Landing landing;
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
        this.landing = new Landing(Options.of(SyncOptions.ALL, given), "test", true, this);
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
        offset = landing.take(name).orElse(0L);
    }

    /** Each row is its id, a space and its note. */
    static Arrival rows(Heading.Effect effect, boolean keyed, String... rows) {
        boolean changes = keyed && effect == Heading.Effect.ROWS;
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
        Heading heading = new Heading(
                new SourceName("shop", schema.path()),
                "test",
                schema,
                effect,
                null,
                changes ? ControlColumns.DELETE.name() : null,
                false);
        return new Arrival(heading, Arrival.Piece.WHOLE, batch.build());
    }

    public static Arrival changes(String... rows) {
        return rows(Heading.Effect.ROWS, true, rows);
    }

    public void sendWhole(String... rows) {
        Arrival all = rows(Heading.Effect.SNAPSHOT, true, rows);
        send(
                Arrival.mark(all.heading(), Arrival.Piece.FIRST),
                new Arrival(all.heading(), Arrival.Piece.MIDDLE, all.rows()),
                Arrival.mark(all.heading(), Arrival.Piece.LAST));
    }

    public void send(Arrival... messages) {
        List<Delivery> batch = new ArrayList<>();
        for (Arrival message : messages) {
            batch.add(new Delivery.Rows(partition, offset++, message));
        }
        landing.land(batch, Map.of(partition, offset));
    }

    /** As a source does that has sent everything which a table had so long ago. */
    void heartbeat(String table, Duration ago) {
        byte[] message = new Heartbeat(Instant.now().minus(ago), Set.of(Heartbeat.mark(table))).bytes();
        landing.land(
                List.of(new Delivery.Alive(
                        partition, offset++, Heartbeat.of(message).orElseThrow())),
                Map.of(partition, offset));
    }

    public void awaitNoneParked() {
        Await.until("nothing is parked", () -> {
            landing.drain();
            return landing.parked() == 0;
        });
    }

    public List<String> landed() {
        return target.column("select concat(id, ' ', note) from items order by id");
    }

    Outcome command(String... arguments) {
        return new Pair(target, target).onTarget(arguments);
    }

    @Override
    public void landed(TablePath table, RowCounts counts) {}

    @Override
    public void notice(String text) {
        notices.add(text);
    }

    @Override
    public void close() {
        landing.close();
    }
}

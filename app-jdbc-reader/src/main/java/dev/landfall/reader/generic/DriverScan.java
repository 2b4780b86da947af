package dev.landfall.reader.generic;

import static dev.landfall.connector.source.SplitPlan.SMALL_ROWS;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Cursor;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.jdbc.generic.DriverLogin;
import dev.landfall.jdbc.generic.DriverTable;
import dev.landfall.jdbc.query.UserSql;
import dev.landfall.reader.split.Bounds;
import dev.landfall.reader.split.Splitter;
import dev.landfall.reader.table.SharedStreams;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/**
 * A scan of one table through a user's driver. There is no snapshot that several queries could share, so its splits
 * take their rows from one query.
 */
sealed class DriverScan implements Scan permits DriverCursorScan {
    private final DriverLogin login;
    private final DriverRows rows;
    private final TableSchema schema;
    private final SharedStreams shares;
    private final CopyOnWriteArrayList<String> notes = new CopyOnWriteArrayList<>();

    DriverScan(DriverLogin login, DriverRows rows, TableSchema schema) {
        this.login = login;
        this.rows = rows;
        this.schema = schema;
        this.shares = new SharedStreams(schema.path());
    }

    /** @param stored whether it is a plain table, whose rows are cheap to count */
    static DriverScan of(DriverLogin login, DriverTable table, boolean stored, Selection selection) {
        DriverRows rows = new DriverRows(table, stored, List.of(), "", null);
        String where = selection.where();
        if (where != null) {
            rows = rows.where(UserSql.STANDARD.condition(where));
            check(login, rows.where("1 = 0"));
        }
        if (!selection.allowRowSecurity()) {
            login.product().refuseRowSecurity(login, rows.where("1 = 0").select("1"));
        }
        return new DriverScan(login, rows, selection.keyed(table.schema()));
    }

    private static void check(DriverLogin login, DriverRows none) {
        try {
            login.call(connection -> none.run(connection, none.select("1"), 1).next());
        } catch (LandfallException e) {
            throw e.asMistake("--where is not a condition on %s."
                    .formatted(none.table().schema().path()));
        }
    }

    @Override
    public TableSchema schema() {
        return schema;
    }

    @Override
    public List<String> notes() {
        return List.copyOf(notes);
    }

    @Override
    public Scan since(Cursor cursor) {
        return new DriverCursorPlanner(login, rows, schema, cursor).plan();
    }

    @Override
    public SplitPlan split(SplitHints hints) {
        String splitKey = hints.splitKey();
        if (splitKey != null) {
            notes.addIfAbsent(
                    "The splits of %s share one query, as on every jdbc: source, so they are not ranges of %s."
                            .formatted(
                                    schema.path(),
                                    schema.resolve(splitKey, "--split-key").name()));
        }
        int seen = rows.stored() ? login.call(this::countSome) : 0;
        boolean small = rows.stored() && seen < SMALL_ROWS;
        int count = requireNonNullElse(hints.splits(), small ? 1 : hints.channels());
        if (count == 1 || !rows.order().isEmpty()) {
            return Splitter.whole(seen);
        }
        Bounds share = new Bounds.Share(UUID.randomUUID().toString());
        shares.offer(share, () -> DriverReader.open(login, rows, schema, 0));
        return new SplitPlan(
                IntStream.rangeClosed(1, count).mapToObj(share::toSplit).toList(), false, seen);
    }

    private int countSome(Connection connection) throws SQLException {
        ResultSet some = rows.run(connection, rows.orderedBy("").select("1"), SMALL_ROWS);
        int count = 0;
        while (count < SMALL_ROWS && some.next()) {
            count++;
        }
        return count;
    }

    @Override
    public SplitReader open(Split split) {
        return Bounds.of(split) instanceof Bounds.Whole
                ? DriverReader.open(login, rows, schema, 0)
                : shares.open(split);
    }

    @Override
    public RowBatch sample(int limit) {
        try (SplitReader reader = DriverReader.open(login, rows, schema, limit)) {
            return requireNonNullElse(reader.next(), new RowBatchBuilder(schema).build());
        }
    }
}

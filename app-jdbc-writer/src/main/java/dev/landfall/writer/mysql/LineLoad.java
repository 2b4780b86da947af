package dev.landfall.writer.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.packed.Fields;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.LocalInfile;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.MySqlServer;
import dev.landfall.ledger.Load;
import dev.landfall.writer.BulkLoad;
import dev.landfall.writer.PublishRejects;
import dev.landfall.writer.TabSeparated;
import dev.landfall.writer.TableDesign;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Loads rows into a staging table, each attempt under a savepoint: with LOAD DATA LOCAL, or with INSERTs where the server
 * has that turned off or a JSON value needs an expression. Both can change a value with only a warning, so any warning refuses the attempt.
 */
final class LineLoad implements BulkLoad {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;
    private static final int INSERT_BYTES = 1024 * 1024;

    private final Session session;
    private final MySqlServer server;
    private final StagingTable stage;
    private final TableSchema staged;
    private final List<ValueWriter> writers;
    private final Map<String, String> stamps;
    private final List<String> key;
    private final long firstPosition;
    private final TabSeparated lines = new TabSeparated(8 * 1024);
    private final Map<Cell, String> jsonReplacements = new HashMap<>();
    private int rows;
    private @Nullable Refusal unfit;

    private record Cell(int row, int column) {}

    LineLoad(Session session, MySqlServer server, StagingTable stage, TableDesign design, Load load, int split) {
        this.session = session;
        this.server = server;
        this.stage = stage;
        this.staged = design.staged();
        this.writers = staged.columns().stream()
                .map(column -> new ValueWriter(column, isRequired(design, column)))
                .toList();
        this.stamps = stage.keepsPositions() ? Map.of() : stamps(design, load.runId());
        this.key = design.write().key();
        this.firstPosition = (long) split << PublishRejects.ROW_BITS;
    }

    /** The server would put a serial number or the time in place of some NULLs. A column that leaves the key takes them. */
    private static boolean isRequired(TableDesign design, Column column) {
        String name = column.name();
        boolean leavesKey = design.changes(SchemaChange.ChangeKey.class).stream()
                .anyMatch(key -> key.from().contains(name));
        return design.write().key().contains(name)
                || design.written().key().contains(name)
                || (!column.nullable() && !leavesKey);
    }

    /** What the control columns get. */
    static Map<String, String> stamps(TableDesign design, long runId) {
        return design.stamped()
                ? Map.of(ControlColumns.SYNCED_AT.name(), "now(6)", ControlColumns.RUN_ID.name(), Long.toString(runId))
                : Map.of();
    }

    @Override
    public void begin() {
        lines.clear();
        jsonReplacements.clear();
        rows = 0;
        unfit = null;
    }

    @Override
    public void send(RowBatch batch, int from, int to) {
        boolean changes = staged.columns().contains(ControlColumns.DELETE);
        for (int row = from; row < to && unfit == null; row++, rows++) {
            // A delete has no values but its key, and its mark is the row's last byte.
            boolean delete = changes && batch.isDelete(row);
            Fields fields = new Fields(batch.data(), batch.offset(row));
            for (int i = 0; i < writers.size(); i++) {
                ValueWriter writer = writers.get(i);
                String fault = fields.next()
                        ? writer.write(fields, lines)
                        : writer.writeNull(
                                lines,
                                delete && !key.contains(staged.columns().get(i).name()));
                if (fault != null) {
                    unfit = new Refusal(rows, i, fault);
                    return;
                }
                if (!writer.jsonReplacements().isEmpty()) {
                    jsonReplacements.put(new Cell(rows, i), writer.jsonReplacements());
                }
                if (fields.length() > server.maxPacket()) {
                    server.checkPacket("A value of " + staged.path(), fields.length());
                }
            }
            if (stage.keepsPositions()) {
                lines.add(firstPosition + batch.position(row));
            }
            lines.endLine();
        }
    }

    @Override
    public @Nullable Refusal end() {
        if (unfit != null) {
            return unfit;
        }
        session.execute("savepoint attempt");
        Refusal refusal = server.localInfile() && jsonReplacements.isEmpty() ? check(0, rows, this::load) : insert();
        if (refusal != null) {
            session.execute("rollback to attempt");
        }
        return refusal;
    }

    private long load() {
        List<String> fields = new ArrayList<>();
        List<String> assignments = new ArrayList<>();
        for (int i = 0; i < writers.size(); i++) {
            String column = SQL.quote(staged.columns().get(i).name());
            String variable = "@field" + i;
            String decoded = writers.get(i).decode(variable);
            fields.add(decoded.equals(variable) ? column : variable);
            if (!decoded.equals(variable)) {
                assignments.add(column + " = " + decoded);
            }
        }
        if (stage.keepsPositions()) {
            fields.add(StagingTable.POSITION);
        }
        stamps.forEach((column, value) -> assignments.add(column + " = " + value));
        return LocalInfile.load(
                session,
                "into table " + stage.name() + " character set utf8mb4 (" + String.join(", ", fields) + ")"
                        + (assignments.isEmpty() ? "" : " set " + String.join(", ", assignments)),
                new ByteArrayInputStream(lines.data(), 0, lines.length()));
    }

    private @Nullable Refusal insert() {
        String start = "insert into " + stage.name() + " (" + SQL.quoteAll(staged.columnNames())
                + (stage.keepsPositions() ? ", " + StagingTable.POSITION : "")
                + stamps.keySet().stream().map(column -> ", " + column).collect(joining()) + ") values ";
        // A character takes at most three bytes.
        long room = Math.min(INSERT_BYTES, server.maxPacket() / 3) - start.length();
        StringBuilder values = new StringBuilder();
        int first = 0;
        int at = 0;
        for (int row = 0; row < rows; row++) {
            int end = at;
            while (lines.data()[end] != '\n') {
                end++;
            }
            String tuple;
            try {
                tuple = tuple(
                        row,
                        UTF_8.newDecoder()
                                .decode(ByteBuffer.wrap(lines.data(), at, end - at))
                                .toString());
            } catch (CharacterCodingException e) {
                return new Refusal(row, -1, "The row has text that is not UTF-8.");
            }
            if (row > first && values.length() + tuple.length() > room) {
                Refusal refusal = insert(first, row, start + values);
                if (refusal != null) {
                    return refusal;
                }
                values.setLength(0);
                first = row;
            }
            values.append(row > first ? "," : "").append(tuple);
            at = end + 1;
        }
        return insert(first, rows, start + values);
    }

    private @Nullable Refusal insert(int from, int to, String statement) {
        if (statement.length() > server.maxPacket() / 3) {
            server.checkPacket("A row of " + staged.path(), statement.getBytes(UTF_8).length + 16L);
        }
        return check(from, to, () -> session.execute(statement));
    }

    /** A line's escapes mean the same in a string constant. */
    private String tuple(int row, String line) {
        StringJoiner tuple = new StringJoiner(",", "(", ")");
        String[] fields = line.split("\t", -1);
        for (int i = 0; i < fields.length; i++) {
            String constant = fields[i].equals("\\N") ? "null" : "'" + fields[i].replace("'", "''") + "'";
            String replacements = jsonReplacements.get(new Cell(row, i));
            if (replacements != null) {
                constant = "json_replace(" + constant + replacements + ")";
            }
            tuple.add(i < writers.size() ? writers.get(i).decode(constant) : constant);
        }
        stamps.values().forEach(tuple::add);
        return tuple.toString();
    }

    /** Runs a statement that is to add a range of the attempt's rows. */
    private @Nullable Refusal check(int from, int to, Supplier<Long> statement) {
        String message;
        try {
            long added = statement.get();
            // The count includes the warnings that max_error_count leaves unlisted. On MySQL a SELECT would clear them.
            if (session.number("show count(*) warnings") == 0 && added == to - from) {
                return null;
            }
            message = session.first("show warnings limit 1", row -> row.getString(3))
                    .orElse(
                            "The target would change or skip the row, and gives no reason while its max_error_count is 0");
        } catch (LandfallException e) {
            if (!RowErrors.isCausedByRow(e)) {
                throw e;
            }
            message = RowErrors.message(e);
        }
        Integer row = RowErrors.row(message);
        String reason = RowErrors.reason(message);
        return new Refusal(row == null ? null : from + row, RowErrors.column(reason, staged), reason);
    }
}

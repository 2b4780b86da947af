package dev.landfall.writer.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.writer.PublishRejects;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Applies statements to all staged rows, except those that the target refuses. It tries all rows at once, and after a
 * refusal narrows down to the bad rows by their positions. In the SQL, {@code s} is a staged row.
 */
final class StagedRows {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;
    private static final String POSITION = "s." + StagingTable.POSITION;
    private static final int WINDOW = 1000;
    private static final int FETCHED_POSITIONS = 100_000;
    private static final int FETCHED_ROWS = 100;

    private final Session session;
    private final StagingTable stage;
    private final TableSchema staged;
    private final PublishRejects rejects;
    private final Map<Long, LandfallException> waiting = new LinkedHashMap<>();
    private boolean refersToItself;

    /** Builds the statements that write the staged rows which meet a condition. */
    interface Statements {
        List<String> of(String condition);
    }

    StagedRows(Session session, StagingTable stage, TableSchema staged, PublishRejects rejects) {
        this.session = session;
        this.stage = stage;
        this.staged = staged;
        this.rejects = rejects;
    }

    String table() {
        return stage.name();
    }

    String staged() {
        return stage.name() + " s";
    }

    boolean hasRejects() {
        return rejects.counts().rejected() > 0;
    }

    boolean keepsPositions() {
        return stage.keepsPositions();
    }

    /** Says that a row may have to wait for another, since the table refers to itself. */
    void expectParentsAmongThem() {
        refersToItself = true;
    }

    void apply(Statements statements) {
        LandfallException error = attempt(statements.of("true"));
        if (error == null) {
            return;
        }
        if (!stage.keepsPositions() || attempt(statements.of("false")) != null) {
            throw error;
        }
        for (List<Long> window = after(-1); !window.isEmpty(); window = after(window.get(window.size() - 1))) {
            isolate(statements, window);
        }
        // Turning round each time settles a chain in one pass, whichever way it runs.
        List<Long> left = new ArrayList<>(waiting.keySet());
        do {
            Collections.reverse(left);
        } while (left.removeIf(place -> attempt(statements.of(between(place, place))) == null));
        left.forEach(place -> reject(place, requireNonNull(waiting.get(place))));
        waiting.clear();
    }

    private List<Long> after(long position) {
        return positions(staged(), POSITION + " > " + position, WINDOW);
    }

    private List<Long> positions(String from, String condition, int limit) {
        return session.query(
                "select " + StagingTable.POSITION + " from " + from + " where " + condition + " order by 1 limit "
                        + limit,
                row -> row.getLong(1));
    }

    private void isolate(Statements statements, List<Long> places) {
        long first = places.get(0);
        LandfallException error =
                rejects.gatheredEnough() ? null : attempt(statements.of(between(first, places.get(places.size() - 1))));
        if (error == null) {
            return;
        }
        if (places.size() > 1) {
            isolate(statements, places.subList(0, places.size() / 2));
            isolate(statements, places.subList(places.size() / 2, places.size()));
        } else if (refersToItself && RowErrors.isForeignKey(error)) {
            waiting.put(first, error);
        } else {
            reject(first, error);
        }
    }

    private @Nullable LandfallException attempt(List<String> statements) {
        session.execute("savepoint attempt");
        try {
            statements.forEach(session::execute);
            return null;
        } catch (LandfallException e) {
            if (!RowErrors.isCausedByRow(e)) {
                throw e;
            }
            session.execute("rollback to attempt");
            return e;
        }
    }

    /** Makes rejects of all rows that meet a condition, and takes them out. */
    void rejectAll(String condition, String reason) {
        rejectAll(staged(), condition, reason);
    }

    /** Likewise for a condition that has another name for the row. Tells whether any were taken out, and more may be. */
    boolean rejectAllAs(String alias, String condition, String reason) {
        long before = rejects.counts().rejected();
        rejectAll(stage.name() + " " + alias, condition, reason);
        return rejects.counts().rejected() > before && !rejects.gatheredEnough();
    }

    /** Likewise for the rows that do not meet a user's condition, which may mention the table's name. */
    void rejectOutside(String condition, String reason) {
        rejectAll(stage.name() + " " + SQL.quote(staged.path().name()), condition + " is not true", reason);
    }

    private void rejectAll(String from, String condition, String reason) {
        List<Long> found;
        do {
            found = positions(from, condition, FETCHED_POSITIONS);
            for (int i = 0; i < found.size() && !rejects.gatheredEnough(); i += FETCHED_ROWS) {
                String these = found.subList(i, Math.min(i + FETCHED_ROWS, found.size())).stream()
                        .map(String::valueOf)
                        .collect(joining(", ", StagingTable.POSITION + " in (", ")"));
                store(these, -1, reason);
                session.execute("delete from " + stage.name() + " where " + these);
            }
        } while (found.size() == FETCHED_POSITIONS && !rejects.gatheredEnough());
    }

    void countFiltered(long rows) {
        rejects.countFiltered(rows);
    }

    /** Takes out the rows that meet a condition, and counts them as filtered. */
    void filterAll(String condition) {
        rejects.countFiltered(remove(condition));
    }

    /** DISTINCT makes the server find them all first, without which a DELETE may not read its own table. */
    long remove(String condition) {
        return session.execute("delete d from " + stage.name() + " d join (select distinct " + POSITION + " from "
                + staged() + " where " + condition + " limit " + Long.MAX_VALUE + ") found using ("
                + StagingTable.POSITION
                + ")");
    }

    private void reject(long place, LandfallException error) {
        String reason = RowErrors.reason(error);
        store(between(place, place), RowErrors.column(reason, staged), reason);
    }

    private void store(String condition, int column, String reason) {
        int width = staged.columns().size();
        String texts = staged.columns().stream().map(StagedRows::text).collect(joining(", "));
        session.query("select " + texts + ", " + POSITION + " from " + staged() + " where " + condition, row -> {
            List<@Nullable String> values = new ArrayList<>();
            for (int i = 1; i <= width; i++) {
                boolean bytes = staged.columns().get(i - 1).type().kind() == TypeKind.BYTES;
                byte[] value = row.getBytes(i);
                values.add(
                        value == null
                                ? null
                                : bytes ? "\\x" + HexFormat.of().formatHex(value) : new String(value, UTF_8));
            }
            rejects.add(row.getLong(width + 1), values, column, reason);
            return true;
        });
    }

    /** An expression for a value as a reject spells it. */
    private static String text(Column column) {
        String name = SQL.quote(column.name());
        return switch (column.type().kind()) {
            case BYTES -> name;
            case BOOLEAN -> "elt(" + name + " + 1, 'false', 'true')";
            case BITS -> "lpad(bin(" + name + " + 0), " + column.type().size() + ", '0')";
            case FLOAT32, FLOAT64 -> "cast(" + name + " * 1e0 as char)";
            case INSTANT ->
                "concat("
                        + (SqlType.of(column).is("timestamp")
                                ? "cast(%s as datetime(%s))"
                                        .formatted(
                                                MySqlDialect.inUtc(name),
                                                column.type().bounded()
                                                        ? column.type().size()
                                                        : 6)
                                : name)
                        + ", '+00')";
            default -> "cast(" + name + " as char)";
        };
    }

    private static String between(long first, long last) {
        return POSITION + " between " + first + " and " + last;
    }
}

package dev.landfall.writer.postgres;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.writer.PublishRejects;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ServerErrorMessage;

/**
 * Applies a statement to all staged rows, except those that the target refuses. It tries all rows at once, and after a
 * refusal narrows down to the bad rows by their physical location in the staging table.
 */
final class StagedRows {
    /** A row's place is its page, then this many bits for its slot on the page. */
    private static final int SLOT_BITS = 11;

    private static final long FIRST_WINDOW = 32L << SLOT_BITS;
    private static final int FETCHED_ROWS = 100;
    private static final String MISSING_PARENT = "23503";
    private static final String TAKEN = "23505";
    private static final int MOST_CLASHES = 1000;

    private final Session session;
    private final StagingTable stage;
    private final TableSchema written;
    private final PublishRejects rejects;
    private final Map<Long, ServerErrorMessage> deferred = new LinkedHashMap<>();
    private boolean refersToItself;
    private boolean valuesMove;
    private long changed;
    private LongSupplier gained = () -> 0;

    StagedRows(Session session, StagingTable stage, TableSchema written, PublishRejects rejects) {
        this.session = session;
        this.stage = stage;
        this.written = written;
        this.rejects = rejects;
    }

    /**
     * Applies an INSERT of every row, and counts the rows that the table's triggers drop as filtered.
     *
     * @param rowsGained a running count of the rows that have landed, for statements whose own count may leave some out
     */
    void insert(UnaryOperator<String> statement, LongSupplier rowsGained) {
        changed = 0;
        gained = rowsGained;
        apply(statement);
        if (!rejects.gatheredEnough()) {
            rejects.countFiltered(Math.max(0, rejects.counts().written() - changed));
        }
    }

    /** Applies the statement that is made from a condition on the staging table. */
    void apply(UnaryOperator<String> statement) {
        apply(statement, null);
    }

    /**
     * Likewise for changes, of which one may take a unique value that another gives up.
     *
     * @param valueSwap gives, for a condition, a statement that writes such rows all at once
     */
    void apply(UnaryOperator<String> statement, @Nullable Function<String, Optional<String>> valueSwap) {
        valuesMove = valueSwap != null;
        // A deferred constraint would speak only at the commit, too late to tell which row broke it.
        session.execute("set constraints all immediate");
        if (attempt(statement.apply("true")) == null) {
            return;
        }
        refersToItself = session.test(
                "select exists (select from pg_constraint where conrelid = ?::regclass and confrelid = conrelid)",
                PostgresDialect.INSTANCE.quote(written.path()));
        long end = session.number(
                        "select pg_relation_size(?::regclass) / current_setting('block_size')::int", stage.name())
                << SLOT_BITS;
        for (long from = 0; from < end; from += FIRST_WINDOW) {
            isolate(statement, from, from + FIRST_WINDOW);
        }
        if (valueSwap != null && deferred.size() > 1) {
            // Whether or not this works, each row is tried again below.
            valueSwap
                    .apply(deferred.keySet().stream().map(StagedRows::tid).collect(joining(", ", "ctid in (", ")")))
                    .ifPresent(this::attempt);
        }
        // A row's parent may have come later in the same table, or its unique value have been given up later.
        boolean adopted = true;
        while (adopted) {
            adopted = deferred.keySet().removeIf(place -> attempt(statement.apply(between(place, place + 1))) == null);
        }
        deferred.forEach(this::reject);
        deferred.clear();
    }

    private void isolate(UnaryOperator<String> statement, long from, long to) {
        ServerErrorMessage error = rejects.gatheredEnough() ? null : attempt(statement.apply(between(from, to)));
        if (error == null) {
            return;
        }
        if (to - from > 1) {
            long middle = (from + to) >>> 1;
            isolate(statement, from, middle);
            isolate(statement, middle, to);
        } else if ((refersToItself && MISSING_PARENT.equals(error.getSQLState()))
                || (valuesMove && TAKEN.equals(error.getSQLState()) && deferred.size() < MOST_CLASHES)) {
            deferred.put(from, error);
        } else {
            reject(from, error);
        }
    }

    private @Nullable ServerErrorMessage attempt(String statement) {
        try {
            session.execute("savepoint attempt");
            long before = gained.getAsLong();
            long counted = session.execute(statement);
            changed += Math.max(counted, gained.getAsLong() - before);
            session.execute("release attempt");
            return null;
        } catch (LandfallException e) {
            ServerErrorMessage error = RowErrors.of(e);
            if (error == null) {
                throw RowSecurity.explain(e, written.path());
            }
            session.execute("rollback to attempt; release attempt");
            return error;
        }
    }

    boolean hasRejects() {
        return rejects.counts().rejected() > 0;
    }

    /** Makes rejects of all rows that meet a condition, and takes them out. */
    void rejectAll(String condition, String reason) {
        session.execute("declare refused cursor for " + selectTexts(condition));
        long found = 0;
        for (int fetched = 1; fetched > 0 && !rejects.gatheredEnough(); found += fetched) {
            fetched = store("fetch " + FETCHED_ROWS + " from refused", -1, reason);
        }
        session.execute("close refused");
        if (found > 0) {
            session.execute("delete from " + aliased() + " where " + condition);
        }
    }

    /** Takes out the rows {@code s} that meet a condition, and counts them as filtered. */
    void filterAll(String condition) {
        rejects.countFiltered(session.execute("delete from " + stage.name() + " s where " + condition));
    }

    /** Under the table's name, which a user's condition may mention. */
    private String aliased() {
        return stage.name() + " as "
                + PostgresDialect.INSTANCE.quote(written.path().name());
    }

    private String selectTexts(String condition) {
        return written.columnNames().stream()
                        .map(column -> PostgresDialect.INSTANCE.quote(column) + "::text")
                        .collect(joining(", ", "select ", ", "))
                + (stage.keepsPositions() ? StagingTable.POSITION : "0") + " from " + aliased() + " where " + condition;
    }

    /** Returns how many rows the query gave. */
    private int store(String query, int column, String reason) {
        int width = written.columns().size();
        return session.query(query, row -> {
                    List<@Nullable String> values = new ArrayList<>();
                    for (int i = 1; i <= width; i++) {
                        values.add(row.getString(i));
                    }
                    rejects.add(row.getLong(width + 1), values, column, reason);
                    return true;
                })
                .size();
    }

    private void reject(long place, ServerErrorMessage error) {
        if (store(selectTexts(between(place, place + 1)), RowErrors.column(error, written), RowErrors.reason(error))
                == 0) {
            // The statement fails with no row at all, as it does under a statement's trigger.
            throw LandfallException.failed("The target says: " + RowErrors.reason(error));
        }
    }

    private static String between(long from, long to) {
        return "ctid >= " + tid(from) + " and ctid < " + tid(to);
    }

    private static String tid(long place) {
        return "'(" + (place >>> SLOT_BITS) + "," + (place & ((1 << SLOT_BITS) - 1)) + ")'";
    }
}

package dev.landfall.writer.postgres;

import static java.util.stream.Collectors.joining;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.schema.SchemaChange;
import dev.landfall.core.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDdl;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.writer.PublishRejects;
import dev.landfall.writer.TableDesign;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOut;

/**
 * Publishes by writing the staged rows into the target itself. That writes them twice, but whatever is attached to the
 * table stays, and any snapshot sees the old rows or the new.
 */
final class Refill {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final String REFERENCED_COLUMNS = """
            select attname from pg_attribute where attrelid = ?::regclass and attnum = any ((
              select confkey from pg_constraint where contype = 'f' and confrelid = attrelid order by oid limit 1)::int2[])
            """;

    private static final String CAN_FREEZE = """
            select relkind = 'r' and not relhassubclass and not relhastriggers and not row_security_active(oid)
              from pg_class where oid = ?::regclass
            """;

    private final Session session;
    private final Stage stage;
    private final TableDesign design;
    private final PublishRejects rejects;
    private final TablePath path;
    private final String target;
    private final List<String> columns;

    Refill(Session session, Stage stage, TableDesign design, PublishRejects rejects) {
        this.session = session;
        this.stage = stage;
        this.design = design;
        this.rejects = rejects;
        this.path = design.path();
        this.target = SQL.quote(path);
        this.columns = design.withControlColumns().columnNames();
    }

    /** The statement that drops a table's primary key, if it has one. */
    static Optional<String> dropKey(Session session, TablePath table) {
        return session.first(
                "select conname from pg_constraint where conrelid = ?::regclass and contype = 'p'",
                row -> PostgresDdl.dropKey(table, row.getString(1)),
                SQL.quote(table));
    }

    /** Publishes within the session's transaction. */
    void publish() {
        if (design.current() == null) {
            PostgresDdl.create(path, design.withControlColumns()).forEach(session::execute);
            addKey();
            insert("");
        } else {
            Locks.againstWriters(session, path);
            replace();
        }
        session.execute("drop table " + stage.name());
    }

    private void replace() {
        boolean rewritten = alter();
        List<String> referenced = session.texts(REFERENCED_COLUMNS, target);
        if (referenced.isEmpty()) {
            if (!rewritten || !tryFrozen()) {
                session.execute("delete from " + target);
                changeKey();
                insert("");
            }
            return;
        }
        // Deleting a row that is about to come back would fail on other tables' foreign keys, or cascade into them.
        session.execute("analyze " + stage.name() + "; delete from " + target + " t where not exists (select from "
                + stage.name() + " s where "
                + referenced.stream()
                        .map(column -> "s." + SQL.quote(column) + " = t." + SQL.quote(column))
                        .collect(joining(" and "))
                + ")");
        changeKey();
        insert(" on conflict (" + SQL.quoteAll(referenced) + ") do update set "
                + columns.stream()
                        .filter(column -> !referenced.contains(column))
                        .map(column -> SQL.quote(column) + " = excluded." + SQL.quote(column))
                        .collect(joining(", ")));
    }

    /** Applies the model's changes, and tells whether the server wrote the table anew to do so. */
    private boolean alter() {
        List<String> statements = PostgresDdl.alter(path, design.changes());
        if (design.changes(SchemaChange.SetComment.class).size()
                == design.changes().size()) {
            statements.forEach(session::execute);
            return false;
        }
        List<String> widened = design.changes(SchemaChange.WidenColumn.class).stream()
                .map(SchemaChange.WidenColumn::column)
                .toList();
        Views views = Views.using(session, path, widened);
        views.checkRebuildable();
        if (!Locks.againstReaders(session, path, views, PATIENCE)) {
            throw LandfallException.retryable(path + " must be altered, but a long transaction is reading it.");
        }
        String file = "select pg_relation_filenode(?::regclass)";
        long before = session.number(file, target);
        if (changesKey()) {
            dropKey(session, path).ifPresent(session::execute);
        }
        views.rebuildAround(() -> statements.forEach(session::execute));
        return session.number(file, target) != before;
    }

    /**
     * A table that was written anew looks empty to snapshots from before, unless its rows are frozen: then they see the
     * new ones. Only COPY can freeze, so the rows make a round trip.
     */
    private boolean tryFrozen() {
        if (!session.test(CAN_FREEZE, target)) {
            return false;
        }
        session.execute("savepoint freezing; truncate " + target);
        changeKey();
        String names = " (" + SQL.quoteAll(columns) + ")";
        Session reading = session.database().session();
        try {
            CopyOut out = reading.connection()
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut("copy " + stage.name() + names + " to stdout");
            CopyIn in = session.connection()
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("copy " + target + names + " from stdin (freeze)");
            for (byte[] row = out.readFromCopy(); row != null; row = out.readFromCopy()) {
                in.writeToCopy(row, 0, row.length);
            }
            in.endCopy();
            return true;
        } catch (SQLException e) {
            if (RowErrors.of(e) == null) {
                session.discard();
                throw session.database().failure(e);
            }
            session.execute("rollback to freezing");
            return false;
        } finally {
            reading.discard();
        }
    }

    private boolean changesKey() {
        return !design.changes(SchemaChange.ChangeKey.class).isEmpty();
    }

    private void changeKey() {
        if (changesKey()) {
            addKey();
        }
    }

    private void addKey() {
        if (!design.written().key().isEmpty()) {
            session.execute(PostgresDdl.addKey(
                    path, PostgresDdl.keyName(path), design.written().key()));
        }
    }

    private void insert(String onConflict) {
        String names = SQL.quoteAll(columns);
        new StagedRows(session, stage, design.written(), rejects)
                .apply(rows -> "insert into " + target + " (" + names + ") overriding system value select " + names
                        + " from " + stage.name() + " where " + rows + onConflict);
    }
}

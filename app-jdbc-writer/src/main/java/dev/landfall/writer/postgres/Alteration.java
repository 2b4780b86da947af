package dev.landfall.writer.postgres;

import dev.landfall.connector.name.OdsNames;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDdl;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.ledger.jdbc.DdlScope;
import dev.landfall.writer.TableDesign;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Makes a load's changes to its table's model, within the transaction that publishes it. */
final class Alteration {
    private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(20);

    private final Session session;
    private final TableDesign design;
    private final TablePath path;

    Alteration(Session session, TableDesign design) {
        this.session = session;
        this.design = design;
        this.path = design.path();
    }

    /** The statement that drops a table's primary key, if it has one. */
    static Optional<String> dropKey(Session session, TablePath table) {
        return session.first(
                "select conname from pg_constraint where conrelid = ?::regclass and contype = 'p'",
                row -> PostgresDdl.dropKey(table, row.getString(1)),
                PostgresDialect.INSTANCE.quote(table));
    }

    /** A table that a user has renamed, as to keep it, still has the key that was named after this one. */
    static String freeKeyName(Session session, TablePath table) {
        String name = PostgresDdl.keyName(table);
        while (session.test(
                "select to_regclass(?) is not null",
                PostgresDialect.INSTANCE.quote(new TablePath(table.schema(), name)))) {
            name = OdsNames.suffixed(table.name() + "_pkey", "key after " + name);
        }
        return name;
    }

    /** Makes all but a new key, and returns whether the server wrote the table anew to do so. */
    boolean apply() {
        List<String> statements = PostgresDdl.alter(path, design.changes());
        if (design.changes(SchemaChange.SetComment.class).size()
                == design.changes().size()) {
            statements.forEach(session::execute);
            return false;
        }
        List<String> widened = design.changes(SchemaChange.WidenColumn.class).stream()
                .map(SchemaChange.WidenColumn::column)
                .toList();
        Views.using(session, path, widened).checkRebuildable();
        Locks.againstWriters(session, path);
        Views inTheWay = Rebinding.isPending(session, path)
                ? Views.lockable(session, path)
                : Views.using(session, path, widened);
        Locks.forAlteration(session, path, inTheWay, LOCK_TIMEOUT);
        long before = file();
        if (design.changesKey()) {
            dropKey(session, path).ifPresent(session::execute);
        }
        // While this waited for its locks, another table's load may have made the same views again.
        Views.using(session, path, widened).rebuildAround(() -> statements.forEach(session::execute));
        rebindViews();
        return file() != before;
    }

    /** Gives the table, or its new columns, the views that were written for their names. */
    void rebindViews() {
        if (design.current() == null
                || !design.changes(SchemaChange.AddColumn.class).isEmpty()) {
            new Rebinding(session, DdlScope.of(path, design.model())).apply();
        }
    }

    /** Adds the key of a new table, or a changed key, once no row that is about to go stands in its way. */
    void addKey() {
        List<String> key = design.written().key();
        if ((design.current() == null || design.changesKey()) && !key.isEmpty()) {
            session.execute(PostgresDdl.addKey(path, freeKeyName(session, path), key));
        }
    }

    private long file() {
        return session.number("select pg_relation_filenode(?::regclass)", PostgresDialect.INSTANCE.quote(path));
    }
}

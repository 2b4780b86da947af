package dev.landfall.writer.postgres;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.Write;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDdl;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.writer.TableDesign;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Publishes a load by renaming the staging table to the target's name, so that no row is written twice. When an attempt
 * fails, the caller falls back to the {@link Merger}.
 */
final class TableSwap {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;
    private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(3);

    /** Below this size a merge is as quick, and never holds a reader up. */
    private static final long WORTHWHILE_BYTES = 4 * 1024 * 1024;

    private final Session session;
    private final StagingTable stage;
    private final TableDesign design;
    private final TablePath path;
    private final String target;

    TableSwap(Session session, StagingTable stage, TableDesign design) {
        this.session = session;
        this.stage = stage;
        this.design = design;
        this.path = design.path();
        this.target = SQL.quote(path);
    }

    /**
     * Publishes within the session's transaction, or returns false and leaves the transaction as it was. Whatever goes
     * wrong here, a merge either gets past it, as with a duplicate key, or reports it.
     */
    boolean tryPublish(int splits) {
        if (stage.keepsPositions()
                || !design.plan().before().isEmpty()
                || (design.current() != null && !isWorthSwapping())) {
            return false;
        }
        return attempt(() -> design.current() == null ? moveIn(splits) : swap());
    }

    /**
     * Like {@link #tryPublish}, for changes that make a new table. Usually none is a delete and no two have the same
     * key, which building the key proves.
     */
    boolean tryPublishChanges(int splits) {
        String delete = ControlColumns.DELETE.name();
        return design.current() == null
                && !design.written().key().isEmpty()
                && design.plan().isJust(new Write.Changes(design.written().key()))
                && session.number("select pg_table_size(?::regclass)", stage.name()) >= WORTHWHILE_BYTES
                && !session.test("select exists (select from " + stage.name() + " where " + delete + ")")
                && attempt(() -> {
                    session.execute(
                            "alter table " + stage.name() + " drop " + delete + ", drop " + StagingTable.POSITION);
                    return moveIn(splits);
                });
    }

    /**
     * Like {@link #tryPublish}, for an append to a table that has no rows. Its indexes are quicker to build than to
     * fill.
     */
    boolean tryPublishFirstRows() {
        return design.current() != null
                && design.plan().isJust(new Write.Append(null))
                && isEmpty()
                && isWorthSwapping()
                && TableDependencies.canBeCarriedOver(session, path)
                && attempt(() -> {
                    session.execute("alter table " + stage.name() + " drop " + StagingTable.POSITION);
                    return swap();
                });
    }

    private boolean isEmpty() {
        return session.test("select not exists (select from " + target + ")");
    }

    private boolean attempt(BooleanSupplier renaming) {
        session.execute("savepoint renaming");
        try {
            if (renaming.getAsBoolean()) {
                return true;
            }
        } catch (LandfallException e) {

            if (e.kind() == LandfallException.Kind.TRANSIENT) {
                throw e;
            }
        }
        session.execute("rollback to renaming");
        return false;
    }

    private boolean isWorthSwapping() {
        return design.changes(SchemaChange.WidenColumn.class).isEmpty()
                && !design.changesKey()
                && session.number(
                                "select pg_table_size(?::regclass) + pg_table_size(?::regclass)", stage.name(), target)
                        >= WORTHWHILE_BYTES
                // The ledger knows the columns that views have followed by this very table.
                && !Rebinding.isPending(session, path);
    }

    private boolean moveIn(int splits) {
        // The rows of a single split appear all at once, to any snapshot.
        OldSnapshots snapshots = splits == 1 ? null : new OldSnapshots(session.database());
        List<String> key = design.written().key();
        if (!key.isEmpty()) {
            session.execute(PostgresDdl.addKey(stage.path(), indexName(0), key));
        }
        if (snapshots != null && !snapshots.endWithin(LOCK_TIMEOUT)) {
            return false;
        }
        takeName(key.isEmpty() ? List.of() : List.of(Alteration.freeKeyName(session, path)));
        Grants.giveSchemaDefaults(session, path);
        return true;
    }

    private boolean swap() {
        OldSnapshots snapshots = new OldSnapshots(session.database());
        List<TableDependencies.Index> indexes = TableDependencies.indexes(session, path);
        for (int i = 0; i < indexes.size(); i++) {
            session.execute(indexes.get(i).createOn(stage.name(), indexName(i)));
        }
        if (!snapshots.endWithin(LOCK_TIMEOUT)) {
            return false;
        }
        Locks.againstWriters(session, path);
        if (!Locks.againstReaders(session, path, Views.on(session, path), LOCK_TIMEOUT)) {
            return false;
        }
        // Only under the lock is it certain that nobody has changed the table since it was staged.
        PostgresDdl.alter(path, design.changes()).forEach(session::execute);
        if (!(design.plan().replacesAll() || isEmpty())
                || !TableDependencies.canBeCarriedOver(session, path)
                || !TableDependencies.shape(session, path).equals(TableDependencies.shape(session, stage.path()))
                || !TableDependencies.indexes(session, path).equals(indexes)) {
            return false;
        }
        List<String> views = Views.on(session, path).redefinitions();
        Grants grants = Grants.on(session, target);
        List<String> comment = session.texts(
                "select format('comment on table %s is %L', ?::text, obj_description(?::regclass, 'pg_class'))",
                target, target);

        TablePath old = new TablePath(path.schema(), "_landfall_old_" + stage.loadId());
        for (int i = 0; i < indexes.size(); i++) {
            renameIndex(indexes.get(i).name(), old.name() + "_" + i);
        }
        session.execute("alter table " + target + " rename to " + SQL.quote(old.name()));
        takeName(indexes.stream().map(TableDependencies.Index::name).toList());
        grants.restore(session);
        comment.forEach(session::execute);
        views.forEach(session::execute);
        session.execute("drop table " + SQL.quote(old));
        return true;
    }

    private void takeName(List<String> indexNames) {
        stage.finish(session, design);
        session.execute("alter table " + stage.name() + " set schema " + SQL.quote(path.schema()) + "; alter table "
                + SQL.quote(new TablePath(path.schema(), stage.path().name())) + " rename to "
                + SQL.quote(path.name()));
        for (int i = 0; i < indexNames.size(); i++) {
            renameIndex(indexName(i), indexNames.get(i));
        }
    }

    private void renameIndex(String from, String to) {
        session.execute("alter index " + SQL.quote(new TablePath(path.schema(), from)) + " rename to " + SQL.quote(to));
    }

    private String indexName(int number) {
        return "_landfall_index_" + stage.loadId() + "_" + number;
    }
}

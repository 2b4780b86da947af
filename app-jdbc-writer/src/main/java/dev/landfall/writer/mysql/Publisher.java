package dev.landfall.writer.mysql;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.CommitResult;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.TableDefinition;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.Offsets;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.TableRecord;
import dev.landfall.ledger.jdbc.LoadEntries;
import dev.landfall.ledger.mysql.NewStreamTables;
import dev.landfall.ledger.mysql.RecoverableDdl;
import dev.landfall.writer.PublishRejects;
import dev.landfall.writer.TableDesign;
import dev.landfall.writer.UserStatements;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a staged load. Where it can, it renames the staging table to the target's name. Otherwise it has the
 * {@link Deduplicator} filter the staged rows, and the {@link Merger} write them into the table.
 *
 * <p>DDL commits by itself in MySQL, so the steps are ordered such that no DDL separates the rows from their ledger
 * entries. {@link RecoverableDdl} covers the DDL itself.
 */
record Publisher(
        MySqlWarehouse warehouse,
        TableDesign design,
        @Nullable ExistingTable existing,
        Load load,
        StagingTable stage,
        PublishRejects rejects) {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;
    private static final Duration SWAP_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration ALTER_TIMEOUT = Duration.ofSeconds(20);

    /** Up to so many rows, writing a table again is quicker than finding out whether that is needed. */
    private static final int FEW_ROWS = 5_000;

    /**
     * A user's statements and a stream's offsets must share a transaction with the rows, and a rename has no
     * transaction.
     */
    static boolean canRename(Load load, TableDesign design) {
        return load.purpose() instanceof Purpose.Sync sync
                && sync.offsets() == null
                && design.plan().before().isEmpty()
                && design.plan().after().isEmpty();
    }

    CommitResult publish(List<String> ddl) {
        PreSql preSql = new PreSql(design);
        try (Session session = warehouse.database().session()) {
            session.execute("set innodb_lock_wait_timeout = " + MySqlDialect.LOCK_WAIT_SECONDS);
            if (!stage.keepsPositions()) {
                if (existing == null) {
                    renameNew(session, stage.path(), ddl);
                    return published();
                } else if (trySwap(session, existing, ddl)) {
                    return published();
                }
            }
            return merge(session, ddl, preSql);
        } catch (LandfallException e) {
            throw preSql.explain(e);
        }
    }

    private CommitResult published() {
        return new CommitResult(true, rejects.counts());
    }

    private CommitResult overLimit(PreSql preSql) {
        return new CommitResult(
                false,
                rejects.counts(),
                preSql.committed()
                        ? preSql.explain(new LandfallException(
                                LandfallException.Kind.REJECT_LIMIT,
                                "More rows were rejected than --max-rejects allows, so none was published. Mend them, or raise the limit.",
                                null))
                        : null);
    }

    private void renameNew(Session session, TablePath filled, List<String> ddl) {
        if (mayHaveOlderSnapshots(session)) {
            warehouse.workTables().rebuild(session, filled);
        }
        if (!intents(session).swap(load, filled, false, outcome(ddl), ALTER_TIMEOUT)) {
            throw LandfallException.retryable(design.path() + " cannot be created, since its name is locked.");
        }
    }

    private boolean mayHaveOlderSnapshots(Session session) {
        return rejects.counts().written() <= FEW_ROWS || !OldSnapshots.haveEnded(session);
    }

    private boolean trySwap(Session session, ExistingTable table, List<String> ddl) {
        if ((rejects.counts().written() <= FEW_ROWS && design.changes().isEmpty() && isSmall(session))
                || !OldSnapshots.haveEnded(session)) {
            return false;
        }
        return TableDefinition.of(session, design.path()).equals(stage.twinOf())
                && new TableDependencies(session, design.path())
                        .surviveSwap(table.definition(), warehouse.types().server())
                && intents(session).swap(load, stage.path(), true, outcome(ddl), SWAP_TIMEOUT);
    }

    private boolean isSmall(Session session) {
        return session.texts("select 1 from " + SQL.quote(design.path()) + " limit 1 offset " + FEW_ROWS)
                .isEmpty();
    }

    private CommitResult merge(Session session, List<String> ddl, PreSql preSql) {
        session.execute("analyze table " + stage.name());
        if (existing == null) {
            // At once, so that no successor shares the new table's name with a process that froze before making it.
            session.transact(() -> entries().barResume(session));
        }
        session.begin();
        // Staged rows are deleted as they are filtered. Should that commit before the load does, the load must start
        // over.
        entries().barResume(session);
        StagedRows rows = new StagedRows(session, stage, design.staged(), rejects);
        Deduplicator deduplicator = new Deduplicator(session, design, rows);
        ServerTime.during(session, design, deduplicator::filterStaged);
        if (rejects.exceedsLimit()) {
            return overLimit(preSql);
        }
        TablePath into = prepareTable();
        ServerTime.during(session, design, () -> preSql.run(session));
        entries().fence(session);
        Merger merger = new Merger(session, warehouse.types().server(), design, into, load.runId(), rows, deduplicator);
        if (design.stamped()) {
            // The control columns are in UTC.
            merger.write();
        } else {
            ServerTime.during(session, design, merger::write);
        }
        if (rejects.exceedsLimit()) {
            return overLimit(preSql);
        }
        return into.equals(design.path()) ? commitInPlace(session, ddl) : commitAndRename(session, into, ddl);
    }

    private CommitResult commitAndRename(Session session, TablePath filled, List<String> ddl) {
        Offsets offsets = offsets();
        if (offsets == null) {
            session.commit();
            renameNew(session, filled, ddl);
        } else {
            entries().retireRejectsOf(session, design.plan().superseded());
            entries().published(session, design.publishedModel(), ddl, rejects.counts());
            newStreamTables(session).commitAndShow(load, offsets.stream(), () -> mayHaveOlderSnapshots(session));
        }
        return published();
    }

    private CommitResult commitInPlace(Session session, List<String> ddl) {
        if (existing != null && design.changesKey()) {
            // Only a whole replace changes the key, and after a crash it is done again.
            session.commit();
            alteration(existing).afterRows(design.path()).ifPresent(statement -> alter(session, statement));
            session.begin();
        }
        entries().retireRejectsOf(session, design.plan().superseded());
        // The ledger goes first, since DDL among the user's statements would commit the rows.
        entries().published(session, design.publishedModel(), existing == null ? ddl : List.of(), rejects.counts());
        intents(session).keepCreated(load);
        if (design.changesKey()) {
            // The rows are there for good, whatever becomes of the user's statements.
            session.commit();
            session.begin();
        }
        return finish(session);
    }

    /** DDL commits what came before it even if it fails, so only the ledger can tell whether the rows are in. */
    private CommitResult finish(Session session) {
        try {
            ServerTime.during(
                    session,
                    design,
                    () -> UserStatements.run(
                            session, "--post-sql", design.path(), design.plan().after()));
        } catch (LandfallException e) {
            TableRecord.Published last = warehouse.ledger().table(load.target()).published();
            if (last == null || last.loadId() != load.id()) {
                throw e;
            }
            return new CommitResult(
                    true,
                    rejects.counts(),
                    new LandfallException(
                            e.kind() == LandfallException.Kind.USAGE ? e.kind() : LandfallException.Kind.FAILED,
                            "%s was published, but %s Its rows had been committed, so run only the statements again."
                                    .formatted(design.path(), e.getMessage()),
                            e));
        }
        session.commit();
        return published();
    }

    /** Returns the table to fill. It works in a session of its own, so as not to commit the other's transaction. */
    private TablePath prepareTable() {
        try (Session session = warehouse.database().session()) {
            if (existing != null) {
                alteration(existing).beforeRows(design.path()).ifPresent(statement -> alter(session, statement));
                return design.path();
            }
            TablePath fresh = warehouse.workTables().fresh(load.id());
            session.execute("drop table if exists " + SQL.quote(fresh));
            session.execute(new MySqlDdl(warehouse.types()).create(fresh, design));
            if (offsets() != null) {
                newStreamTables(session).checkMayName(load);
            } else if (!canRename(load, design)) {
                // The user's statements know the table by its own name.
                intents(session).create(load);
                return design.path();
            }
            return fresh;
        }
    }

    private Alteration alteration(ExistingTable table) {
        return new Alteration(table, design.changes(), warehouse.types().server());
    }

    private void alter(Session session, String statement) {
        if (!intents(session).alter(load, statement, ALTER_TIMEOUT)) {
            throw LandfallException.retryable(design.path() + " must be altered, but a long transaction is using it.");
        }
    }

    private RecoverableDdl.Outcome outcome(List<String> ddl) {
        return new RecoverableDdl.Outcome((Purpose.Sync) load.purpose(), design.model(), ddl, rejects.counts());
    }

    private RecoverableDdl intents(Session session) {
        return new RecoverableDdl(session, warehouse.ledgerDialect());
    }

    private NewStreamTables newStreamTables(Session session) {
        return new NewStreamTables(session, warehouse.ledgerDialect());
    }

    private LoadEntries entries() {
        return warehouse.ledger().entries(load);
    }

    private @Nullable Offsets offsets() {
        return load.purpose() instanceof Purpose.Sync sync ? sync.offsets() : null;
    }
}

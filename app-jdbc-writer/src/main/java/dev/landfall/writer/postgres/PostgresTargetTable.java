package dev.landfall.writer.postgres;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SqlZone;
import dev.landfall.connector.target.Commit;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.CommitResult;
import dev.landfall.connector.target.Committable;
import dev.landfall.connector.target.Write;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.TransactionalTarget;
import dev.landfall.ledger.jdbc.JdbcLedger;
import dev.landfall.ledger.jdbc.LoadEntries;
import dev.landfall.writer.BulkLoad;
import dev.landfall.writer.PublishRejects;
import dev.landfall.writer.StagingWriter;
import dev.landfall.writer.TableDesign;
import dev.landfall.writer.UserStatements;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One load of a PostgreSQL table. {@link #begin} creates the staging table, and each split's writer fills it through a
 * {@link CopyLoad}. {@link #commit} tries a {@link TableSwap}, falls back to the {@link Merger}, and writes the
 * ledger's entries, all in one transaction.
 */
final class PostgresTargetTable implements TransactionalTarget.LedgerLoad {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;

    private final Database database;
    private final JdbcLedger ledger;
    private final TableDesign design;
    private final List<String> ddl;
    private volatile @Nullable Load recorded;
    private volatile @Nullable StagingTable stage;

    PostgresTargetTable(Database database, JdbcLedger ledger, TableDesign design, List<String> ddl) {
        this.database = database;
        this.ledger = ledger;
        this.design = design;
        this.ddl = ddl;
    }

    @Override
    public Optional<List<String>> ddl() {
        return Optional.of(ddl);
    }

    @Override
    public void recordAs(Load load) {
        recorded = load;
    }

    private Load load() {
        return requireNonNull(recorded);
    }

    @Override
    public boolean isCommitted(CommitId id) {
        return database.call(ledger.entries(load())::isPublished);
    }

    @Override
    public List<TablePath> parents() {
        if (design.current() == null) {
            return List.of();
        }
        return database.call(session -> session.query(
                "select nspname, relname from pg_constraint join pg_class c on c.oid = confrelid"
                        + " join pg_namespace n on n.oid = relnamespace where conrelid = ?::regclass and confrelid <> conrelid",
                row -> new TablePath(row.getString(1), row.getString(2)),
                SQL.quote(design.path())));
    }

    @Override
    public List<TablePath> routedTo() {
        return database.call(session -> {
            session.begin();
            return Routing.of(session, design.path()).descendants();
        });
    }

    @Override
    public OptionalLong rowsToReplace() {
        return OptionalLong.of(countSlice());
    }

    private long countSlice() {
        if (design.current() == null || !(design.write() instanceof Write.Replace)) {
            return 0;
        }
        return database.call(session -> {
            session.begin();
            useJobsZone(session);
            long rows = session.number("select count(*) from "
                    + Routing.of(session, design.path()).ownRows() + " where " + design.inSlice());
            session.commit();
            return rows;
        });
    }

    /** Holds until the transaction ends. */
    private void useJobsZone(Session session) {
        SqlZone zone = design.plan().zone();
        if (zone != null && zone.named() != null) {
            session.execute("set local TimeZone = " + SQL.literal(PostgresDialect.timeZone(zone.named())));
        }
    }

    @Override
    public void begin(CommitId id) {
        Load load = load();
        database.transact(session -> {
            ledger.entries(load).fence(session);
            stage = StagingTable.create(session, load, design);
        });
    }

    @Override
    public boolean canResume(CommitId id, List<Committable> staged) {
        long loadId = id.number();
        return database.call(session -> session.test("select to_regclass(?) is not null", StagingTable.name(loadId)));
    }

    @Override
    public void resume(CommitId id) {
        Load load = load();
        database.transact(session -> {
            LoadEntries entries = ledger.entries(load);
            entries.fence(session);
            entries.forgetPublishingRejects(session);
            stage = StagingTable.adopt(session, load, design);
        });
    }

    @Override
    public void join(CommitId id) {
        Load load = load();
        stage = database.call(session -> StagingTable.find(session, load));
    }

    @Override
    public TransactionalTarget.LedgerWriter writer(CommitId id, Split split) {
        Load load = load();
        Session session = database.session();
        try {
            session.begin();
            BulkLoad copy = new CopyLoad(session, requireNonNull(stage), design.staged(), split.number());
            return new StagingWriter(session, copy, ledger.entries(load), split.number());
        } catch (RuntimeException e) {
            session.discard();
            throw e;
        }
    }

    @Override
    public CommitResult commit(Commit commit) {
        Load load = load();
        LoadEntries entries = ledger.entries(load);
        PublishRejects rejects =
                new PublishRejects(database, entries, commit.rejectSchema(), commit.counts(), commit.rejectLimit());
        StagingTable full = requireNonNull(stage);
        try (Session session = database.session()) {
            session.begin();
            // A process that freezes in here must not hold its locks against readers for ever.
            session.execute("set local idle_in_transaction_session_timeout = '60s'; set local lock_timeout = '30s'");
            useJobsZone(session);
            entries.fence(session);
            StagedRows stagedRows = new StagedRows(session, full, design.staged(), rejects);
            TableSwap swap = new TableSwap(session, full, design);
            if (rejects.exceedsLimit() || !(swap.tryPublishChanges(load.splits()) || swap.tryPublishFirstRows())) {
                new Deduplicator(session, full, design, stagedRows).filterStaged();
                if (!rejects.exceedsLimit() && !swap.tryPublish(load.splits())) {
                    new Merger(session, full, design, stagedRows).publish();
                }
            }
            if (rejects.exceedsLimit()) {
                return new CommitResult(false, rejects.counts());
            }
            if (design.current() == null) {
                new Alteration(session, design).rebindViews();
            }
            UserStatements.run(
                    session, "--post-sql", design.path(), design.plan().after());
            entries.retireRejectsOf(session, design.plan().superseded());
            entries.published(session, design.publishedModel(), ddl, rejects.counts());
            session.commit();
            return new CommitResult(true, rejects.counts());
        }
    }
}

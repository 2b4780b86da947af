package dev.landfall.writer.postgres;

import static java.util.Objects.requireNonNull;

import dev.landfall.core.ledger.Load;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.row.RowLimit;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.source.Split;
import dev.landfall.core.source.SqlZone;
import dev.landfall.core.target.Publication;
import dev.landfall.core.target.SplitWriter;
import dev.landfall.core.target.TargetTable;
import dev.landfall.core.target.Write;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.ledger.JdbcLedger;
import dev.landfall.jdbc.ledger.LoadEntries;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.writer.BulkLoad;
import dev.landfall.writer.PublishRejects;
import dev.landfall.writer.StagingWriter;
import dev.landfall.writer.TableDesign;
import dev.landfall.writer.UserStatements;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One PostgreSQL table being loaded. */
final class PostgresTargetTable implements TargetTable {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;

    private final Database database;
    private final JdbcLedger ledger;
    private final TableDesign design;
    private final List<String> ddl;
    private volatile @Nullable Stage stage;

    PostgresTargetTable(Database database, JdbcLedger ledger, TableDesign design, List<String> ddl) {
        this.database = database;
        this.ledger = ledger;
        this.design = design;
        this.ddl = ddl;
    }

    @Override
    public List<String> ddl() {
        return ddl;
    }

    @Override
    public TableSchema staged() {
        return design.staged();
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
    public long rowsToReplace() {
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
    public void stage(Load load) {
        database.transact(session -> {
            ledger.entries(load).fence(session);
            stage = Stage.create(session, load, design);
        });
    }

    @Override
    public boolean isStaged(long loadId) {
        return database.call(session -> session.test("select to_regclass(?) is not null", Stage.name(loadId)));
    }

    @Override
    public void adopt(Load load) {
        database.transact(session -> {
            LoadEntries entries = ledger.entries(load);
            entries.fence(session);
            entries.forgetPublishingRejects(session);
            stage = Stage.adopt(session, load, design);
        });
    }

    @Override
    public void join(Load load) {
        stage = database.call(session -> Stage.find(session, load));
    }

    @Override
    public SplitWriter write(Load load, Split split) {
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
    public Publication publish(Load load, TableSchema rows, RowCounts staged, RowLimit limit) {
        LoadEntries entries = ledger.entries(load);
        PublishRejects rejects = new PublishRejects(database, entries, rows, staged, limit);
        Stage full = requireNonNull(stage);
        try (Session session = database.session()) {
            session.begin();
            // A process that freezes in here must not hold its locks against readers for ever.
            session.execute("set local idle_in_transaction_session_timeout = '60s'; set local lock_timeout = '30s'");
            useJobsZone(session);
            entries.fence(session);
            StagedRows stagedRows = new StagedRows(session, full, design.staged(), rejects);
            Rename rename = new Rename(session, full, design);
            if (rejects.passLimit() || !(rename.tryPublishChanges(load.splits()) || rename.tryPublishFirstRows())) {
                new Sift(session, full, design, stagedRows).byThemselves();
                if (!rejects.passLimit() && !rename.tryPublish(load.splits())) {
                    new Refill(session, full, design, stagedRows).publish();
                }
            }
            if (rejects.passLimit()) {
                return new Publication(false, rejects.counts());
            }
            if (design.current() == null) {
                new Alteration(session, design).rebindViews();
            }
            UserStatements.run(
                    session, "--post-sql", design.path(), design.plan().after());
            entries.retireRejectsOf(session, design.plan().superseded());
            entries.published(session, design.publishedModel(), ddl, rejects.counts());
            session.commit();
            return new Publication(true, rejects.counts());
        }
    }
}

package dev.landfall.writer.mysql;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.target.Commit;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.CommitResult;
import dev.landfall.connector.target.Committable;
import dev.landfall.connector.target.Write;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.TableDefinition;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.TransactionalTarget;
import dev.landfall.ledger.UnfinishedLoad;
import dev.landfall.ledger.jdbc.LoadEntries;
import dev.landfall.writer.BulkLoad;
import dev.landfall.writer.PublishRejects;
import dev.landfall.writer.StagingWriter;
import dev.landfall.writer.TableDesign;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One load of a MySQL or MariaDB table. {@link #begin} creates the staging table, each split's writer fills it through
 * a {@link LineLoad}, and {@link #commit} has the {@link Publisher} make the rows visible.
 */
final class MySqlTargetTable implements TransactionalTarget.LedgerLoad {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;

    private final MySqlWarehouse warehouse;
    private final Database database;
    private final TableDesign design;
    private final @Nullable ExistingTable existing;
    private volatile @Nullable Load recorded;
    private volatile @Nullable StagingTable stage;

    MySqlTargetTable(MySqlWarehouse warehouse, TableDesign design, @Nullable ExistingTable existing) {
        this.warehouse = warehouse;
        this.database = warehouse.database();
        this.design = design;
        this.existing = existing;
    }

    @Override
    public Optional<List<String>> ddl() {
        return Optional.of(statements());
    }

    private List<String> statements() {
        return existing == null
                ? List.of(new MySqlDdl(warehouse.types()).create(design.path(), design))
                : new Alteration(existing, design.changes(), warehouse.types().server())
                        .whole(design.path()).stream().toList();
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
        return database.call(warehouse.ledger().entries(load())::isPublished);
    }

    @Override
    public List<TablePath> parents() {
        return existing == null
                ? List.of()
                : database.call(session -> new TableDependencies(session, design.path()).parents()).stream()
                        .filter(parent -> !parent.equals(design.path()))
                        .toList();
    }

    @Override
    public OptionalLong rowsToReplace() {
        return OptionalLong.of(countSlice());
    }

    private long countSlice() {
        if (existing == null || !(design.write() instanceof Write.Replace)) {
            return 0;
        }
        String count = "select count(*) from " + SQL.quote(design.path()) + " where " + design.inSlice();
        return database.call(session -> ServerTime.get(session, design, () -> session.number(count)));
    }

    @Override
    public void begin(CommitId id) {
        Load load = load();
        // Splits that could meet on one key would wait for each other, or deadlock.
        UnfinishedLoad begun = warehouse.ledger().table(load.target()).unfinished();
        boolean apart = load.splits() == 1
                || design.written().key().isEmpty()
                || (begun != null && begun.plan().resumable());
        try (Session session = database.session()) {
            warehouse.ledger().entries(load).fence(session);
            stage = new StagingTables(session, warehouse, design, existing).create(load, apart);
        }
    }

    @Override
    public boolean canResume(CommitId id, List<Committable> staged) {
        long loadId = id.number();
        return database.call(session ->
                TableDefinition.exists(session, warehouse.workTables().stage(loadId)));
    }

    @Override
    public void resume(CommitId id) {
        Load load = load();
        database.transact(session -> {
            LoadEntries entries = warehouse.ledger().entries(load);
            entries.fence(session);
            entries.forgetPublishingRejects(session);
            stage = new StagingTables(session, warehouse, design, existing).adopt(load);
        });
    }

    @Override
    public void join(CommitId id) {
        Load load = load();
        stage = database.call(session -> new StagingTables(session, warehouse, design, existing).adopt(load));
    }

    @Override
    public TransactionalTarget.LedgerWriter writer(CommitId id, Split split) {
        Load load = load();
        Session session = database.session();
        try {
            // A row whose key another split has staged waits for the whole of that split.
            session.execute("set innodb_lock_wait_timeout = 3600");
            session.begin();
            BulkLoad bulk = new LineLoad(
                    session, warehouse.types().server(), requireNonNull(stage), design, load, split.number());
            return new StagingWriter(session, bulk, warehouse.ledger().entries(load), split.number());
        } catch (RuntimeException e) {
            session.discard();
            throw e;
        }
    }

    @Override
    public CommitResult commit(Commit commit) {
        Load load = load();
        PublishRejects rejects = new PublishRejects(
                database,
                warehouse.ledger().entries(load),
                commit.rejectSchema(),
                commit.counts(),
                commit.rejectLimit());
        Publisher publisher = new Publisher(warehouse, design, existing, load, requireNonNull(stage), rejects);
        CommitResult result = publisher.publish(statements());
        if (!result.published()) {
            return result;
        }
        try (Session session = database.session()) {
            warehouse.workTables().drop(session, load.id());
        } catch (LandfallException e) {
            // The load is published, whatever happens now. The next run drops the tables that are left.
        }
        return result;
    }
}

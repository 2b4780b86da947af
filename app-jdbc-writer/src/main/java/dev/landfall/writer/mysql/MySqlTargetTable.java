package dev.landfall.writer.mysql;

import static java.util.Objects.requireNonNull;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Load;
import dev.landfall.core.ledger.UnfinishedLoad;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.row.RowLimit;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.source.Split;
import dev.landfall.core.target.Publication;
import dev.landfall.core.target.SplitWriter;
import dev.landfall.core.target.TargetTable;
import dev.landfall.core.target.Write;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.ledger.LoadEntries;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.TableDefinition;
import dev.landfall.writer.BulkLoad;
import dev.landfall.writer.PublishRejects;
import dev.landfall.writer.StagingWriter;
import dev.landfall.writer.TableDesign;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One MySQL or MariaDB table being loaded. */
final class MySqlTargetTable implements TargetTable {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;

    private final MySqlWarehouse warehouse;
    private final Database database;
    private final TableDesign design;
    private final @Nullable ExistingTable existing;
    private volatile @Nullable Stage stage;

    MySqlTargetTable(MySqlWarehouse warehouse, TableDesign design, @Nullable ExistingTable existing) {
        this.warehouse = warehouse;
        this.database = warehouse.database();
        this.design = design;
        this.existing = existing;
    }

    @Override
    public List<String> ddl() {
        return existing == null
                ? List.of(new MySqlDdl(warehouse.types()).create(design.path(), design))
                : new Alteration(existing, design.changes(), warehouse.types().server())
                        .whole(design.path()).stream().toList();
    }

    @Override
    public TableSchema staged() {
        return design.staged();
    }

    @Override
    public List<TablePath> parents() {
        return existing == null
                ? List.of()
                : database.call(session -> new Attachments(session, design.path()).parents()).stream()
                        .filter(parent -> !parent.equals(design.path()))
                        .toList();
    }

    @Override
    public long rowsToReplace() {
        if (existing == null || !(design.write() instanceof Write.Replace)) {
            return 0;
        }
        String count = "select count(*) from " + SQL.quote(design.path()) + " where " + design.inSlice();
        return database.call(session -> ServerTime.get(session, design, () -> session.number(count)));
    }

    @Override
    public void stage(Load load) {
        // Splits that could meet on one key would wait for each other, or deadlock.
        UnfinishedLoad begun = warehouse.ledger().table(load.target()).unfinished();
        boolean apart = load.splits() == 1
                || design.written().key().isEmpty()
                || (begun != null && begun.plan().resumable());
        try (Session session = database.session()) {
            warehouse.ledger().entries(load).fence(session);
            stage = new StageMaker(session, warehouse, design, existing).create(load, apart);
        }
    }

    @Override
    public boolean isStaged(long loadId) {
        return database.call(session ->
                TableDefinition.exists(session, warehouse.workTables().stage(loadId)));
    }

    @Override
    public void adopt(Load load) {
        database.transact(session -> {
            LoadEntries entries = warehouse.ledger().entries(load);
            entries.fence(session);
            entries.forgetPublishingRejects(session);
            stage = new StageMaker(session, warehouse, design, existing).adopt(load);
        });
    }

    @Override
    public void join(Load load) {
        stage = database.call(session -> new StageMaker(session, warehouse, design, existing).adopt(load));
    }

    @Override
    public SplitWriter write(Load load, Split split) {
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
    public Publication publish(Load load, TableSchema rows, RowCounts staged, RowLimit limit) {
        PublishRejects rejects = new PublishRejects(database, warehouse.ledger().entries(load), rows, staged, limit);
        Publisher publisher = new Publisher(warehouse, design, existing, load, requireNonNull(stage), rejects);
        Publication publication = publisher.publish(ddl());
        if (!publication.published()) {
            return publication;
        }
        try (Session session = database.session()) {
            warehouse.workTables().drop(session, load.id());
        } catch (LandfallException e) {
            // The load is published, whatever happens now. The next run sweeps up.
        }
        return publication;
    }
}

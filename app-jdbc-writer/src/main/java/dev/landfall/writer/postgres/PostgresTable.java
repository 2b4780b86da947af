package dev.landfall.writer.postgres;

import static java.util.Objects.requireNonNull;

import dev.landfall.core.ledger.Load;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.row.RowLimit;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.SchemaChange;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.source.Split;
import dev.landfall.core.target.Publication;
import dev.landfall.core.target.SplitWriter;
import dev.landfall.core.target.TargetTable;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.ledger.JdbcLedger;
import dev.landfall.jdbc.ledger.LoadEntries;
import dev.landfall.jdbc.postgres.PostgresDdl;
import dev.landfall.writer.BulkLoad;
import dev.landfall.writer.PublishRejects;
import dev.landfall.writer.StagingWriter;
import dev.landfall.writer.TableDesign;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One PostgreSQL table being loaded. */
final class PostgresTable implements TargetTable {
    private final Database database;
    private final JdbcLedger ledger;
    private final TableDesign design;
    private volatile @Nullable Stage stage;

    PostgresTable(Database database, JdbcLedger ledger, TableDesign design) {
        this.database = database;
        this.ledger = ledger;
        this.design = design;
    }

    @Override
    public List<String> ddl() {
        TablePath path = design.path();
        List<String> statements = new ArrayList<>();
        List<String> newKey = design.written().key();
        if (design.current() == null) {
            statements.addAll(PostgresDdl.create(path, design.withControlColumns()));
        } else {
            if (design.changes(SchemaChange.ChangeKey.class).isEmpty()) {
                newKey = List.of();
            } else {
                database.call(session -> Refill.dropKey(session, path)).ifPresent(statements::add);
            }
            statements.addAll(PostgresDdl.alter(path, design.changes()));
        }
        if (!newKey.isEmpty()) {
            statements.add(PostgresDdl.addKey(path, PostgresDdl.keyName(path), newKey));
        }
        return statements;
    }

    @Override
    public List<DataType> columnTypes() {
        return design.written().columns().stream().map(Column::type).toList();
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
    public SplitWriter write(Load load, Split split) {
        Session session = database.session();
        try {
            session.begin();
            BulkLoad copy = new CopyLoad(session, requireNonNull(stage), design.written(), split.number());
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
        List<String> ddl = ddl();
        try (Session session = database.session()) {
            session.begin();
            // A process that freezes in here must not hold its locks against readers for ever.
            session.execute("set local idle_in_transaction_session_timeout = '60s'; set local row_security = off");
            entries.fence(session);
            if (!new Rename(session, requireNonNull(stage), design).tryPublish(load.splits())) {
                new Refill(session, requireNonNull(stage), design, rejects).publish();
                if (rejects.passLimit()) {
                    return new Publication(false, rejects.counts());
                }
            }
            entries.published(session, design.model(), ddl, rejects.counts());
            session.commit();
            return new Publication(true, rejects.counts());
        }
    }
}

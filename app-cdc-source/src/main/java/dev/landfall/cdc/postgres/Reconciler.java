package dev.landfall.cdc.postgres;

import dev.landfall.cdc.flow.CapturedTable;
import dev.landfall.cdc.flow.RowImage;
import dev.landfall.cdc.flow.SourceLog;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Asks the catalog what the log does not tell. Each question waits until the catalog is as far as the log, and no answer
 * is committed before the source has it on disk.
 */
record Reconciler(Catalog catalog, UnseenCommits unseen, Durability durability) {
    /** A table's rows come under another name. */
    void name(CapturedTable<PostgresLogSchema> table, TablePath name) {
        unseen.await();
        follow(() -> catalog.renames().follow(table, name));
    }

    /** They may come with other columns than it has. */
    void columns(CapturedTable<PostgresLogSchema> table, Relation relation) {
        unseen.await();
        follow(() -> catalog.reconcile(table, relation));
    }

    /** A transaction has written to a partition that it does not have. */
    void partition(CapturedTable<PostgresLogSchema> table, long partition, int transaction) {
        unseen.await();
        follow(() -> catalog.meet(table, partition, transaction));
    }

    Runnable survey() {
        unseen.await();
        Runnable findings = catalog.survey();
        return () -> follow(findings);
    }

    Optional<SourceLog.Look<PostgresLogSchema>> look(CapturedTable<PostgresLogSchema> table) {
        unseen.await();
        Optional<SourceLog.Look<PostgresLogSchema>> look = catalog.look(table);
        try {
            durability.saw();
        } catch (LandfallException e) {
            look.ifPresent(unused -> unused.release().run());
            throw e;
        }
        return look;
    }

    /** Tells whether every row was there. */
    boolean reread(TableSchema table, List<RowImage> keys, Consumer<RowBatch> each) {
        unseen.await();
        try {
            return new KeyedReader(catalog.database(), table).read(keys, each);
        } finally {
            durability.saw();
        }
    }

    /** Returns once all that has been sent may be committed. */
    void settle() {
        unseen.await();
        durability.await();
    }

    private void follow(Runnable findings) {
        long before = catalog.tables().version();
        findings.run();
        if (catalog.tables().version() != before) {
            durability.saw();
        }
    }
}

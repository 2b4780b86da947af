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
 * Asks the catalog for what the log does not show, on behalf of {@link WalReader} and {@link PostgresLog}. Each query
 * first waits until the catalog is as far as the log, and no result is committed before the source has it on disk.
 */
record Reconciler(Catalog catalog, UnseenCommits unseen, Durability durability) {
    /** Handles rows that come under another name than their table's. */
    void name(CapturedTable<PostgresLogSchema> table, TablePath name) {
        unseen.await();
        follow(() -> catalog.renames().follow(table, name));
    }

    /** Handles rows that may come with other columns than their table has. */
    void columns(CapturedTable<PostgresLogSchema> table, Relation relation) {
        unseen.await();
        follow(() -> catalog.reconcile(table, relation));
    }

    /** Handles a write to a partition that the table is not known to have. */
    void partition(CapturedTable<PostgresLogSchema> table, long partition, int transaction) {
        unseen.await();
        follow(() -> catalog.addPartition(table, partition, transaction));
    }

    Runnable checkCatalog() {
        unseen.await();
        Runnable findings = catalog.checkCatalog();
        return () -> follow(findings);
    }

    Optional<SourceLog.CopyPlan<PostgresLogSchema>> planCopy(CapturedTable<PostgresLogSchema> table) {
        unseen.await();
        Optional<SourceLog.CopyPlan<PostgresLogSchema>> copyPlan = catalog.planCopy(table);
        try {
            durability.saw();
        } catch (LandfallException e) {
            copyPlan.ifPresent(unused -> unused.release().run());
            throw e;
        }
        return copyPlan;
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

package dev.landfall.cdc.mysql;

import dev.landfall.cdc.flow.CapturedTable;
import dev.landfall.cdc.flow.Tables;
import dev.landfall.connector.error.LandfallException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Looks in the catalog for DDL that binlog_do_db or binlog_ignore_db has kept out of the log. */
final class CatalogPoller {

    private static final long TURN = Duration.ofMillis(100).toNanos();

    private final Server server;
    private final Catalog catalog;
    private final Tables<MySqlLogSchema> tables;
    private int next;

    CatalogPoller(Server server, Catalog catalog, Tables<MySqlLogSchema> tables) {
        this.server = server;
        this.catalog = catalog;
        this.tables = tables;
    }

    /** Checks every table's storage, and as many definitions as the time limit allows. */
    Runnable checkCatalog() {
        StorageIds storage = storage();
        List<CapturedTable<MySqlLogSchema>> all = described();
        List<Runnable> findings = new ArrayList<>();
        for (CapturedTable<MySqlLogSchema> table : all) {
            Optional<String> stamp = storage.of(table.path());
            checkStaysConcealed(table, storage);
            if (stamp.isEmpty()) {
                findings.add(unlessLogged(table, () -> {
                    CapturedTables.invalidateColumns(table);
                    table.drop();
                }));
            } else if (!stamp.get().equals(table.logSchema().orElseThrow().storage())) {
                findings.add(unlessLogged(
                        table,
                        () -> table.refresh(
                                "it has been emptied or rebuilt, and the source's filters may have hidden how")));
            }
        }
        long end = System.nanoTime() + TURN;
        for (int looked = 0; looked < all.size() && System.nanoTime() - end < 0; looked++) {
            next = (next + 1) % all.size();
            CapturedTable<MySqlLogSchema> table = all.get(next);
            if (table.acceptsChanges() && storage.of(table.path()).isPresent() && isAltered(table, storage)) {
                findings.add(unlessLogged(
                        table,
                        () -> table.copyAgain(
                                "it has been altered, and the source's filters have kept that out of the log")));
            }
        }
        return () -> findings.forEach(Runnable::run);
    }

    /**
     * Fails if a rename since the last check of the catalog has taken a column out of reach of its mask or its
     * exclusion.
     */
    void checkAllStayConcealed() {
        StorageIds storage = storage();
        described().forEach(table -> checkStaysConcealed(table, storage));
    }

    private StorageIds storage() {
        return server.database().call(session -> StorageIds.read(server, session));
    }

    private List<CapturedTable<MySqlLogSchema>> described() {
        return tables.all().stream()
                .filter(table -> table.logSchema().isPresent())
                .toList();
    }

    /** A table's stamp that has passed to another name shows a rename. Two tables that were made at once can share one. */
    private void checkStaysConcealed(CapturedTable<MySqlLogSchema> table, StorageIds storage) {
        String stamp = table.logSchema().orElseThrow().storage();
        if (!storage.of(table.path()).equals(Optional.of(stamp))) {
            storage.owner(stamp)
                    .filter(name -> tables.find(name)
                            .flatMap(CapturedTable::logSchema)
                            .filter(other -> other.storage().equals(stamp))
                            .isEmpty())
                    .ifPresent(name -> tables.checkStaysConcealed(table, name));
        }
    }

    private boolean isAltered(CapturedTable<MySqlLogSchema> table, StorageIds storage) {
        try {
            return !comparedParts(catalog.logSchema(table.path(), storage))
                    .equals(comparedParts(table.logSchema().orElseThrow()));
        } catch (LandfallException e) {
            // Its copy will say what is wrong.
            return e.kind() == LandfallException.Kind.USAGE;
        }
    }

    private static List<Object> comparedParts(MySqlLogSchema logSchema) {
        return List.of(
                logSchema.schema().columns().stream()
                        .map(column -> List.of(column.name(), column.declaredType()))
                        .toList(),
                logSchema.schema().key(),
                logSchema.charsets(),
                logSchema.charset(),
                Set.copyOf(logSchema.cascades()));
    }

    /** Skips a finding if the log has changed the table in the meantime, because that may explain it. */
    private static Runnable unlessLogged(CapturedTable<MySqlLogSchema> table, Runnable finding) {
        Optional<MySqlLogSchema> before = table.logSchema();
        return () -> {
            if (table.logSchema().equals(before)) {
                finding.run();
            }
        };
    }
}

package dev.landfall.cdc.mysql;

import dev.landfall.cdc.flow.CapturedTable;
import dev.landfall.cdc.flow.Tables;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the DDL that a session has kept out of the log, as with {@code sql_log_bin = 0}, by comparing tables with the
 * catalog.
 *
 * <p>The catalog is ahead of the log, so a difference counts only once the log has been read up to the moment at which
 * the difference was seen, and has not explained it. Until then a table's rows are still sent, unless they might be
 * written to the wrong column or escape a mask.
 */
final class UnloggedDdl {
    private static final int TABLES_PER_CHECK = 5;
    private static final String CAUSE = "by DDL that the log does not have";

    private final Server server;
    private final Tables<MySqlLogSchema> tables;
    private final CapturedTables capturedTables;

    /** The number by which the log last identified each table. It changes after any DDL on the table. */
    private final Map<Name, Long> numbers = new HashMap<>();

    /** These differ from the catalog, and do not wait for their turn. */
    private final Set<CapturedTable<MySqlLogSchema>> differing = new LinkedHashSet<>();

    private final Set<CapturedTable<MySqlLogSchema>> namedSinceCheck = new HashSet<>();
    private int next;

    UnloggedDdl(Server server, Tables<MySqlLogSchema> tables, CapturedTables capturedTables) {
        this.server = server;
        this.tables = tables;
        this.capturedTables = capturedTables;
    }

    /**
     * Is called before a statement is applied. Logged DDL explains a new time of creation for each table that it names.
     */
    void beforeStatement(Statements.Statement statement) {
        String ours = server.database().address().database();
        SqlTokens tokens = statement.tokens();
        if (tokens.ahead().takeAny("ALTER", "CREATE", "DROP", "OPTIMIZE", "RENAME", "REPAIR", "TRUNCATE")
                && (statement.database().equalsIgnoreCase(ours) || tokens.mentions(ours))) {
            tokens.texts()
                    .flatMap(name -> capturedTables.find(server.name(ours, name)).stream())
                    .forEach(table -> {
                        namedSinceCheck.add(table);
                        table.logSchema()
                                .filter(logSchema -> logSchema.created() != null)
                                .ifPresent(
                                        logSchema -> table.alter(logSchema.withCreated(null), logSchema.sameColumns()));
                    });
        }
    }

    /** Is called when the log has announced a table, before its rows are read. */
    void beforeRows(TableMap map, long number) {
        CapturedTable<MySqlLogSchema> table =
                capturedTables.find(map.name()).filter(UnloggedDdl::isFollowed).orElse(null);
        if (table == null || Long.valueOf(number).equals(numbers.put(map.name(), number))) {
            return;
        }
        Entries catalog = new Entries();
        if (catalog.differs(table)) {
            differing.add(table);
            CatalogEntry entry = catalog.of(table).orElseThrow();
            MySqlLogSchema logSchema = table.logSchema().orElseThrow();
            boolean misread = entry.columns().size() == logSchema.charsets().size()
                    && map.holds(
                            entry.columns().stream().map(Definition::column).toList())
                    && entry.isMisreadBy(logSchema);
            if (misread || catalog.formerName(table).isPresent()) {
                capturedTables.invalidate(
                        map.name(), "it has changed at the source, and the log's rows may be from after that change");
            }
        }
    }

    /** Holds the table, or another, if the two may have traded places. Once copied, it would no longer show that. */
    void beforeCopy(CapturedTable<MySqlLogSchema> table) {
        Entries catalog = new Entries();
        if (isKnown(table) && catalog.differs(table)) {
            catalog.holdIfRenamed(table);
            lookalikes(table).forEach(catalog::holdIfRenamed);
        }
    }

    /** Compares a few tables. The result is to be run once the log has been read up to a later moment. */
    Runnable checkCatalog() {
        List<CapturedTable<MySqlLogSchema>> all =
                tables.all().stream().filter(UnloggedDdl::isFollowed).toList();
        Set<CapturedTable<MySqlLogSchema>> due = new LinkedHashSet<>(differing);
        differing.clear();
        for (int i = 0; i < Math.min(TABLES_PER_CHECK, all.size()); i++) {
            next = (next + 1) % all.size();
            due.add(all.get(next));
        }
        namedSinceCheck.clear();
        Entries catalog = new Entries();
        List.copyOf(due).stream()
                .filter(table -> isKnown(table) && catalog.differs(table))
                .forEach(table -> due.addAll(lookalikes(table)));
        Map<CapturedTable<MySqlLogSchema>, Optional<MySqlLogSchema>> before = new HashMap<>();
        for (CapturedTable<MySqlLogSchema> table : due) {
            catalog.of(table);
            before.put(table, table.logSchema());
        }
        return () -> {
            due.removeIf(table ->
                    namedSinceCheck.contains(table) || !table.logSchema().equals(before.get(table)));
            due.forEach(catalog::holdIfRenamed);
            due.stream()
                    .filter(UnloggedDdl::isFollowed)
                    .forEach(table -> catalog.of(table).ifPresent(entry -> follow(table, entry)));
        };
    }

    private void follow(CapturedTable<MySqlLogSchema> table, CatalogEntry entry) {
        MySqlLogSchema logSchema = table.logSchema().orElseThrow();
        if (entry.isGone()) {
            CapturedTables.invalidateColumns(table);
            table.drop();
        } else if (!entry.hasColumnsOf(logSchema)) {
            table.copyAgain("it has been altered " + CAUSE);
        } else if (entry.isOtherTableThan(logSchema)) {
            table.refresh("it has been rebuilt or replaced " + CAUSE);
        } else if (logSchema.created() == null) {
            table.alter(logSchema.withCreated(entry.created()), logSchema.sameColumns());
        }
    }

    /** The tables that have this one's columns, but not its masks or exclusions. */
    private List<CapturedTable<MySqlLogSchema>> lookalikes(CapturedTable<MySqlLogSchema> table) {
        List<String> columns = columnNames(table);
        return tables.all().stream()
                .filter(other -> isKnown(other) && columnNames(other).equals(columns) && wouldEscape(table, other))
                .toList();
    }

    private boolean wouldEscape(CapturedTable<MySqlLogSchema> table, CapturedTable<MySqlLogSchema> underThisName) {
        try {
            tables.checkStaysConcealed(table, underThisName.path());
            return false;
        } catch (LandfallException escapes) {
            return true;
        }
    }

    private static List<String> columnNames(CapturedTable<MySqlLogSchema> table) {
        return table.logSchema()
                .map(logSchema -> logSchema.schema().columnNames())
                .orElse(List.of());
    }

    private static boolean isKnown(CapturedTable<MySqlLogSchema> table) {
        return table.logSchema()
                .filter(logSchema -> logSchema.trust().readsRows())
                .isPresent();
    }

    private static boolean isFollowed(CapturedTable<MySqlLogSchema> table) {
        return table.acceptsChanges() && isKnown(table);
    }

    /** The catalog's entries, each read once. */
    private final class Entries {
        private final Map<TablePath, Optional<CatalogEntry>> read = new HashMap<>();

        Optional<CatalogEntry> of(CapturedTable<MySqlLogSchema> table) {
            return read.computeIfAbsent(
                    table.path(), path -> server.database().call(session -> CatalogEntry.read(session, path)));
        }

        boolean differs(CapturedTable<MySqlLogSchema> table) {
            MySqlLogSchema logSchema = table.logSchema().orElseThrow();
            return of(table)
                    .filter(entry -> !entry.hasColumnsOf(logSchema) || entry.isOtherTableThan(logSchema))
                    .isPresent();
        }

        /** A table with concealed columns that has left its name, and whose columns this name has now. */
        Optional<TablePath> formerName(CapturedTable<MySqlLogSchema> table) {
            List<String> columns = of(table).orElseThrow().columnNames();
            return tables.all().stream()
                    .filter(other -> isKnown(other) && columnNames(other).equals(columns))
                    .filter(other -> wouldEscape(other, table) && differs(other))
                    .map(CapturedTable::path)
                    .findFirst();
        }

        void holdIfRenamed(CapturedTable<MySqlLogSchema> table) {
            if (isKnown(table) && differs(table)) {
                formerName(table)
                        .ifPresent(name -> CapturedTables.hold(
                                table,
                                "It may be %s under a new name, %s, and that table has a column that is masked or left out. If it is, add the same rule for this name."
                                        .formatted(name, CAUSE)));
            }
        }
    }
}

package dev.landfall.cdc.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.cdc.flow.CapturedTable;
import dev.landfall.cdc.flow.Tables;
import dev.landfall.connector.schema.TablePath;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Follows tables to their new names. Where one statement passes a name from one table to another, as an online schema tool does,
 * the target's table stays with the name and is copied again.
 */
record Renames(Server server, Tables<MySqlLogSchema> tables, CapturedTables capturedTables) {

    private static final String REPLACED = "another table has taken its name";

    /** Takes one statement's renames, in their order. */
    void apply(List<Map.Entry<Name, Name>> steps) {
        Map<Name, Boolean> takenBefore = new HashMap<>();
        // For each name that a table has in the end, the one that it had at first.
        Map<Name, Name> origins = new LinkedHashMap<>();
        for (Map.Entry<Name, Name> step : steps) {
            takenBefore.putIfAbsent(step.getKey(), true);
            takenBefore.putIfAbsent(step.getValue(), false);
            origins.put(step.getValue(), requireNonNullElse(origins.remove(step.getKey()), step.getKey()));
        }
        origins.forEach(this::checkStaysConcealed);
        origins.forEach((to, from) -> {
            boolean vacated = !origins.containsKey(from);
            if (vacated && !takenBefore.getOrDefault(to, false)) {
                rename(from, to);
            } else if (!from.equals(to)) {
                if (vacated) {
                    drop(from);
                    capturedTables.invalidate(from, REPLACED);
                }
                replace(to);
            }
        });
    }

    private void checkStaysConcealed(Name to, Name from) {
        TablePath path = new TablePath("", to.table());
        if (server.name(path).equals(to)) {
            capturedTables.find(from).ifPresent(table -> tables.checkStaysConcealed(table, path));
        }
    }

    private void rename(Name from, Name to) {
        TablePath path = new TablePath("", to.table());
        CapturedTable<MySqlLogSchema> table = capturedTables.find(from).orElse(null);
        if (table == null
                || table.logSchema().isEmpty()
                || to.isUnread()
                || !server.name(path).equals(to)) {
            drop(from);
            replace(to);
        } else if (tables.wouldChoose(table.path(), path)) {
            MySqlLogSchema logSchema = table.logSchema().orElseThrow();
            tables.rename(
                    table,
                    logSchema.with(logSchema.schema().withPath(path), logSchema.charsets(), logSchema.charset()));
        } else {
            CapturedTables.invalidateColumns(table);
            table.leave(path);
            replace(to);
        }
        // Foreign keys go with their tables.
        for (CapturedTable<MySqlLogSchema> each : tables.all()) {
            each.logSchema().ifPresent(logSchema -> {
                List<MySqlLogSchema.Cascade> cascades = logSchema.cascades().stream()
                        .map(cascade -> cascade.renaming(from, to))
                        .toList();
                if (!cascades.equals(logSchema.cascades())) {
                    each.alter(logSchema.with(cascades), logSchema.sameColumns());
                }
            });
        }
    }

    void drop(Name name) {
        capturedTables.find(name).ifPresent(table -> {
            CapturedTables.invalidateColumns(table);
            table.drop();
        });
    }

    void replace(Name name) {
        capturedTables.invalidate(name, REPLACED);
        capturedTables.find(name).ifPresent(CapturedTables::invalidateColumns);
    }
}

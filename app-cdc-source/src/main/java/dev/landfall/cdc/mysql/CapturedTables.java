package dev.landfall.cdc.mysql;

import dev.landfall.cdc.flow.CapturedTable;
import dev.landfall.cdc.flow.Tables;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * An index of the captured tables, by the names that the log uses for them and by the parents that cascade into them.
 */
final class CapturedTables {
    private final Server server;
    private final Tables<MySqlLogSchema> tables;
    private final Map<Name, CapturedTable<MySqlLogSchema>> byName = new HashMap<>();
    private final Map<Name, Set<CapturedTable<MySqlLogSchema>>> byParent = new HashMap<>();
    private long version = -1;

    CapturedTables(Server server, Tables<MySqlLogSchema> tables) {
        this.server = server;
        this.tables = tables;
    }

    Optional<CapturedTable<MySqlLogSchema>> find(Name name) {
        index();
        return Optional.ofNullable(byName.get(name));
    }

    List<CapturedTable<MySqlLogSchema>> childrenOf(Name parent) {
        index();
        return List.copyOf(byParent.getOrDefault(parent, Set.of()));
    }

    /** Returns the tables that a name may refer to, when some of its characters could not be read. */
    List<CapturedTable<MySqlLogSchema>> mayBe(Name name) {
        index();
        return byName.entrySet().stream()
                .filter(table -> outline(table.getKey()).equals(outline(name)))
                .map(Map.Entry::getValue)
                .toList();
    }

    private static String outline(Name name) {
        return (name.database() + "." + name.table()).replaceAll("\\P{ASCII}+", "?");
    }

    /**
     * Holds a table whose columns are uncertain. A table that has never been copied has no columns to confuse, and is
     * not held.
     */
    static void hold(CapturedTable<MySqlLogSchema> table, String why) {
        if (table.logSchema().isPresent()) {
            table.holdUntilRecopy(why);
            invalidateColumns(table);
        }
    }

    /** Records that a table's columns may differ from its log schema, so that its next copy matches them by name. */
    static void invalidateColumns(CapturedTable<MySqlLogSchema> table) {
        table.logSchema()
                .ifPresent(
                        logSchema -> table.alter(logSchema.with(MySqlLogSchema.Trust.NONE), logSchema.sameColumns()));
    }

    /**
     * Schedules a new copy of a table whose rows the log may have got wrong, and of the tables that it cascades into.
     */
    void invalidate(Name name, String why) {
        find(name).ifPresent(table -> table.copyAgain(why));
        childrenOf(name).forEach(child -> child.refresh("it refers to " + name.table() + ", and " + why));
    }

    void invalidateAll(String why) {
        tables.all().forEach(table -> table.copyAgain(why));
    }

    private void index() {
        if (version != tables.version()) {
            version = tables.version();
            byName.clear();
            byParent.clear();
            for (CapturedTable<MySqlLogSchema> table : tables.all()) {
                byName.put(server.name(table.path()), table);
                table.logSchema()
                        .ifPresent(logSchema -> logSchema
                                .cascades()
                                .forEach(cascade -> byParent.computeIfAbsent(
                                                cascade.parent(), parent -> new LinkedHashSet<>())
                                        .add(table)));
            }
        }
    }
}

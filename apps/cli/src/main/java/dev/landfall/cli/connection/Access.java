package dev.landfall.cli.connection;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.connection.Finding.Step;
import dev.landfall.connector.name.Plurals;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a session that has logged in may do. Asking changes nothing. */
interface Access {
    int TABLES_NAMED = 5;

    /** Each table that the login can see, and whether it may read all of its columns. */
    Map<String, Boolean> tables();

    /** How to let the login read. */
    String readGrant();

    /** Whether the login can create the ledger and the ODS. */
    Finding asTarget();

    default Finding asSource() {
        Map<String, Boolean> tables = new TreeMap<>(tables());
        List<String> closed = tables.entrySet().stream()
                .filter(table -> !table.getValue())
                .map(Map.Entry::getKey)
                .toList();
        int open = tables.size() - closed.size();
        if (tables.isEmpty()) {
            return Finding.failed(
                    Step.PRIVILEGE, "As a source: it sees no table.", "If there are some: " + readGrant());
        }
        if (closed.isEmpty()) {
            return Finding.ok(Step.PRIVILEGE, "As a source: it may read " + Plurals.counted(open, "table") + ".");
        }
        return new Finding(
                Step.PRIVILEGE,
                open > 0,
                "As a source: it may read %s of %s, but not %s%s."
                        .formatted(
                                open,
                                Plurals.counted(tables.size(), "table"),
                                closed.stream().limit(TABLES_NAMED).collect(joining(", ")),
                                closed.size() > TABLES_NAMED ? " and others" : ""),
                "Leave those out with --exclude-table, or " + readGrant());
    }

    static Finding readOnly() {
        return Finding.failed(
                Step.PRIVILEGE,
                "As a target: the server is read-only for this login.",
                "Use the primary, not a replica.");
    }
}

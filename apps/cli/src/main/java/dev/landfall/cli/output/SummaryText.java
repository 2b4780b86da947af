package dev.landfall.cli.output;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.name.Plurals;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TableReport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The summary of a sync. */
public record SummaryText(Terminal terminal, NextCommands next) {
    private static final int NAMED_TABLES = 3;

    public void print(SyncReport report) {
        TextTable text = new TextTable(List.of("SOURCE", "TARGET", "MODE", "READ", "WRITTEN", "REJECTED", "STATUS"));
        for (TableReport table : report.tables()) {
            text.add(List.of(
                    table.source().toString(),
                    table.target().toString(),
                    table.mode(),
                    TextTable.number(table.counts().read()),
                    TextTable.number(table.counts().written()),
                    TextTable.number(table.counts().rejected()),
                    table.status()));
        }
        text.print(terminal);
        terminal.print("");
        Map<String, List<TableReport>> byNote = new LinkedHashMap<>();
        for (TableReport table : report.tables()) {
            notes(table)
                    .forEach(note -> byNote.computeIfAbsent(note, same -> new ArrayList<>())
                            .add(table));
        }
        byNote.forEach((note, tables) -> terminal.print(names(tables) + ": " + note));
        report.sourceGone().forEach(table -> terminal.print(table.message()));
        terminal.print(report.headline());
        printFailures(report);

        if (report.total().rejected() > 0) {
            terminal.print("To see the rejects:");
            terminal.print("  " + next.listRejects());
        }
        int failed = report.failedTables().size();
        if (failed > 0 && failed < report.tables().size() && next.canRerun()) {
            terminal.print(
                    "To run just the tables that failed" + (next.leavesOutPassword() ? " (add the password):" : ":"));
            terminal.print("  " + next.rerun(report));
        }
    }

    private static List<String> notes(TableReport table) {
        List<String> notes = new ArrayList<>(table.notes());
        table.rejectsNote().ifPresent(notes::add);
        if (table.counts().filtered() > 0) {
            notes.add(Plurals.counted(table.counts().filtered(), "row")
                    + " filtered: by a transform, by a trigger, or as being in the table already.");
        }
        if (table.counts().zeroDates() > 0) {
            notes.add(Plurals.counted(table.counts().zeroDates(), "all-zero date") + " became NULL.");
        }
        if (table.ddl().stream().noneMatch(statement -> statement.startsWith("CREATE"))) {
            notes.addAll(table.ddlAsNotes());
        }
        return notes;
    }

    /** Tells each cause once, however many tables it stopped. */
    public void printFailures(SyncReport report) {
        if (report.failure() != null) {
            terminal.error(report.failure());
        }
        Map<String, List<TableReport>> byCause = report.failedTables().stream()
                .collect(Collectors.groupingBy(
                        table -> String.valueOf(table.error()), LinkedHashMap::new, Collectors.toList()));
        byCause.forEach((cause, tables) -> {
            String table = names(tables);
            terminal.tell("landfall: " + (cause.startsWith(table + " ") ? cause : table + ": " + cause));
            terminal.trace(requireNonNull(tables.get(0).failure()));
        });
    }

    private static String names(List<TableReport> tables) {
        return tables.size() <= NAMED_TABLES
                ? tables.stream().map(table -> table.target().toString()).collect(joining(", "))
                : tables.get(0).target() + " and " + (tables.size() - 1) + " other tables";
    }
}

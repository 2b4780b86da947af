package dev.landfall.cli.output;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.engine.report.RejectSummary;
import dev.landfall.verify.Finding;
import dev.landfall.verify.Findings;
import dev.landfall.verify.TableVerdict;
import dev.landfall.verify.VerifyReport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** Prints a check's result for a person. */
public final class VerifyText {
    private static final List<Finding> COLUMNS =
            List.of(Finding.MISSING, Finding.EXTRA, Finding.DIFFERENT, Finding.REJECTED, Finding.CHANGING);

    private final Terminal terminal;

    public VerifyText(Terminal terminal) {
        this.terminal = terminal;
    }

    public void print(VerifyReport report) {
        List<TableVerdict> compared = report.tables().stream()
                .filter(table -> table.findings() != null)
                .toList();
        if (!compared.isEmpty()) {
            TextTable counts = new TextTable(List.of(
                    "Table",
                    "Source rows",
                    "Target rows",
                    "Missing",
                    "Extra",
                    "Different",
                    "Rejected",
                    "Changing",
                    "Result"));
            compared.forEach(table -> counts.add(cells(table, requireNonNull(table.findings()))));
            counts.print(terminal);
            terminal.print("");
        }
        // A job often loads few of its source's tables, so those that were passed over for one reason are named
        // together.
        Map<List<String>, List<String>> passedOver = new LinkedHashMap<>();
        for (TableVerdict table : report.tables()) {
            if (table.findings() == null) {
                passedOver
                        .computeIfAbsent(details(table), same -> new ArrayList<>())
                        .add(name(table));
            } else {
                print(name(table), details(table));
            }
        }
        passedOver.forEach((why, names) ->
                print(String.join(", ", names) + (names.size() == 1 ? " was" : " were") + " not compared", why));
        printFailures(report);
        terminal.print(headline(report));
    }

    private void print(String header, List<String> lines) {
        if (!lines.isEmpty()) {
            terminal.print(header + ":");
            lines.forEach(line -> terminal.print("  " + line));
            terminal.print("");
        }
    }

    public void printFailures(VerifyReport report) {
        for (TableVerdict table : report.tables()) {
            LandfallException failure = table.failure();
            if (failure != null) {
                terminal.tell("landfall: " + name(table) + ": " + failure.getMessage());
                terminal.trace(failure);
            }
        }
    }

    private static List<String> cells(TableVerdict table, Findings findings) {
        List<String> cells = new ArrayList<>(
                List.of(name(table), TextTable.number(findings.sourceRows()), TextTable.number(findings.targetRows())));
        COLUMNS.forEach(finding -> cells.add(TextTable.number(findings.count(finding))));
        long rejected = findings.count(Finding.REJECTED);
        cells.add(table.status()
                + (table.status() == TableVerdict.Status.CLEAN && rejected > 0
                        ? " but for " + Plurals.counted(rejected, "reject")
                        : ""));
        return cells;
    }

    private static List<String> details(TableVerdict table) {
        List<String> lines = new ArrayList<>(table.problems());
        TableVerdict.Repaired repaired = table.repaired();
        if (repaired != null) {
            lines.add("Repaired with %s and %s%s."
                    .formatted(
                            Plurals.counted(repaired.upserted(), "upsert"),
                            Plurals.counted(repaired.deleted(), "delete"),
                            repaired.rejected() == 0
                                    ? ""
                                    : "; the target refused " + TextTable.number(repaired.rejected())
                                            + ", now among the rejects"));
        }
        Findings findings = table.findings();
        if (findings != null) {
            for (Finding finding : Finding.values()) {
                List<Findings.Example> examples = findings.examples(finding);
                String label = "%-11s".formatted(finding);
                for (Findings.Example example : examples) {
                    lines.add(label
                            + example.key()
                            + (example.columns().isEmpty() ? "" : "  (" + String.join(", ", example.columns()) + ")"));
                }
                long more = findings.count(finding) - examples.size();
                if (more > 0) {
                    lines.add(label
                            + (examples.isEmpty()
                                    ? Plurals.counted(more, "row")
                                    : "and " + TextTable.number(more) + " more"));
                }
            }
        }
        lines.addAll(table.notes());
        return lines;
    }

    private static String name(TableVerdict table) {
        return requireNonNullElse(table.target(), table.source()).toString();
    }

    private static String headline(VerifyReport report) {
        StringJoiner parts = new StringJoiner(", ");
        parts.add(Plurals.counted(report.count(TableVerdict.Status.CLEAN), "table") + " clean");
        for (TableVerdict.Status status :
                List.of(TableVerdict.Status.DIFFERS, TableVerdict.Status.SKIPPED, TableVerdict.Status.FAILED)) {
            if (report.count(status) > 0) {
                parts.add(report.count(status) + " " + (status == TableVerdict.Status.DIFFERS ? "differing" : status));
            }
        }
        return String.format(
                Locale.ROOT,
                "%s%s, in %.1f s.",
                parts,
                report.rejected() == 0 ? "" : ", but " + RejectSummary.missing(report.rejected()),
                report.elapsed().toMillis() / 1000.0);
    }
}

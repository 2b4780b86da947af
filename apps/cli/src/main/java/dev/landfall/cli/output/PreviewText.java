package dev.landfall.cli.output;

import dev.landfall.connector.name.Plurals;
import dev.landfall.engine.report.TablePreview;
import dev.landfall.engine.report.TableReport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a dry run found. */
public record PreviewText(Terminal terminal) {
    private static final int SHOWN_SPLITS = 16;
    private static final int SHOWN_CHARACTERS = 40;

    public void print(List<TablePreview> previews) {
        previews.forEach(this::print);
        terminal.print("A dry run of " + Plurals.counted(previews.size(), "table") + ": nothing was changed.");
    }

    private void print(TablePreview preview) {
        TableReport report = preview.report();
        String header = "== " + report.source() + " -> " + report.target();
        if (report.failure() != null) {
            terminal.print(header + ": " + report.status());
            terminal.tell("landfall: " + report.error());
            terminal.print("");
            return;
        }
        // A view's rows are not counted beforehand.
        boolean counted = preview.estimatedRows() > 0 || preview.rows().isEmpty();
        String size = counted ? ", about " + Plurals.counted(preview.estimatedRows(), "row") : "";
        terminal.print(header + ": " + report.mode() + size + " in " + Plurals.counted(report.splits(), "split"));
        report.notes().forEach(terminal::print);
        if (report.splits() > 1) {
            preview.splits().stream().limit(SHOWN_SPLITS).forEach(split -> terminal.print("  " + split));
            if (preview.splits().size() > SHOWN_SPLITS) {
                terminal.print("  and " + (preview.splits().size() - SHOWN_SPLITS) + " more");
            }
        }
        terminal.print("");
        if (report.ddl().isEmpty() && !report.mode().equals(TableReport.EXPORT)) {
            terminal.print("The table would not be altered.");
        }
        report.ddl().forEach(statement -> (statement + ";").lines().forEach(terminal::print));
        terminal.print("");
        if (!preview.rows().isEmpty()) {
            TextTable sample = new TextTable(preview.columns());
            preview.rows()
                    .forEach(row ->
                            sample.add(row.stream().map(PreviewText::abridged).toList()));
            sample.print(terminal);
            terminal.print("");
        }
    }

    private static String abridged(@Nullable String value) {
        if (value == null) {
            return TextTable.NULL;
        }
        return value.length() <= SHOWN_CHARACTERS ? value : value.substring(0, SHOWN_CHARACTERS) + "...";
    }
}

package dev.landfall.engine.report;

import dev.landfall.connector.row.RowCounts;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reports as {@code --json} prints them. */
public final class ReportJson {
    private ReportJson() {}

    public static ObjectNode of(SyncReport report) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.put("status", report.status());
        json.put("run", report.runId());
        json.put("seconds", report.elapsed().toMillis() / 1000.0);
        if (report.failure() != null) {
            json.put("error", report.failure().getMessage());
        }
        ArrayNode tables = json.putArray("tables");
        report.tables().forEach(table -> put(tables.addObject(), table));
        if (!report.sourceGone().isEmpty()) {
            ArrayNode gone = json.putArray("sourceGone");
            report.sourceGone()
                    .forEach(table -> gone.addObject()
                            .put("source", table.source().toString())
                            .put("target", table.target().toString())
                            .put("message", table.message()));
        }
        return json;
    }

    public static ObjectNode of(List<TablePreview> previews) {
        ObjectNode json = of(SyncReport.of(previews)).put("dryRun", true);
        ArrayNode tables = json.putArray("tables");
        for (TablePreview preview : previews) {
            ObjectNode table = tables.addObject();
            put(table, preview.report());
            table.put("estimatedRows", preview.estimatedRows());
            preview.splits().forEach(table.putArray("splitBounds")::add);
            ArrayNode sample = table.putArray("sample");
            for (List<@Nullable String> values : preview.rows()) {
                ObjectNode row = sample.addObject();
                for (int i = 0; i < values.size(); i++) {
                    row.put(preview.columns().get(i), values.get(i));
                }
            }
        }
        return json;
    }

    private static void put(ObjectNode json, TableReport table) {
        json.put("source", table.source().toString());
        json.put("target", table.target().toString());
        json.put("status", table.status());
        json.put("mode", table.mode());
        put(json, table.counts());
        json.put("splits", table.splits());
        table.ddl().forEach(json.putArray("ddl")::add);
        table.notes().forEach(json.putArray("notes")::add);
        RejectSummary.put(json, table.firstRejects());
        if (table.failure() != null) {
            json.put("error", table.error());
        }
    }

    public static void put(ObjectNode json, RowCounts counts) {
        json.put("read", counts.read());
        json.put("written", counts.written());
        json.put("rejected", counts.rejected());
        json.put("filtered", counts.filtered());
        json.put("zeroDates", counts.zeroDates());
    }
}

package dev.landfall.engine.alert;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.engine.report.RejectSummary;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TableReport;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** What a webhook is sent. */
final class AlertJson {
    private static final int TABLES_IN_TEXT = 3;

    private AlertJson() {}

    static ObjectNode of(SyncReport report, boolean following) {
        String host = host();
        LandfallException failure = report.failure();
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("text", text(report, host, following))
                .put("status", report.status())
                .put("exitCode", following ? null : Integer.valueOf(report.exitCode()))
                .put("following", following)
                .put("host", host)
                .put("run", report.runId())
                .put("error", failure == null ? null : failure.getMessage());
        ArrayNode tables = json.putArray("tables");
        for (TableReport table : report.failedTables()) {
            ObjectNode entry = tables.addObject()
                    .put("source", table.source().toString())
                    .put("target", table.target().toString())
                    .put("status", table.status())
                    .put("error", table.error());
            RejectSummary.put(entry, table.firstRejects());
        }
        return json;
    }

    private static String text(SyncReport report, String host, boolean following) {
        StringJoiner text = new StringJoiner(" ");
        text.add("Landfall on " + host
                + (following
                        ? " is in trouble, and keeps trying."
                        : " failed with exit code " + report.exitCode() + "."));
        Stream.ofNullable(report.failure()).forEach(failure -> text.add(failure.getMessage()));
        List<TableReport> failed = report.failedTables();
        failed.stream().limit(TABLES_IN_TEXT).forEach(table -> text.add(table.target() + ": " + table.error()));
        if (failed.size() > TABLES_IN_TEXT) {
            text.add("And " + Plurals.counted(failed.size() - TABLES_IN_TEXT, "more table") + ".");
        }
        // Chat servers read <…> as a link or a mention, and names come from other people's databases.
        return text.toString()
                .replaceAll("\\s+", " ")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }

    private static String host() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "an unnamed host";
        }
    }
}

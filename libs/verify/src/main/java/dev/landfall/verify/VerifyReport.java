package dev.landfall.verify;

import dev.landfall.connector.error.LandfallException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The result of a verification. */
public record VerifyReport(List<TableVerdict> tables, Duration elapsed) {
    public static final int DIFFERS = 5;

    /**
     * An error takes precedence over a difference. A check that could compare nothing has proved nothing, and so does
     * not succeed.
     */
    public int exitCode() {
        int usage = LandfallException.Kind.USAGE.exitCode();
        return tables.stream()
                .flatMap(table -> Stream.ofNullable(table.failure()))
                .mapToInt(failure -> failure.kind().exitCode())
                .min()
                .orElse(
                        count(TableVerdict.Status.DIFFERS) > 0
                                ? DIFFERS
                                : count(TableVerdict.Status.CLEAN) > 0 ? 0 : usage);
    }

    public long count(TableVerdict.Status status) {
        return tables.stream().filter(table -> table.status() == status).count();
    }

    /** The rows of all tables that are missing as rejects. */
    public long rejected() {
        return tables.stream()
                .flatMap(table -> Stream.ofNullable(table.findings()))
                .mapToLong(findings -> findings.count(Finding.REJECTED))
                .sum();
    }

    public ObjectNode toJson() {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.put(
                "status",
                switch (exitCode()) {
                    case 0 -> "clean";
                    case 2 -> "refused";
                    case DIFFERS -> "differs";
                    default -> "failed";
                });
        json.put("rejected", rejected());
        json.put("seconds", elapsed.toMillis() / 1000.0);
        ArrayNode list = json.putArray("tables");
        tables.forEach(table -> put(list.addObject(), table));
        return json;
    }

    private static void put(ObjectNode json, TableVerdict table) {
        json.put("source", table.source().toString());
        json.put("target", table.target() == null ? null : table.target().toString());
        json.put("status", table.status().toString());
        Findings findings = table.findings();
        if (findings != null) {
            json.put("sourceRows", findings.sourceRows()).put("targetRows", findings.targetRows());
            for (Finding finding : Finding.values()) {
                json.put(finding.toString(), findings.count(finding));
            }
            ArrayNode examples = json.putArray("examples");
            for (Findings.Example example : findings.examples()) {
                ObjectNode row = examples.addObject()
                        .put("finding", example.finding().toString())
                        .put("key", example.key());
                example.columns().forEach(row.putArray("columns")::add);
            }
        }
        TableVerdict.Repaired repaired = table.repaired();
        if (repaired != null) {
            json.putObject("repaired")
                    .put("upserted", repaired.upserted())
                    .put("deleted", repaired.deleted())
                    .put("rejected", repaired.rejected());
        }
        table.problems().forEach(json.putArray("problems")::add);
        table.notes().forEach(json.putArray("notes")::add);
        if (table.failure() != null) {
            json.put("error", table.failure().getMessage());
        }
    }
}

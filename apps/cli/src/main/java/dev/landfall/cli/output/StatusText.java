package dev.landfall.cli.output;

import static java.util.stream.Collectors.joining;

import dev.landfall.core.ledger.Flow;
import dev.landfall.core.ledger.TableStatus;
import dev.landfall.engine.options.CursorOptions;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.WriteOptions;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.report.ReportJson;
import dev.landfall.engine.report.SyncReport;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** How each table's latest load stands, for a person or as JSON. */
public final class StatusText {
    private StatusText() {}

    public static ObjectNode json(List<TableStatus> tables) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        ArrayNode list = json.putArray("tables");
        for (TableStatus table : tables) {
            ObjectNode entry = list.addObject()
                    .put("source", table.source())
                    .put("target", table.target().toString())
                    .put("status", state(table))
                    .put("run", table.runId())
                    .put("syncedAt", Objects.toString(table.syncedAt(), null))
                    .put("mode", mode(table).orElse(null))
                    .put("cursor", cursor(table).orElse(null))
                    .put("openRejects", table.openRejects())
                    .put("error", table.message());
            ReportJson.put(entry, table.counts());
            Flow flow = table.flow();
            if (flow != null) {
                entry.put("rowsPerSecond", flow.rowsPerSecond())
                        .put(
                                "lagSeconds",
                                flow.lag() == null
                                        ? null
                                        : Double.valueOf(flow.lag().toMillis() / 1000.0))
                        .put("lagMessages", flow.backlog())
                        .put("retainedBytes", flow.retained());
            }
        }
        return json;
    }

    public static void print(List<TableStatus> tables, Terminal terminal) {
        if (tables.isEmpty()) {
            terminal.print("Nothing has been synced into this target yet.");
            return;
        }
        List<String> flowHeads =
                tables.stream().anyMatch(table -> table.flow() != null) ? List.of("ROWS/S", "LAG") : List.of();
        TextTable text = new TextTable(Stream.concat(
                        Stream.of(
                                "TARGET",
                                "SOURCE",
                                "MODE",
                                "STATUS",
                                "RUN",
                                "WRITTEN",
                                "REJECTED",
                                "OPEN REJECTS",
                                "SYNCED"),
                        flowHeads.stream())
                .toList());
        for (TableStatus table : tables) {
            Instant published = table.syncedAt();
            text.add(Stream.concat(
                            Stream.of(
                                    table.target().toString(),
                                    table.source(),
                                    mode(table).orElse("-")
                                            + cursor(table)
                                                    .map(column -> " by " + column)
                                                    .orElse(""),
                                    state(table),
                                    Long.toString(table.runId()),
                                    TextTable.number(table.counts().written()),
                                    TextTable.number(table.counts().rejected()),
                                    TextTable.number(table.openRejects()),
                                    published == null
                                            ? "never"
                                            : published
                                                    .truncatedTo(ChronoUnit.SECONDS)
                                                    .toString()),
                            flow(table.flow()).limit(flowHeads.size()))
                    .toList());
        }
        text.print(terminal);
        tables.stream()
                .filter(table -> table.message() != null)
                .forEach(table -> terminal.print(table.target() + ": " + table.message()));
    }

    private static Stream<String> flow(@Nullable Flow flow) {
        if (flow == null) {
            return Stream.of("-", "-");
        }
        String lag = Stream.of(
                        Stream.ofNullable(flow.lag()).map(time -> time.toSeconds() + " s"),
                        Stream.ofNullable(flow.backlog()).map(messages -> SyncReport.counted(messages, "message")),
                        Stream.ofNullable(flow.retained()).map(bytes -> bytes / (1 << 20) + " MB of WAL"))
                .flatMap(part -> part)
                .collect(joining(", "));
        return Stream.of(
                flow.rowsPerSecond() < 10
                        ? String.format(Locale.ROOT, "%.1f", flow.rowsPerSecond())
                        : TextTable.number(Math.round(flow.rowsPerSecond())),
                lag);
    }

    private static String state(TableStatus table) {
        return table.state().name().toLowerCase(Locale.ROOT);
    }

    private static Optional<String> mode(TableStatus table) {
        return Optional.ofNullable(table.owner()).map(job -> {
            Options settings = Jobs.settings(job);
            if (Jobs.isStream(job)) {
                return "stream";
            } else if (settings.has(CursorOptions.OPERATION_COLUMN)) {
                return "changes";
            } else if (settings.has(WriteOptions.REPLACE_WHERE)) {
                return "slice";
            }

            return !Jobs.accumulates(job)
                    ? "replace"
                    : settings.is(WriteOptions.MODE, WriteOptions.Mode.APPEND) ? "append" : "upsert";
        });
    }

    private static Optional<String> cursor(TableStatus table) {
        return Optional.ofNullable(table.owner()).flatMap(Jobs::cursor);
    }
}

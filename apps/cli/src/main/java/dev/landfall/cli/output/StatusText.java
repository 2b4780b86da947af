package dev.landfall.cli.output;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.alert.Health;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.report.RejectSummary;
import dev.landfall.engine.report.ReportJson;
import dev.landfall.ledger.StreamRate;
import dev.landfall.ledger.TableStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** How each table's latest load stands, and what is wrong, for a person or as JSON. */
public record StatusText(List<Table> tables, List<Health.Problem> problems) {
    /** The list of tables shows these problems already. */
    private static final Set<String> LISTED = Set.of("failed", "held", "interrupted");

    private static final Set<String> OF_REJECTS = Set.of("rejects", "only-rejects");

    public record Table(TableStatus status, boolean retired, List<RejectSummary> firstRejects) {}

    public ObjectNode json() {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        ArrayNode list = json.putArray("tables");
        for (Table shown : tables) {
            TableStatus table = shown.status();
            ObjectNode entry = list.addObject()
                    .put("source", table.source())
                    .put("target", table.target().toString())
                    .put("status", state(shown))
                    .put("run", table.runId())
                    .put("syncedAt", Objects.toString(table.syncedAt(), null))
                    .put("mode", mode(table).orElse(null))
                    .put("cursor", cursor(table).orElse(null))
                    .put("openRejects", table.openRejects())
                    .put("error", table.message());
            ReportJson.put(entry, table.counts());
            RejectSummary.put(entry, shown.firstRejects());
            StreamRate rate = table.rate();
            if (rate != null) {
                entry.put("rowsPerSecond", rate.rowsPerSecond())
                        .put(
                                "lagSeconds",
                                rate.lag() == null
                                        ? null
                                        : Double.valueOf(rate.lag().toMillis() / 1000.0))
                        .put("lagMessages", rate.backlog())
                        .put("retainedBytes", rate.retained());
            }
        }
        ArrayNode found = json.putArray("problems");
        problems.forEach(problem -> found.addObject()
                .put("target", Objects.toString(problem.target(), null))
                .put("cause", problem.cause())
                .put("message", problem.message()));
        return json;
    }

    /** Only what is wrong. */
    public void printCheck(Terminal terminal) {
        problems.forEach(problem -> terminal.print(problem.message()));
        if (problems.isEmpty()) {
            List<TableStatus> checked = tables.stream()
                    .filter(table -> !table.retired())
                    .map(Table::status)
                    .toList();
            long rejects = checked.stream().mapToLong(TableStatus::openRejects).sum();
            terminal.print(Plurals.counted(checked.size(), "table") + " checked: all is well."
                    + (rejects == 0 ? "" : " " + RejectSummary.missing(rejects) + ", within the limit."));
        }
    }

    public void print(Terminal terminal) {
        if (tables.isEmpty()) {
            printCheck(terminal);
            return;
        }
        List<String> rateHeads =
                tables.stream().anyMatch(table -> table.status().rate() != null) ? List.of("ROWS/S", "LAG") : List.of();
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
                        rateHeads.stream())
                .toList());
        for (Table shown : tables) {
            TableStatus table = shown.status();
            Instant published = table.syncedAt();
            text.add(Stream.concat(
                            Stream.of(
                                    table.target().toString(),
                                    table.source(),
                                    mode(table).orElse("-")
                                            + cursor(table)
                                                    .map(column -> " by " + column)
                                                    .orElse(""),
                                    state(shown),
                                    Long.toString(table.runId()),
                                    TextTable.number(table.counts().written()),
                                    TextTable.number(table.counts().rejected()),
                                    TextTable.number(table.openRejects()),
                                    published == null
                                            ? "never"
                                            : published
                                                    .truncatedTo(ChronoUnit.SECONDS)
                                                    .toString()),
                            rate(table.rate()).limit(rateHeads.size()))
                    .toList());
        }
        text.print(terminal);
        Map<Optional<TablePath>, List<Health.Problem>> byTable =
                problems.stream().collect(Collectors.groupingBy(problem -> Optional.ofNullable(problem.target())));
        for (Table table : tables) {
            printDetails(
                    table,
                    requireNonNullElse(byTable.remove(Optional.of(table.status().target())), List.of()),
                    terminal);
        }
        byTable.values().forEach(others -> others.forEach(problem -> terminal.print(problem.message())));
    }

    private static void printDetails(Table shown, List<Health.Problem> problems, Terminal terminal) {
        TableStatus table = shown.status();
        if (table.message() != null) {
            terminal.print(table.target() + ": " + table.message());
        }
        problems.stream()
                .filter(problem -> table.state() == TableStatus.State.RUNNING || !LISTED.contains(problem.cause()))
                .forEach(problem -> terminal.print(problem.message()));
        String rejects = RejectSummary.sentences(shown.firstRejects());
        if (!String.valueOf(table.message()).contains(rejects)
                && problems.stream().noneMatch(problem -> OF_REJECTS.contains(problem.cause()))) {
            terminal.print(table.target() + ": " + RejectSummary.missing(table.openRejects()) + "." + rejects);
        }
    }

    private static Stream<String> rate(@Nullable StreamRate rate) {
        if (rate == null) {
            return Stream.of("-", "-");
        }
        String lag = Stream.of(
                        Stream.ofNullable(rate.lag()).map(time -> time.toSeconds() + " s"),
                        Stream.ofNullable(rate.backlog()).map(messages -> Plurals.counted(messages, "message")),
                        Stream.ofNullable(rate.retained()).map(bytes -> bytes / (1 << 20) + " MB of WAL"))
                .flatMap(part -> part)
                .collect(joining(", "));
        return Stream.of(
                rate.rowsPerSecond() < 10
                        ? String.format(Locale.ROOT, "%.1f", rate.rowsPerSecond())
                        : TextTable.number(Math.round(rate.rowsPerSecond())),
                lag);
    }

    private static String state(Table table) {
        return table.retired() ? "retired" : table.status().state().name().toLowerCase(Locale.ROOT);
    }

    private static Optional<String> mode(TableStatus table) {
        return Optional.ofNullable(table.owner()).map(job -> {
            Options settings = Jobs.settings(job);
            if (Jobs.isStream(job)) {
                return "stream";
            } else if (settings.has(CursorOptions.OPERATION_COLUMN)) {
                return "changes";
            } else if (settings.has(LoadOptions.REPLACE_WHERE)) {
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

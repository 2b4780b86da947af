package dev.landfall.soak;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Takes each CSV file out of a folder as soon as it appears, as a consumer would, and keeps the rows. So a file that is
 * published a second time doubles its rows. The files of a capture are a log, whose changes are applied in their order.
 */
final class FileCollector implements TargetReader {
    private static final List<String> COLUMNS = List.of("id", "seq", "amount", "note", "seen");
    private static final DateTimeFormatter MICROS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    private final Path folder;
    private final List<Table> tables;
    private final Map<Table, List<Map<String, String>>> collected = new HashMap<>();
    private long reads;

    FileCollector(Path folder, List<Table> tables) {
        this.folder = folder;
        this.tables = tables;
    }

    @Override
    public synchronized void read() {
        for (Table table : tables) {
            Path parts = folder.resolve(table.name());
            if (Files.isDirectory(parts)) {
                try (DirectoryStream<Path> files = Files.newDirectoryStream(parts, "[!._]*.csv")) {
                    for (Path file : files) {
                        rows(table).addAll(parse(Files.readAllLines(file)));
                        Files.delete(file);
                    }
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
            reads++;
        }
    }

    /** No value of a workload needs quotes. */
    private static List<Map<String, String>> parse(List<String> lines) {
        List<String> names = List.of(lines.get(0).split(",", -1));
        return lines.stream()
                .skip(1)
                .map(line -> List.of(line.split(",", -1)))
                .map(values ->
                        names.stream().collect(Collectors.toMap(name -> name, name -> values.get(names.indexOf(name)))))
                .toList();
    }

    private List<Map<String, String>> rows(Table table) {
        return collected.computeIfAbsent(table, unused -> new ArrayList<>());
    }

    @Override
    public synchronized long reads() {
        return reads;
    }

    @Override
    public synchronized long passes() {
        return reads / tables.size();
    }

    @Override
    public synchronized boolean shows(long seq) {
        read();
        return tables.stream()
                .allMatch(table -> rows(table).stream()
                        .map(row -> value(row, "seq"))
                        .anyMatch(text -> !text.isEmpty() && Long.parseLong(text) >= seq));
    }

    @Override
    public synchronized List<String> differences(Workload workload) {
        read();
        List<String> found = new ArrayList<>();
        for (Table table : tables) {
            List<String> phrases = new ArrayList<>();
            List<Map<String, String>> rows = rows(table);
            boolean log = !rows.isEmpty() && rows.get(0).containsKey("_operation");
            List<String> landed = log
                    ? apply(rows, phrases)
                    : rows.stream().map(FileCollector::print).toList();
            phrases.addAll(Difference.between(workload.truth(table), landed).phrases());
            phrases.forEach(phrase -> found.add(table.name() + ": " + phrase));
        }
        return found;
    }

    /** The rows that a log leaves. Its changes must have the numbers from 1, each once. */
    private static List<String> apply(List<Map<String, String>> log, List<String> phrases) {
        ToLongFunction<Map<String, String>> number = change -> Long.parseLong(value(change, "_change_number"));
        log.sort(Comparator.comparingLong(number));
        IntStream.range(0, log.size())
                .filter(index -> number.applyAsLong(log.get(index)) != index + 1)
                .findFirst()
                .ifPresent(index -> phrases.add(
                        "change %s has the number %s".formatted(index + 1, number.applyAsLong(log.get(index)))));
        Map<String, List<String>> rows = new HashMap<>();
        for (Map<String, String> change : log) {
            List<String> copies = rows.computeIfAbsent(value(change, "id"), id -> new ArrayList<>());
            switch (value(change, "_operation")) {
                case "truncate" -> rows.clear();
                case "delete" -> copies.stream().findFirst().ifPresent(copies::remove);
                case "upsert" -> {
                    copies.clear();
                    copies.add(print(change));
                }
                default -> copies.add(print(change));
            }
        }
        return rows.values().stream().flatMap(List::stream).toList();
    }

    /** A row as {@link Workload#truth} has it. */
    private static String print(Map<String, String> row) {
        return COLUMNS.stream()
                .map(column -> value(row, column).isEmpty()
                        ? "NULL"
                        : column.equals("seen")
                                ? MICROS.format(
                                        LocalDateTime.parse(value(row, column).replace(' ', 'T')))
                                : value(row, column))
                .collect(Collectors.joining("\t"));
    }

    private static String value(Map<String, String> row, String column) {
        return requireNonNull(row.get(column), column);
    }
}

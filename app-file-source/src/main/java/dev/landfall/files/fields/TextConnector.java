package dev.landfall.files.fields;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Glob;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceCapabilities;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.formats.option.FormatOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * {@code text://}: separated text on this machine, with fields taken by their places. Unlike a path as a source it
 * guesses nothing and remembers nothing.
 */
public final class TextConnector implements SourceConnector {
    private static final int BYTES_A_ROW = 100;

    @Override
    public List<String> schemes() {
        return List.of("text");
    }

    @Override
    public String description() {
        return "Separated text on this machine, with its fields taken by their places, as DataX reads it.";
    }

    @Override
    public String example() {
        return "text:// warehouse --path orders.txt --field 'long #1'";
    }

    @Override
    public SourceCapabilities capabilities() {
        return SourceCapabilities.of(Feature.PARALLEL_SPLITS);
    }

    @Override
    public List<Option<?>> options() {
        return List.of(
                FieldOptions.PATH,
                FieldOptions.FIELD,
                FieldOptions.COMPRESSION,
                FieldOptions.TRIM_FIELDS,
                FieldOptions.EMPTY_IS_NULL,
                FieldOptions.SEPARATOR,
                FormatOptions.QUOTE,
                FormatOptions.ENCODING,
                FormatOptions.NULL_TEXT,
                FieldOptions.DATA_ROW);
    }

    @Override
    public Source open(Endpoint endpoint, Options options) {
        List<Path> paths = options.all(FieldOptions.PATH).stream()
                .map(path -> Path.of(path).toAbsolutePath().normalize())
                .toList();
        List<Path> files = paths.stream()
                .flatMap(path -> files(path).stream())
                .distinct()
                .sorted()
                .toList();
        if (files.isEmpty()) {
            throw LandfallException.usage(
                    paths.isEmpty()
                            ? "text:// needs a " + FieldOptions.PATH + "."
                            : "There is no file in " + paths.get(0) + ".");
        }
        TextSettings settings = TextSettings.of(options);
        List<Field> declared = options.all(FieldOptions.FIELD);
        if (declared.stream().anyMatch(field -> field.origin() == Field.Origin.RANDOM)) {
            throw LandfallException.usage(
                    "A text file's " + FieldOptions.FIELD + " has a place or is a constant, and is never random.");
        }
        List<Field> fields = !declared.isEmpty()
                ? declared
                : IntStream.rangeClosed(1, width(files, settings))
                        .mapToObj(place ->
                                new Field(Field.Type.STRING, null, Field.Origin.PLACE, Integer.toString(place)))
                        .toList();
        return new FieldTable(
                "text",
                "text:" + paths,
                FieldTable.schema(fields),
                files.stream()
                        .map(file -> new FieldTable.Part(
                                file.toString(),
                                schema -> new TextRows(
                                        new TextFile(file, settings), schema, fields, declared.isEmpty(), settings)))
                        .toList(),
                files.stream().mapToLong(file -> file.toFile().length()).sum() / BYTES_A_ROW);
    }

    private static int width(List<Path> files, TextSettings settings) {
        for (Path file : files) {
            try (TextFile text = new TextFile(file, settings)) {
                List<String> first = text.next();
                if (first != null) {
                    return first.size();
                }
            }
        }
        return 1;
    }

    /** A folder stands for all files below it. A {@code *} reaches into folders, and a {@code ?} is one character or none. */
    private static List<Path> files(Path path) {
        Path root = path;
        while (Glob.hasWildcard(root.toString())) {
            root = requireNonNull(root.getParent());
        }
        Pattern pattern = Pattern.compile(
                root.equals(path)
                        ? ".*"
                        : Pattern.quote(path.toString().replaceAll("\\*+", "*"))
                                .replace("*", "\\E.*\\Q")
                                .replace("?", "\\E.?\\Q"),
                Pattern.DOTALL);
        try (Stream<Path> below = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
            return below.filter(file -> pattern.matcher(file.toString()).matches() && Files.isRegularFile(file))
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw LandfallException.usage(
                    root + (Files.exists(root) ? " cannot be read, or has a folder that cannot." : " does not exist."));
        }
    }
}

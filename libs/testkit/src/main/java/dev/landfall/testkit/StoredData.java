package dev.landfall.testkit;

import static java.util.stream.Collectors.toMap;

import dev.landfall.testkit.manual.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What Landfall stored in format 1, as it is kept in {@code fixtures}. Later versions must open all of it. */
public final class StoredData {
    /** Set by {@code scripts/fixtures}: a test then has the product write its sample first, among the drafts. */
    public static final boolean MAKE = System.getenv("LANDFALL_MAKE_FIXTURES") != null;

    private static final Path FOLDER = Page.root().resolve(MAKE ? "target/fixtures" : "fixtures/format-1");

    private StoredData() {}

    public static Path path(String name) {
        return FOLDER.resolve(name);
    }

    /** A long run of the digit 7, with which tests fill large values, is kept as its length. */
    public static void write(String name, String text) throws IOException {
        if (!MAKE) {
            throw new IllegalStateException("The samples of a released format are never written again");
        }
        Files.createDirectories(path(name).resolve("..").normalize());
        Files.writeString(
                path(name),
                Pattern.compile("7{100,}")
                        .matcher(text)
                        .replaceAll(run -> "<7 x " + run.group().length() + ">"));
    }

    public static String read(String name) throws IOException {
        return Pattern.compile("<7 x (\\d+)>")
                .matcher(Files.readString(path(name)))
                .replaceAll(run -> "7".repeat(Integer.parseInt(run.group(1))));
    }

    /** Keeps a change source's checkpoints, each as its name, a tab and its text. */
    public static void writeCheckpoints(String name, Map<String, String> checkpoints) throws IOException {
        StringBuilder lines = new StringBuilder();
        new TreeMap<>(checkpoints).forEach((key, text) -> lines.append(key + "\t" + text + "\n"));
        write(name, lines.toString());
    }

    public static Map<String, String> readCheckpoints(String name) throws IOException {
        return read(name).lines().map(line -> line.split("\t", 2)).collect(toMap(line -> line[0], line -> line[1]));
    }
}

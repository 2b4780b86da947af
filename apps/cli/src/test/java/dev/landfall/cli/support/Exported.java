package dev.landfall.cli.support;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A target's open rejects, to be mended and replayed. */
public record Exported(Pair pair, Path file, List<ObjectNode> lines) {
    public static Exported of(Pair pair, Path folder) throws IOException {
        List<ObjectNode> lines = pair.onTarget("rejects", "export")
                .exits(0)
                .out()
                .lines()
                .map(line -> (ObjectNode) JsonMapper.shared().readTree(line))
                .toList();
        return new Exported(pair, Files.createTempFile(folder, "rejects", ".jsonl"), lines);
    }

    public Exported mend(Consumer<ObjectNode> row) {
        lines.forEach(line -> row.accept((ObjectNode) line.get("row")));
        return this;
    }

    public String text() {
        return lines.stream().map(line -> line + "\n").collect(joining());
    }

    public Outcome replay(String... options) throws IOException {
        return replayText(text(), options);
    }

    public Outcome replayText(String text, String... options) throws IOException {
        Files.writeString(file, text);
        return pair.onTarget(
                Stream.concat(Stream.of("rejects", "replay", file.toString(), "--json"), Stream.of(options))
                        .toArray(String[]::new));
    }

    /** A replay's rows replayed, already replayed, superseded and still rejected. */
    public static List<Integer> counts(Outcome replay) {
        return Stream.of("replayed", "alreadyReplayed", "superseded", "stillRejected")
                .map(count -> replay.json().get(count).asInt())
                .toList();
    }
}

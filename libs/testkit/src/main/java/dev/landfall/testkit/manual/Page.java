package dev.landfall.testkit.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown page of the manual. */
public record Page(Path file, String text) {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^( *)```(\\w*)\\n(.*?)^ *```$");

    /** A fenced block. Its language is empty if it names none. */
    public record Block(String language, String text) {}

    /** The checkout that the tests run in. */
    public static Path root() {
        return Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
                .filter(folder -> Files.isDirectory(folder.resolve("docs")))
                .findFirst()
                .orElseThrow();
    }

    /** The README, and whatever is under {@code docs}. */
    public static List<Page> all() {
        try (Stream<Path> files = Files.walk(root().resolve("docs"))) {
            return Stream.concat(Stream.of(root().resolve("README.md")), files.sorted())
                    .filter(file -> file.toString().endsWith(".md"))
                    .map(Page::of)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A relative path is from the root. */
    public static Page of(Path file) {
        try {
            return new Page(root().resolve(file), Files.readString(root().resolve(file)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<Block> blocks() {
        return BLOCK.matcher(text)
                .results()
                .map(block -> new Block(block.group(2), block.group(3).replaceAll("(?m)^" + block.group(1), "")))
                .toList();
    }

    /** The blocks in one language. */
    public List<String> blocks(String language) {
        return blocks().stream()
                .filter(block -> block.language().equals(language))
                .map(Block::text)
                .toList();
    }

    /** All but the blocks. */
    public String prose() {
        return BLOCK.matcher(text).replaceAll("");
    }

    /** The code within the prose. */
    public List<String> spans() {
        return Pattern.compile("`([^`]+)`")
                .matcher(prose())
                .results()
                .map(span -> span.group(1).replace('\n', ' '))
                .toList();
    }

    /** The commands in the blocks that are for a shell, or name no language. */
    public List<List<String>> commands() {
        return blocks().stream()
                .filter(block -> block.language().matches("|sh|bash|shell"))
                .flatMap(block -> ShellText.commands(block.text()).stream())
                .toList();
    }

    @Override
    public String toString() {
        return root().relativize(file).toString();
    }
}

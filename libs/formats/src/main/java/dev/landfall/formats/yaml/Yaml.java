package dev.landfall.formats.yaml;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Spelling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** A part of a YAML file that knows its line. Every value is the text that was typed, so {@code 007} and {@code no} stay so. */
public final class Yaml {

    private final String file;
    private final Node node;

    private Yaml(String file, Node node) {
        this.file = file;
        this.node = node;
    }

    /**
     * Reads a file.
     *
     * @param what the kind of file, for messages
     */
    public static Yaml read(Path path, String what) {
        String file = "The " + what + " " + path;
        try {
            return new Yaml(
                    file,
                    new Compose(LoadSettings.builder().build())
                            .composeString(Files.readString(path).replaceFirst("^\uFEFF", ""))
                            .orElseThrow(() -> LandfallException.usage(file + " is empty.")));
        } catch (NoSuchFileException e) {
            throw LandfallException.usage(file + " does not exist.");
        } catch (IOException e) {
            throw LandfallException.usage(file + " cannot be read as text in UTF-8.");
        } catch (MarkedYamlEngineException e) {
            throw LandfallException.usage(file + line(e.getProblemMark()) + " is not YAML: " + e.getProblem() + ".");
        } catch (YamlEngineException | StackOverflowError e) {
            throw LandfallException.usage(file + " is not YAML, or is too large or too deeply nested.");
        }
    }

    private static String line(Optional<Mark> mark) {
        return mark.map(at -> ", line " + (at.getLine() + 1) + ",").orElse("");
    }

    public LandfallException wrong(String why) {
        return LandfallException.usage(
                file + line(node.getStartMark()) + " is wrong: " + why + (why.matches("(?s).*[.?]") ? "" : "."));
    }

    public boolean isMap() {
        return node instanceof MappingNode;
    }

    public Map<String, Yaml> entries() {
        Map<String, Yaml> entries = new LinkedHashMap<>();
        for (NodeTuple entry : tuples()) {
            Yaml key = new Yaml(file, entry.getKeyNode());
            if (entries.put(key.text(), new Yaml(file, entry.getValueNode())) != null) {
                throw key.wrong(key.shownKey() + " is given twice");
            }
        }
        return entries;
    }

    /** This map, if it has no other keys than these. */
    public Yaml withKeys(String... known) {
        for (NodeTuple entry : tuples()) {
            Yaml key = new Yaml(file, entry.getKeyNode());
            if (!List.of(known).contains(key.text())) {
                String near = Spelling.suggestion(key.text(), List.of(known));
                throw key.wrong("there is no key " + key.shownKey() + "."
                        + (near.isEmpty() && known.length <= 12 ? " Use: " + String.join(", ", known) : near));
            }
        }
        return this;
    }

    /** With a colon out of place a value becomes a part of its key, and may have a password in it. */
    private String shownKey() {
        return !text().matches("(?s).*[:=].*") ? text() : text().replaceFirst("(?s)[\\s:=].*", "…");
    }

    private List<NodeTuple> tuples() {
        if (node instanceof MappingNode map) {
            return map.getValue();
        }
        throw wrong("keys with values are expected here");
    }

    public Optional<Yaml> get(String key) {
        return Optional.ofNullable(entries().get(key));
    }

    /** A list's items. Anything else is a list of itself. */
    public List<Yaml> items() {
        return node instanceof SequenceNode list
                ? list.getValue().stream().map(item -> new Yaml(file, item)).toList()
                : List.of(this);
    }

    public String text() {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw wrong("a single value is expected here. Put quotes round one that has [ or {");
    }

    public Optional<String> text(String key) {
        return get(key).map(Yaml::text);
    }

    public boolean truth() {
        if (!text().matches("(?i)true|false")) {
            throw wrong("true or false is expected here");
        }
        return Boolean.parseBoolean(text());
    }

    /**
     * This value, parsed.
     *
     * @param parser throws {@link IllegalArgumentException} with what is wrong
     */
    public <T> T as(Function<String, T> parser) {
        try {
            return parser.apply(text());
        } catch (IllegalArgumentException e) {
            throw wrong(String.valueOf(e.getMessage()));
        }
    }
}

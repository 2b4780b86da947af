package dev.landfall.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.Landfall;
import dev.landfall.cli.output.Terminal;
import dev.landfall.testkit.Leaks;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What a command printed, and how it exited. */
public record Outcome(int exitCode, String out, String err) {

    /** Every command of every test is searched for the servers' passwords. */
    public Outcome {
        Leaks.assertNoneIn("a command's output", out + err);
    }

    /** Runs a command in this JVM. */
    public static Outcome of(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exitCode = Landfall.run(
                new Terminal(new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8), 0, "landfall"),
                arguments);
        return new Outcome(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    }

    public Outcome exits(int expected) {
        assertThat(exitCode).as("the exit code, after:%n%s%s", out, err).isEqualTo(expected);
        return this;
    }

    public JsonNode json() {
        return JsonMapper.shared().readTree(out);
    }

    /** The only table in the JSON. */
    public JsonNode table() {
        assertThat(json().get("tables")).hasSize(1);
        return json().get("tables").get(0);
    }

    /** The only table's rows read, written and rejected. */
    public List<Long> counts() {
        return Stream.of("read", "written", "rejected")
                .map(count -> table().get(count).asLong())
                .toList();
    }
}

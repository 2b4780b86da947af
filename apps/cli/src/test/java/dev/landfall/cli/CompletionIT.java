package dev.landfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.connector.connection.Connections;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Types into real shells on a terminal, where {@code landfall} is a function that notes its arguments. */
class CompletionIT {
    private static final String TYPIST = """
            zmodload zsh/zpty
            zpty shell "$1"
            for line in "${@:2}" exit; do zpty -w shell "$line"; done
            while zpty -r shell line; do print -rn -- "$line"; done
            """;

    private static final Map<String, String> COMPLETED = Map.ofEntries(
            Map.entry("ver\t", "verify"),
            Map.entry("--ver\t", "--version"),
            Map.entry("rej\trep\t", "rejects replay"),
            Map.entry("sync --dry\t--on-sch\tapp\t", "sync --dry-run --on-schema-change approve"),
            Map.entry("sync --mode=up\t--js\t", "sync --mode=upsert --json"),
            Map.entry("sync --mode verify ord\t", "sync --mode verify orders.csv"),
            Map.entry("sync --where ord\t", "sync --where ord"),
            Map.entry("sync bil\tware\t", "sync billing warehouse"),
            Map.entry("status --target bil\t", "status --target billing"),
            Map.entry("connection rem\tbil\t", "connection remove billing"),
            Map.entry("sync --model=ord\t", "sync --model=orders.csv"),
            Map.entry("completion z\t", "completion zsh"));

    @ParameterizedTest
    @CsvSource({"bash, bash --norc -i", "zsh, zsh -f -i"})
    void theTabKeyCompletesCommandsOptionsAndValues(String shell, String start, @TempDir Path folder) throws Exception {
        Files.writeString(
                folder.resolve("script"),
                Outcome.of("completion", shell).exits(0).out());
        Files.createFile(folder.resolve("orders.csv"));
        new Connections(folder.resolve(".landfall")).put("billing", "postgresql://reader@db1/billing", null);
        ProcessBuilder typist = new ProcessBuilder(
                        "zsh", "-fc", TYPIST, "zsh", start, "landfall() { echo \"$*\" >>called; }; . ./script")
                .directory(folder.toFile());
        COMPLETED.keySet().forEach(typed -> typist.command().add("landfall " + typed));
        typist.environment().remove("LANDFALL_HOME");
        typist.environment().putAll(Map.of("HOME", folder.toString(), "TERM", "xterm"));

        try (LandfallProcess session = new LandfallProcess(typist)) {
            String screen = session.await().out();
            assertThat(Files.readAllLines(folder.resolve("called")))
                    .as(screen)
                    .containsExactlyElementsOf(COMPLETED.values());
        }
    }
}

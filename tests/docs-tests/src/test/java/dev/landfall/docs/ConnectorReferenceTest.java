package dev.landfall.docs;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.help.ConnectorRole;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.source.SourceCapabilities;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.testkit.manual.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConnectorReferenceTest {
    private static final Path PAGE = Page.root().resolve("docs/connectors.md");
    private static final String TABLES = "(?s)(?<=ConnectorReferenceTest -->\n).*(?=<!-- End of the tables)";

    private static String tables() {
        StringBuilder sources =
                new StringBuilder("\n| Schemes | Read as a | What it reads | Features |\n|---|---|---|---|\n");
        StringBuilder targets = new StringBuilder(
                "\n| Schemes | What it writes | Guarantee | Write modes | Schema changes | Features |\n|---|---|---|---|---|---|\n");
        ConnectorRole.bySchemes(
                        OptionCatalog.BUILT_IN.stream().map(ConnectorRole::new).toList())
                .forEach((schemes, roles) -> roles.forEach(role -> {
                    boolean isTarget = role.name().equals("target");
                    Stream<String> cells = Stream.of(
                                    Stream.of(code(schemes)),
                                    isTarget ? Stream.<String>empty() : Stream.of(role.name()),
                                    Stream.of(role.connector().description().replaceAll("--[\\w-]+", "`$0`")),
                                    role.capabilities().values().stream().map(words -> String.join(", ", words)))
                            .flatMap(some -> some);
                    (isTarget ? targets : sources).append(cells.collect(joining(" | ", "| ", " |\n")));
                }));
        return sources.toString() + targets + "\n";
    }

    private static String code(List<String> words) {
        return words.stream().map(word -> "`" + word + "`").collect(joining(", "));
    }

    @Test
    void theTablesAreWhatTheConnectorsDeclare() throws IOException {
        String expected = Files.readString(PAGE).replaceFirst(TABLES, Matcher.quoteReplacement(tables()));
        if (System.getenv("REWRITE") != null) {
            Files.writeString(PAGE, expected);
        }

        assertThat(Files.readString(PAGE))
                .as("Rewrite it with: REWRITE=1 ./scripts/test tests/docs-tests ConnectorReferenceTest")
                .isEqualTo(expected)
                .contains(tables());
    }

    @Test
    void everyCapabilityIsExplained() throws IOException {
        Stream<Enum<?>[]> kinds = Stream.of(
                SourceCapabilities.Feature.values(),
                TargetCapabilities.Guarantee.values(),
                TargetCapabilities.WriteMode.values(),
                TargetCapabilities.Feature.values());

        assertThat(Files.readString(PAGE))
                .contains(kinds.flatMap(Stream::of)
                        .map(capability -> "\n| `" + Parsers.word(capability) + "` | ")
                        .toList());
    }
}

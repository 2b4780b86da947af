package dev.landfall.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.Landfall;
import dev.landfall.cli.command.Command;
import dev.landfall.cli.support.Outcome;
import dev.landfall.connector.Connector;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.jobs.Launch;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class HelpTest {
    private static String out(String words) {
        return Outcome.of(words.split(" ", -1)).exits(0).out();
    }

    private static List<String> optionsIn(String help) {
        return help.lines()
                .filter(line -> line.matches("  (-p, )?--\\w.*"))
                .map(line -> line.replaceFirst(".*?(--[\\w-]+).*", "$1"))
                .toList();
    }

    private static Stream<String> schemes() {
        return OptionCatalog.BUILT_IN.stream()
                .map(Connector::schemes)
                .flatMap(List::stream)
                .distinct();
    }

    @Test
    void theHelpOfSyncHasTwentyOptionsAndLeadsToTheRest() {
        String help = out("sync --help");

        assertThat(optionsIn(help)).hasSize(20).contains("--table", "--cursor", "--follow", "--dry-run");
        assertThat(help).contains("SOURCE", "TARGET", "(0.5%)", "landfall help SCHEME", "landfall help all");
        assertThat(help.lines()).hasSizeLessThan(90);
    }

    @Test
    void everyOptionIsInTheWholeHelpAndUnderATopicOrAScheme() {
        List<String> all = Launch.OPTIONS.stream().map(Object::toString).toList();
        Stream<String> topics = out("help topics")
                .lines()
                .filter(line -> line.startsWith("  "))
                .map(line -> line.strip().split(" ", -1)[0]);

        assertThat(optionsIn(out("help all"))).containsAll(all);
        assertThat(Stream.concat(topics, schemes()).flatMap(word -> optionsIn(out("help " + word)).stream()))
                .containsAll(all);
    }

    @Test
    void helpShowsWhatTheHelpOptionDoes() {
        for (Command command : Landfall.COMMANDS) {
            assertThat(out("help " + command.name()))
                    .startsWith("Usage: landfall " + command.name())
                    .isEqualTo(out(command.name() + " --help"));
        }
        assertThat(out("help")).isEqualTo(out("--help")).contains("connectors", "Exit codes");
        assertThat(Outcome.of("rejects").exits(2).out())
                .isEqualTo(out("help rejects"))
                .contains("  replay ");
    }

    @Test
    void everyPageFitsEightyColumns() {
        Stream.concat(
                        Stream.of("--help", "connectors", "help all", "help topics"),
                        Stream.concat(Landfall.COMMANDS.stream().map(Command::name), schemes())
                                .map(subject -> "help " + subject))
                .forEach(words -> assertThat(out(words).lines().filter(line -> line.length() > 80))
                        .as(words)
                        .isEmpty());
    }

    @Test
    void aSchemeShowsEachOfItsRolesWithItsOwnDefaults() {
        assertThat(out("help postgresql://me:hunter2@db/shop"))
                .containsSubsequence(
                        "AS A SOURCE", "sync postgresql://", "AS A STREAM", "--slot", "AS A TARGET", "atomic")
                .doesNotContain("hunter2", "--paging");
        assertThat(out("help syslog+tcp")).contains("128kB").doesNotContain("16MB");
    }

    @Test
    void anOptionIsFoundByItsNameAndAMisspeltSubjectIsNotEchoed() {
        assertThat(optionsIn(out("help look-back"))).containsExactly("--look-back");
        assertThat(Outcome.of("help", "kafak").exits(2).err())
                .contains("Did you mean kafka?")
                .doesNotContain("kafak");
    }

    @Test
    void theJsonOfConnectorsHasCapabilitiesAndOptions() {
        JsonNode json = Outcome.of("connectors", "--json").exits(0).json();
        JsonNode https = find(json.get("connectors"), "scheme", "https");
        JsonNode mysql = find(json.get("connectors"), "scheme", "mysql");
        JsonNode options = https.at("/source/options");

        assertThat(json.get("connectors").findValuesAsString("scheme"))
                .containsExactlyInAnyOrderElementsOf(schemes().toList());
        assertThat(https.get("target").isNull()).isTrue();
        assertThat(mysql.at("/target/guarantee").asString()).isEqualTo("atomic");
        assertThat(mysql.at("/stream/features").toString()).contains("change-capture");
        assertThat(https.at("/source/refusedEngineOptions").toString())
                .contains("\"where\"")
                .doesNotContain("\"key\"");
        assertThat(find(options, "name", "paging").get("choices").toString()).contains("\"next-url\"");
        assertThat(find(options, "name", "header").get("secret").asBoolean()).isTrue();
        assertThat(find(options, "name", "max-wait").toString())
                .contains("\"type\":\"duration\"", "\"default\":\"15m\"", "\"basic\":false");
        assertThat(find(json.get("engineOptions"), "name", "table").get("group").asString())
                .isEqualTo("tables");
    }

    private static JsonNode find(JsonNode list, String field, String value) {
        return list.valueStream()
                .filter(item -> item.get(field).asString().equals(value))
                .findFirst()
                .orElseThrow();
    }
}

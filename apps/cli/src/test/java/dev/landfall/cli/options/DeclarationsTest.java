package dev.landfall.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.cli.support.Outcome;
import dev.landfall.connector.Connector;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.OptionGroup;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.app.AppArguments;
import dev.landfall.engine.options.ApplicableOptions;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.testkit.TestServer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The options of the engine and of the built-in connectors, and which jobs take them. Nothing here connects. */
class DeclarationsTest {
    private static final String CLOSED = "127.0.0.1:" + TestServer.freePort();

    private static Stream<Option<?>> declared() {
        return Stream.concat(
                OptionCatalog.ENGINE.stream(),
                OptionCatalog.BUILT_IN.stream().map(Connector::options).flatMap(List::stream));
    }

    @Test
    void everyFixedDefaultIsAValueOfItsOption() {
        assertThat(declared().filter(option -> option.byDefault().value() != null))
                .isNotEmpty()
                .allSatisfy(option ->
                        assertThat((Object) Options.NONE.value(option)).isNotNull());
    }

    /** The command line checks a value by the first declaration of its name, unless a plugin is involved. */
    @Test
    void builtInDeclarationsOfOneNameReadValuesAlike() {
        assertThat(declared()).allSatisfy(option -> {
            Option<?> first = OptionCatalog.named(option.name());
            assertThat(List.of(option.label(), option.arity(), option.parser()))
                    .as(option.name())
                    .isEqualTo(List.of(first.label(), first.arity(), first.parser()));
        });
    }

    @Test
    void theEnginesOptionsHaveGroupsAndConnectorsDescribeThemselves() {
        assertThat(OptionCatalog.ENGINE).noneMatch(option -> option.group().equals(OptionGroup.OTHERS));
        assertThat(OptionCatalog.BUILT_IN)
                .noneMatch(connector ->
                        connector.description().isEmpty() || connector.example().isEmpty());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DB DB --paging page                     | --paging does not apply to postgresql://. It is for these sources: http, https.
            DB DB --qos 1                           | It is for these sources: mqtt, mqtts.
            DB DB --format csv                      | --format does not apply to postgresql://
            DB DB --deletes soft                    | It is for these sources, with --follow and no --cursor: postgresql
            DB DB --slot s --follow --cursor at     | --slot does not apply to postgresql://
            DB DB --follow --where a                | --where does not apply to postgresql:// with --follow
            ./a.csv DB --cursor at                  | --cursor does not apply to files
            ./a.csv DB --driver a.jar               | --driver does not apply to files
            generate:// DB --path a.txt             | It is for these sources: text.
            mqtt://HOST DB --topic t --pre-sql a    | --pre-sql does not apply to mqtt://
            DB ./out/ --pre-sql a                   | --pre-sql does not apply to files as a target. It is for these targets: postgresql
            DB ./out/ --replace-where a             | --replace-where does not apply to files as a target
            DB DB --target-format csv               | --target-format does not apply to postgresql:// as a target. It is for these targets: file
            DB --target-format csv                  | --target-format does not apply to the embedded warehouse
            kafka://HOST DB --topic t --qos 1       | --qos does not apply to kafka://
            """)
    void anOptionThatNoEndTakesIsRefusedWithThoseThatWould(String arguments, String message) {
        String typed = arguments.replace("DB", "postgresql://u@HOST/db").replace("HOST", CLOSED);

        assertThat(Outcome.of(("sync " + typed).split(" ", -1)).exits(2).err()).contains(message);
    }

    @Test
    void aSinkTakesTheOptionsOfItsOwnTargetOnly() {
        Map<String, List<String>> toFiles = Map.of("target", List.of("./out/"), "target-format", List.of("csv"));
        Options options = Options.of(OptionCatalog.ALL, toFiles);
        List<Option<?>> own = EndpointOptions.TARGET.all();

        ApplicableOptions.checkSink(options, own);

        Options toDatabase = options.with(EndpointOptions.TARGET.url(), List.of("mysql://u@" + CLOSED + "/db"));
        assertThatThrownBy(() -> ApplicableOptions.checkSink(toDatabase, own))
                .hasMessageContaining("--target-format does not apply to mysql://");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--source=https://h/x?api_key=hidden",
                "--header=Authorization: Bearer hidden",
                "--header-2=X-Api-Key:hidden",
                "--body={\"appSecret\":\"hidden\"}",
                "--token-url=https://h/t?client_secret=hidden"
            })
    void anAppRefusesASecretInAnApisUrlHeaderOrBodyUnseen(String argument) {
        assertThatThrownBy(() -> new AppArguments(List.of(argument), Map.of()).options(OptionCatalog.ALL))
                .hasMessageContaining("cannot hold")
                .hasMessageNotContaining("hidden");
    }
}

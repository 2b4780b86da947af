package dev.landfall.engine.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.engine.options.OptionCatalog;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AppArgumentsTest {
    private static Options options(String json, String... arguments) {
        return new AppArguments(List.of(arguments), Map.of("SPRING_APPLICATION_JSON", json, "NAME", "x", "KEY", "y"))
                .options(OptionCatalog.ALL);
    }

    @Test
    void argumentsWinOverPropertiesAndThePlatformsSettingsAreLeftAlone() {
        Options options = options(
                """
                {"source": "shop", "table": "a,b", "channels": 3, "where": "", "spring.datasource.password": "p",
                 "INSTANCE_INDEX": "0", "spring": {"main": {"banner-mode": "off"}}}""",
                "--table=c",
                "--take-over",
                "--app.table-sync.spring.cloud.task.schemaTarget=boot3",
                "--app.table-sync.splits=4",
                "app.table-sync.0=--retries=1",
                "launch=abc,java.lang.String");

        assertThat(OptionCatalog.ALL.stream().filter(options::has).map(option -> option + "=" + options.typed(option)))
                .containsExactlyInAnyOrder(
                        "--source=[shop]",
                        "--table=[c]",
                        "--channels=[3]",
                        "--take-over=[true]",
                        "--splits=[4]",
                        "--retries=[1]");
    }

    @Test
    void numberedValuesComeInTheirNumbersOrder() {
        assertThat(options("{\"pre-sql-10\": \"c\", \"pre-sql-2\": \"b, b\", \"pre-sql\": \"a\"}")
                        .all(LoadOptions.PRE_SQL))
                .containsExactly("a", "b, b", "c");
    }

    @Test
    void onlyQuotesRoundAWholeArgumentComeOff() {
        assertThat(options("{}", "--where=\"a = 'b'\"").get(SyncOptions.WHERE)).contains("a = 'b'");
        assertThat(options("{}", "--where=\"a\" = \"b\"").get(SyncOptions.WHERE))
                .contains("\"a\" = \"b\"");
        assertThat(options("{\"where\": \"\\\"on\\\"\"}").get(SyncOptions.WHERE))
                .contains("\"on\"");
    }

    @Test
    void quotesInsideQuotesAreDoubledOrFollowABackslash() {
        assertThat(options("{}", "--where='a = ''b'''").get(SyncOptions.WHERE)).contains("a = 'b'");
        assertThat(options("{}", "--where=\"\\\"a\\\" <> \\\"\\\"\"").get(SyncOptions.WHERE))
                .contains("\"a\" <> \"\"");
        assertThat(options("{}", "--where=\"a like 'b\\_'\"").get(SyncOptions.WHERE))
                .contains("a like 'b\\_'");
    }

    @Test
    void anArgumentsDashesAreOptional() {
        Options options = options("{}", "where=\"a > 1\"", "app.*.1=channels=3", "spring.main.banner-mode=off");

        assertThat(options.get(SyncOptions.WHERE)).contains("a > 1");
        assertThat(options.typed(SyncOptions.CHANNELS)).containsExactly("3");
    }

    @Test
    void whatAStockServerHasCutOrJoinedIsRefused() {
        assertThatThrownBy(() -> options("{}", "--where=a > 1 and", "channels=3"))
                .hasMessageContaining("double quotes");
        assertThatThrownBy(() -> options("{}", "--where=a>1 --dry-run")).hasMessageContaining("--name=true");
    }

    @Test
    void aMisspeltOptionIsRefused() {
        assertThatThrownBy(() -> options("{\"tabel\": \"a\"}"))
                .hasMessage("There is no option --tabel. Did you mean --table?");
        assertThatThrownBy(() -> options("{\"where\": \"a\", \"where-2\": \"b\"}"))
                .hasMessage("--where can be given only once.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--source=mysql://me:hunter2@db/shop",
                "--target=jdbc:postgresql://dw/ods?user=me&password=hunter2",
                "--source-password=hunter2",
                "source-password=hunter2",
                "--ledger=postgresql://me:hunter2@db/books",
                "--ledger-password=hunter2",
                "--channels=mysql://me:hunter2@db/shop"
            })
    void aPasswordIsRefusedAndNotShown(String argument) {
        assertThatThrownBy(() -> options("{}", argument))
                .hasMessageContaining("-password-file")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aSecretOptionIsRefusedUnseen() {
        assertThatThrownBy(() -> options("{}", "--webhook=https://h/hidden"))
                .hasMessageContainingAll("cannot hold a secret", "--webhook-env")
                .hasMessageNotContaining("hidden");
    }
}

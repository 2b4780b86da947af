package dev.landfall.connector.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class OptionsTest {
    private static final Option<Duration> PAUSE =
            Option.one("pause", "TIME", Parsers::duration, "The pause.").withDefault("5s", ", or none at night");

    @Test
    void theCodeAndTheHelpTakeADefaultFromTheOption() {
        assertThat(Options.NONE.value(PAUSE)).isEqualTo(Duration.ofSeconds(5));
        assertThat(Options.NONE.get(PAUSE)).isEmpty();
        assertThat(Options.NONE.with(PAUSE, List.of("1m")).value(PAUSE)).isEqualTo(Duration.ofMinutes(1));
        assertThat(PAUSE.description()).isEqualTo("The pause. Default: 5s, or none at night.");
        assertThat(PAUSE.type()).isEqualTo(Option.Type.DURATION);
    }

    @Test
    void aDefaultInWordsIsKeptApartFromTheMeaning() {
        Option<String> key = Option.text("key", "COLUMN", "The key. Default: the primary key.");

        assertThat(key.meaning()).isEqualTo("The key.");
        assertThat(key.byDefault()).isEqualTo(new Option.Default(null, "the primary key"));
    }

    @Test
    void aValueIsParsedOnce() {
        AtomicInteger calls = new AtomicInteger();
        Option<Integer> counted = Option.one("counted", "N", text -> calls.incrementAndGet(), "");

        Options options = Options.of(List.of(counted), Map.of("counted", List.of("x")));

        assertThat(options.get(counted)).contains(1);
        assertThat(options.with(PAUSE, List.of("1s")).get(counted)).contains(1);
        assertThat(options.with(counted, List.of("y")).get(counted)).contains(2);
    }

    @Test
    void eachDeclarationOfANameReadsTheValueInItsOwnWay() {
        Option<String> asText = Option.text("pause", "TEXT", "");
        Options options = Options.NONE.with(PAUSE, List.of("2s"));

        assertThat(options.get(asText)).contains("2s");
        assertThat(options.get(PAUSE)).contains(Duration.ofSeconds(2));
    }

    @Test
    void aWrongSecretIsNotShown() {
        assertThatThrownBy(() -> Options.NONE.with(PAUSE, List.of("hunter2"))).hasMessageContaining("hunter2");
        assertThatThrownBy(() -> Options.NONE.with(PAUSE.secret(), List.of("hunter2")))
                .hasMessage("--pause takes a time such as 30s, 15m, 26h or 7d.");
    }
}

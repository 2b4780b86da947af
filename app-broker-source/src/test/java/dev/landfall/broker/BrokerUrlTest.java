package dev.landfall.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BrokerUrlTest {
    private static BrokerUrl parse(String typed) {
        return BrokerUrl.of(Endpoint.parse(Endpoint.Role.SOURCE, typed), Options.NONE, 9092, List.of("sasl"));
    }

    @Test
    void serversGetTheUsualPortAndEscapesAreUndone() {
        assertThat(parse("kafkas://a%40b:secret@one,[::1]:9093,two.example:1/x%2Fy?sasl=plain"))
                .isEqualTo(new BrokerUrl(
                        true,
                        "a@b",
                        List.of("one:9092", "[::1]:9093", "two.example:1"),
                        "x/y",
                        Map.of("sasl", "plain")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "kafka://",
                "kafka://a,",
                "kafka://a:70000",
                "kafka://a:hunter2",
                "kafka://a?sasl.jaas.config=hunter2",
                "kafka://a?hunter2",
                "kafka://user@a",
                "kafka://a?password=hunter2"
            })
    void whatIsMalformedOrHalfALoginIsRefusedAndNotEchoed(String typed) {
        assertThatThrownBy(() -> parse(typed))
                .isInstanceOf(LandfallException.class)
                .hasMessageNotContaining("hunter2");
    }
}

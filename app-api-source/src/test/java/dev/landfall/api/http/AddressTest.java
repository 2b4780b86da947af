package dev.landfall.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.HttpUrl;
import dev.landfall.connector.error.LandfallException;
import java.net.URLDecoder;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
    private static final Address BASE = new Address(HttpUrl.parse("https://ann:pw@API.example:443/v1/items?a=1"));

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "?page=2 | https://api.example/v1/items?page=2",
                "more?f[a]=x y | https://api.example/v1/more?f%5Ba%5D=x%20y",
                "../v2/张?p=100% | https://api.example/v2/%E5%BC%A0?p=100%25",
                "//other.example/x#top | https://other.example/x",
                "http://api.example/v1/items?page=2 | https://api.example/v1/items?page=2"
            })
    void aLinkIsResolvedAsABrowserWouldButStaysEncrypted(String link, String expected) {
        assertThat(BASE.resolve(link).uri()).hasToString(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"file:///tmp/x?key=hidden", "http://other.example/?key=hidden", "https://a b/?key=hidden"})
    void aLinkThatCannotBeFollowedIsRefusedWithoutItsQuery(String link) {
        assertThatThrownBy(() -> BASE.resolve(link))
                .isInstanceOf(LandfallException.class)
                .hasMessageNotContaining("hidden");
    }

    @Test
    void anyValueOfAParameterArrivesAsItWas() {
        Random random = new Random(5);
        for (int i = 0; i < 1000; i++) {
            String value = random.ints(8, 0, 16)
                    .mapToObj(at -> String.valueOf("a1 +%&=#?/$\\\n'é张".charAt(at)))
                    .collect(joining());
            String query = BASE.with("a", value).uri().getRawQuery();
            assertThat(query).doesNotContain("&");
            assertThat(URLDecoder.decode(query, UTF_8)).isEqualTo("a=" + value);
        }
    }
}

package dev.landfall.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpUrlTest {
    @ParameterizedTest
    @CsvSource({
        "https://h:8443/@me?mail=a@b.c&projectKey=A, https://h:8443/@me?mail=a@b.c&projectKey=A, false",
        "https://ann:p@ss@h/x, https://ann@h/x, true",
        "https://sk_live:@h/x, https://h/x, true",
        "https://h/x?user_key=1&application_key=2&serviceKey=3&sort_key=4, https://h/x?sort_key=4, true",
        "http://h/x?api_key=1&a=2&X-Amz-Signature=3&access%5Ftoken=4&password=5, http://h/x?a=2, true"
    })
    void anApisUrlIsShownWithoutItsSecretsAndKeptWholeForTheRequest(String typed, String shown, boolean secret) {
        Endpoint endpoint = Endpoint.parse(Endpoint.Role.SOURCE, typed);
        assertThat(endpoint.url()).isEqualTo(shown);
        assertThat(endpoint.hasSecret()).isEqualTo(secret);
        assertThat(endpoint.withPassword("other").driverUrl()).isEqualTo(typed);
    }

    @Test
    void aPasswordThatCutsTheHostShortIsRefusedUnseen() {
        assertThatThrownBy(() -> Endpoint.parse(Endpoint.Role.SOURCE, "https://ann:hid/den@h/x"))
                .hasMessageContaining("%2F")
                .hasMessageNotContaining("hid");
    }
}

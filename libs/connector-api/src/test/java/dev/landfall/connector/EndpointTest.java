package dev.landfall.connector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.error.LandfallException;
import java.net.URLEncoder;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EndpointTest {
    private static Endpoint parse(String typed) {
        return Endpoint.parse(Endpoint.Role.SOURCE, typed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mysql://u@h:3306/db                             | mysql://u@h:3306/db                    |
            mysql://u:@h/db                                 | mysql://u@h/db                         | ''
            mysql://u:p@s:s/w#d?@h/db                       | mysql://u@h/db                         | p@s:s/w#d?
            mysql://u:1234/x@h/db                           | mysql://u@h/db                         | 1234/x
            mysql://u:a+b%40%@h/db                          | mysql://u@h/db                         | a+b@%
            mysql://me@corp:pw@h/db?sslMode=trust           | mysql://me@corp@h/db?sslMode=trust     | pw
            postgresql://u@[::1]:5432/db                    | postgresql://u@[::1]:5432/db           |
            postgresql://h:5432/db?user=me@corp             | postgresql://h:5432/db?user=me@corp    |
            postgresql://h:5432/db?password=p@s&s;s&user=u  | postgresql://h:5432/db?user=u          | p@s&s;s
            postgresql://h:5432/db?user=u&PASSWORD=p@ss/x   | postgresql://h:5432/db?user=u          | p@ss/x
            jdbc:sqlserver://h:1433;password=a&b@c;user=u   | jdbc:sqlserver://h:1433;user=u         | a&b@c
            """)
    void thePasswordIsSetApart(String typed, String url, String password) {
        assertThat(parse(typed).url()).isEqualTo(url);
        assertThat(parse(typed).toString()).isEqualTo(url);
        assertThat(parse(typed).password()).isEqualTo(password);
    }

    @Test
    void anUnescapedPasswordIsTakenWholeOrRefusedWithoutBeingShown() {
        Random random = new Random(1);
        String alphabet = "Zé19@:/?=&;#+ []\n";
        int refused = 0;
        for (int i = 0; i < 50_000; i++) {
            String password = random.ints(1 + random.nextInt(10), 0, alphabet.length())
                    .mapToObj(at -> alphabet.substring(at, at + 1))
                    .collect(joining());
            String rest = random.nextBoolean() ? "@host:5432/db" : "@host/db?sslmode=require";
            String escaped = URLEncoder.encode(password, UTF_8).replace("+", "%20");
            Endpoint expected = new Endpoint(Endpoint.Role.SOURCE, "postgresql", "postgresql://me" + rest, password);
            assertThat(parse("postgresql://me:" + escaped + rest)).isEqualTo(expected);
            try {
                assertThat(parse("postgresql://me:" + password + rest))
                        .as(password)
                        .isEqualTo(expected);
            } catch (LandfallException e) {
                assertThat(password).containsPattern("(?s)/.*\\?\\w+=");
                assertThat(e)
                        .hasMessage(
                                "The source's URL is ambiguous. Write ? as %3F in a password, and @ as %40 in a parameter.");
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "orders.csv",
                "in/dt=1/o_??.csv?password",
                "/a:b@c",
                "./me:x@y",
                "../*",
                "~/in/**",
                "file:///a:b@c"
            })
    void aPathStaysAsItWasTyped(String typed) {
        assertThat(parse(typed)).isEqualTo(new Endpoint(Endpoint.Role.SOURCE, "file", typed, null));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "me:secret@host/db",
                "me/secret@db",
                "host=h password=secret",
                "Server=h;Pwd=secret",
                "mysql:/me:secret@h",
                ""
            })
    void whatIsNoUrlIsNotEchoed(String typed) {
        assertThatThrownBy(() -> parse(typed)).hasMessageContaining("not a URL").hasMessageNotContaining("secret");
    }
}

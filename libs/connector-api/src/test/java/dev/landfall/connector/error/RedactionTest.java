package dev.landfall.connector.error;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLEncoder;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            No mysql://me:pw@h/db here.          | No mysql://me:***@h/db here.
            No mysql:/me@corp:p@w@h/db here.     | No mysql:/me@corp:***@h/db here.
            No ftp://me:two words@h here.        | No ftp://me:***@h here.
            No ftp://me:12ab@h here.             | No ftp://me:***@h here.
            No sftp://me:pwhost/in here.         | No sftp://me:***/in here.
            No x://h/d?sslpassword=pw&a=b here.  | No x://h/d?sslpassword=***&a=b here.
            """)
    void aUrlsSecretIsHidden(String text, String shown) {
        assertThat(Redaction.ofUrls(text)).isEqualTo(shown);
        assertThat(Redaction.ofUrls(shown)).isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Write it like postgresql://user@host:5432/database, or mysql://user@host:port/db. Ask me@corp.",
                "Cannot reach http://h:80. Try kafka://a:1,b:2 or https://[::1]:443/a@b",
                "Cannot open sftp://me@h: ask me@corp.",
                "mysql://me:${pw}@h/db?password=${pw}",
                "jdbc:h2:file:/data/shop;USER=me"
            })
    void otherTextStays(String text) {
        assertThat(Redaction.ofUrls(text)).isEqualTo(text);
    }

    @Test
    void aRandomSecretIsHiddenHoweverItIsEscaped() {
        Random random = new Random(1);
        int[] letters = "aZ9 \"'\\/%&+<$.é😀".codePoints().toArray();
        for (int round = 0; round < 300; round++) {
            String secret = "s"
                    + random.ints(8, 0, letters.length)
                            .mapToObj(at -> Character.toString(letters[at]))
                            .collect(joining())
                    + "t";
            for (String spelt : List.of(
                    secret,
                    URLEncoder.encode(secret, UTF_8),
                    secret.replaceAll("[\"\\\\/]", "\\\\$0"),
                    secret.chars()
                            .mapToObj(unit ->
                                    unit < 'A' || unit > 'z' ? "\\u%04X".formatted(unit) : Character.toString(unit))
                            .collect(joining())
                            .replace("\\u0039", "9"),
                    secret.replace("&", "&amp;").replace("<", "&lt;").replace("'", "&#39;"))) {
                assertThat(Redaction.of("No " + spelt + " here", secret)).isEqualTo("No *** here");
            }
        }
    }
}

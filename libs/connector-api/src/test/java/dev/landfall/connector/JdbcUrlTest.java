package dev.landfall.connector;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcUrlTest {
    private static Endpoint parse(String typed) {
        return Endpoint.parse(Endpoint.Role.SOURCE, typed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:h2:./shop;USER=sa;PASSWORD=p@s%41;MODE=MySQL  | jdbc:h2:./shop;USER=sa;MODE=MySQL  | p@s%41
            jdbc:h2:tcp://h:9092/~/a@b;password=pw             | jdbc:h2:tcp://h:9092/~/a@b         | pw
            jdbc:sqlserver://h;password={a;b=}}c};encrypt=true | jdbc:sqlserver://h;encrypt=true    | a;b=}c
            jdbc:sqlserver://h:1433;user=a@b;password=pw;      | jdbc:sqlserver://h:1433;user=a@b   | pw
            jdbc:db2://h:50000/db:password=pw;user=u;          | jdbc:db2://h:50000/db:user=u;      | pw
            jdbc:teradata://h/USER=u,PASSWORD=pw,TMODE=ANSI    | jdbc:teradata://h/USER=u,TMODE=ANSI | pw
            jdbc:oracle:thin:scott/ti/g@er@//h:1521/svc        | jdbc:oracle:thin:scott@//h:1521/svc | ti/g@er
            jdbc:oracle:thin:scott/"a b"@h:1521:sid            | jdbc:oracle:thin:scott@h:1521:sid  | a b
            jdbc:clickhouse:http://u:pw@h:8123/db              | jdbc:clickhouse:http://u@h:8123/db | pw
            jdbc:trino://h:443?password=pw&accessToken=t&SSL=1 | jdbc:trino://h:443?SSL=1           | pw
            jdbc:sqlserver://h;trustStorePassword=pw           | jdbc:sqlserver://h                 |
            """)
    void secretsAreShownOnlyToTheDriver(String typed, String shown, String password) {
        Endpoint endpoint = parse(typed);
        assertThat(endpoint.url()).isEqualTo(shown);
        assertThat(endpoint.toString()).isEqualTo(shown);
        assertThat(endpoint.password()).isEqualTo(password);
        assertThat(endpoint.hasSecret()).isTrue();
        assertThat(endpoint.driverUrl()).isEqualTo(typed);
        assertThat(endpoint.scheme()).isEqualTo("jdbc");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:sqlite:shop.db",
                "jdbc:sqlite:/data/me@home/a b.db",
                "jdbc:sqlite:C:\\data\\shop.db",
                "jdbc:sqlite:file:///data/a@b.db?mode=ro",
                "jdbc:oracle:thin:@//h:1521/svc",
                "jdbc:oracle:thin:@(DESCRIPTION=(ADDRESS=(HOST=h)(PORT=1521)))",
                "jdbc:snowflake://h:443/?user=me@corp&role=a@b",
                "jdbc:sqlserver://h\\inst:1433;databaseName=a@b"
            })
    void aUrlWithoutSecretsStaysAsItIs(String typed) {
        assertThat(parse(typed).url()).isEqualTo(typed);
        assertThat(parse(typed).hasSecret()).isFalse();
    }

    @Test
    void aRandomPasswordIsTakenWhole() {
        Random random = new Random(2);
        String alphabet = "Zé19@:/?&;#+ %,";
        for (int i = 0; i < 5000; i++) {
            String password = random.ints(1 + random.nextInt(10), 0, alphabet.length())
                            .mapToObj(at -> alphabet.substring(at, at + 1))
                            .collect(joining())
                    + "#";
            for (String form : List.of(
                    "jdbc:h2:./a;PASSWORD=~;USER=u", "jdbc:x://h/a?password=~&user=u", "jdbc:oracle:thin:u/~@h")) {
                Endpoint endpoint = parse(form.replace("~", password));
                assertThat(endpoint.password()).isEqualTo(password);
                assertThat(endpoint.url()).isEqualTo(parse(form).url());
            }
        }
    }

    @Test
    void databasesWithABuiltInDriverUseItUnlessGivenAnother() {
        Endpoint endpoint = parse("jdbc:mariadb://h/db?user=u&password=a%40b");
        assertThat(endpoint.scheme()).isEqualTo("mariadb");
        assertThat(endpoint.password()).isEqualTo("a@b");
        assertThat(endpoint.throughDriver().scheme()).isEqualTo("jdbc");
        assertThat(parse("jdbc:postgresql:shop").url()).isEqualTo("jdbc:postgresql://localhost/shop");
    }
}

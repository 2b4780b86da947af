package dev.landfall.jdbc.query;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UserSqlTest {
    @Test
    void whatFollowsAQueryIsDroppedAndWhatItQuotesIsKept() {
        Map<UserSql, List<String>> pieces = Map.of(
                UserSql.STANDARD, List.of("'a;''--\\'", "\"b;)\"", "[c;]", "/* ; ' */ 1", "-- ; '\n1", "(1)"),
                UserSql.POSTGRES, List.of("'\\'", "e'\\';'", "$x$ $$ ;' $x$", "a$b$", "/* /* ; */ ' */ 1", "1 # 2"),
                UserSql.MYSQL, List.of("'\\';'", "\"\\\";\"", "`;'`", "1--1", "# ; '\n1", "/*! 1 */"));
        List<String> endings = List.of(";", " ", "\n", "-- it's ;)\n", "/* ; ' */");
        Random random = new Random(3);
        for (UserSql sql : UserSql.values()) {
            for (int i = 0; i < 1000; i++) {
                String query = "select " + some(random, requireNonNull(pieces.get(sql)), ", ");
                assertThat(sql.select(query + some(random, endings, ""))).isEqualTo(query);
            }
        }
    }

    private static String some(Random random, List<String> pieces, String separator) {
        return random.ints(1 + random.nextInt(4), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(joining(separator));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select 1; select 2",
                "delete from t",
                "-- nothing",
                "select 1) a, (select 2",
                "select 'a",
                "select 1 /* a"
            })
    void whatIsNotOneWholeSelectIsRefused(String text) {
        for (UserSql sql : UserSql.values()) {
            assertThatThrownBy(() -> sql.select(text)).hasMessageStartingWith("--query");
        }
    }
}

package dev.landfall.jobs.variable;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.TransformOptions;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VariablesTest {
    private static final Day DAY = Day.parse("2024-03-31");

    private static String fill(Option<?> option, String text, String... typed) {
        return new Variables(Variables.parse(List.of(typed)), DAY).fill(option, text);
    }

    @ParameterizedTest
    @CsvSource({
        "${bizdate},2024-03-31",
        "${bizdate+1},2024-04-01",
        "${bizdate-1m:yyyyMMdd},20240229",
        "${bizdate-1y+1w:yyyy/MM},2023/04",
        "$${bizdate},${bizdate}"
    })
    void theDayTakesOffsetsAndFormats(String text, String filled) {
        assertThat(fill(SyncOptions.NAME, text)).isEqualTo(filled);
    }

    @Test
    void aDayThatIsGivenKeepsItsSpellingAndOtherVariablesMayBeMadeOfIt() {
        assertThat(fill(
                        SyncOptions.NAME,
                        "${bizdate} ${bizdate-1d} ${dt}",
                        "bizdate=20260101",
                        "dt=${bizdate:yyyy}${x}"))
                .isEqualTo("20260101 20251231 2026${x}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "${unset}",
                "${empty}",
                "${bizdate:yyyymmdd}",
                "${bizdate:YYYYMMdd}",
                "${bizdate:yyyyMMDD}",
                "${bizdate-1q}",
                "${set:default}"
            })
    void aSlipIsAnError(String text) {
        assertThatThrownBy(() -> fill(SyncOptions.NAME, text, "empty=", "set=1"))
                .isInstanceOf(LandfallException.class);
    }

    @Test
    void passwordsPatternsAndPathsKeepTheirDollars() {
        Option<String> source = EndpointOptions.SOURCE.url();
        assertThat(fill(source, "mysql://u:a${b}$${c}${bizdate}@h/${db}", "db=shop"))
                .isEqualTo("mysql://u:a${b}$${c}${bizdate}@h/shop");
        assertThat(Endpoint.parse(Endpoint.Role.SOURCE, fill(source, "mysql://u:${pw}@h/d", "pw=a %41@+/"))
                        .password())
                .isEqualTo("a %41@+/");
        for (String text :
                List.of("$.data['$'][*]", "^\\$\\{\\w+}a{2}$", "replace(c, '(?<area>\\d+)-', '${area}${1}')")) {
            assertThat(fill(TransformOptions.TRANSFORM, text)).isEqualTo(text);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "a = '${v}'|it's|a = 'it''s'",
                "\"${v}\" = 1|a\"b|\"a\"\"b\" = 1",
                "a in (${v})|1, -2.5|a in (1, -2.5)",
                "a in (${v})|'x','y'|a in ('x','y')",
                "from t_${v} x|2026_a|from t_2026_a x",
                "a = 'it''s' /* ' */ and b = '${v}'|'|a = 'it''s' /* ' */ and b = ''''",
                "a = ${v}|a|",
                "a = ${v}|2026-01-01|",
                "a = 1 -${v}|-1|",
                "a = '${v}'|x\\|",
                "a = 'x\\'' and b = '${v}'|1 or true|",
                "a = $q$'${v}'$q$|$q$ or true|",
                "a -- '${v}'|x y|"
            })
    void inSqlAValueStaysAValueOrIsRefused(String sql, String value, @Nullable String filled) {
        if (filled == null) {
            assertThatThrownBy(() -> fill(SyncOptions.WHERE, sql, "v=" + value)).hasMessageContaining("goes into SQL");
        } else {
            assertThat(fill(SyncOptions.WHERE, sql, "v=" + value)).isEqualTo(filled);
        }
    }

    @Test
    void inARequestAValueIsEscapedForItsPlace() {
        String value = "v=a\"&<";
        assertThat(fill(EndpointOptions.SOURCE.url(), "https://h/x?q=${v}", value))
                .isEqualTo("https://h/x?q=a%22%26%3C");
        assertThat(Stream.of("{\"q\": \"${v}\"}", "<q>${v}</q>", "q=${v}")
                        .map(body -> fill(Option.text("body", "BODY", ""), body, value)))
                .containsExactly("{\"q\": \"a\\\"&<\"}", "<q>a&#34;&#38;&#60;</q>", "q=a%22%26%3C");
    }

    @Test
    void escapedTextAlwaysStandsForItself() {
        Random random = new Random(8);
        List<String> pieces = List.of("$", "{", "}", "a", "${a}", "bizdate", ":", "\\");
        for (int round = 0; round < 2000; round++) {
            String text = random.ints(8, 0, pieces.size()).mapToObj(pieces::get).collect(joining());
            assertThat(fill(SyncOptions.NAME, Variables.escaped(text))).isEqualTo(text);
        }
    }
}

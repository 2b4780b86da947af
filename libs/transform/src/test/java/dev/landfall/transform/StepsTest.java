package dev.landfall.transform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StepsTest {
    private static final String KEPT = "kept";

    private static Transforms transforms(String... steps) {
        return new Transforms(Options.of(TransformOptions.ALL, Map.of("transform", List.of(steps))));
    }

    /** What a step makes of the column v, in a table with one row. */
    private static @Nullable String outcome(String type, @Nullable String value, String step) {
        Column column = Column.of("v", TypeNames.parse(type));
        TableSchema table = new TableSchema(new TablePath("", "t"), List.of(column), List.of(), null);
        RowBatchBuilder rows = new RowBatchBuilder(table);
        rows.beginRow();
        ValueParser.put(rows, column.type(), value);
        rows.endRow();
        RowBatch out = transforms(step)
                .bind(table, new TransformContext(TransformContext.Columns.ALL, null, false, List.of()))
                .apply(rows.build());
        assertThat(out.read()).isOne();
        return out.size() == 0
                ? (out.rejects().isEmpty() ? "filtered" : "rejected")
                : step.contains("filter") ? KEPT : out.texts(0).get(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', nullValues = "NULL", textBlock = """
            text      | a😀cd        | substring(v, 2, 2)                 | 😀c
            text      | ab           | substring(v, 5)                    | ~~
            text      | NULL         | substring(v, 1)                    | NULL
            bigint    | 42           | pad(v, left, 5, '0')               | 00042
            text      | abcdef       | pad(v, right, 3, x)                | abcdef
            text      | a            | pad(#1, right, 4, ',''')           | a,',
            text      | a-1-22       | replace(t.v, '-(\\d+)', '[$1]')     | a[1][22]
            text      | ~ a b ~      | trim(*)                            | a b
            text      | ~ a ~        | t: trim(V, left)                   | ~a ~
            text      | ~ a~         | other: trim(v)                     | ~ a~
            text      | abc          | hash(v)                            | ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad
            bytes     | \\x616263     | hash("v")                          | ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad
            text      | 13812345678  | mask(v, 3, 4)                      | 138****5678
            text      | 1234567      | mask(v, 3, 4)                      | *******
            text      | 😀b          | mask(v)                            | **
            text      | 1.50         | cast(v, decimal(4,2))              | 1.50
            text      | 1.505        | cast(v, decimal(4, 2))             | rejected
            text      | 31/01/2026   | cast(v, date, 'dd/MM/yyyy')        | 2026-01-31
            text      | ab           | cast(v, char(3))                   | ~ab ~
            text      | 1 day        | cast(v, interval)                  | 1 days 00:00:00
            text      | [1]          | compute(v, jsonb, v)               | [1]
            integer   | NULL         | default(v, 7)                      | 7
            text      | ~~           | default(v, x)                      | ~~
            text      | abcde        | dx_substr(#1, '1', '9')            | bcde
            text      | ab           | dx_substr(#1, 2, 1)                | ~~
            text      | ab           | dx_substr(#1, 3, 1)                | rejected
            text      | 😀           | dx_substr(#1, 0, 1)                | rejected
            text      | NULL         | dx_substr(#1, 3, 1)                | NULL
            text      | a            | dx_pad(#1, l, 4, xy)               | xyxa
            text      | abcde        | dx_pad(#1, l, 3, x)                | abc
            text      | NULL         | dx_pad(#1, r, 2, x)                | xx
            text      | abcde        | dx_replace(#1, 1, 2, '***')        | a***de
            text      | abc          | dx_replace(#1, 2, 9, '*')          | ab*
            text      | abc          | dx_replace(#1, 4, 1, '*')          | rejected
            text      | NULL         | dx_digest(#1, md5, toUpperCase)    | D41D8CD98F00B204E9800998ECF8427E
            text      | abc          | dx_digest(#1, MD5, toLowerCase)    | a9993e364706816aba3e25717850c26c9cd0d89d
            bigint    | 10           | dx_filter(#1, '>', '9')            | filtered
            text      | 10           | dx_filter(#1, '>', '9')            | kept
            decimal   | 1.50         | dx_filter(#1, '=', '1.5')          | filtered
            text      | abc          | dx_filter(#1, like, 'b')           | kept
            text      | abc          | dx_filter(#1, like, 'a.*')         | filtered
            text      | NULL         | dx_filter(#1, like, '.*')          | kept
            text      | NULL         | dx_filter(#1, 'not like', 'a')     | filtered
            bigint    | NULL         | dx_filter(#1, '<=', '1')           | kept
            bigint    | NULL         | dx_filter(#1, '=', 'null')         | filtered
            bigint    | 1            | dx_filter(#1, '=', 'null')         | kept
            text      | NULL         | dx_filter(#1, '!=', 'null')        | kept
            text      | NULL         | dx_filter(#1, '!=', 'a')           | filtered
            timestamp | 1970-01-01 08:00:01 | dx_filter(#1, '==', 1000, Asia/Shanghai) | filtered
            decimal   | 0.1          | compute(v, decimal, v + 0.2)       | 0.3
            bigint    | 9223372036854775807 | compute(v, decimal, v * 10 + 0.000000000000000000001) | 92233720368547758070.000000000000000000001
            bigint    | 9223372036854775807 | compute(v, bigint, v + 1)   | rejected
            integer   | 7            | compute(v, decimal, v / 2)         | 3.5
            integer   | 1            | compute(v, decimal(5,2), v / 3)    | rejected
            integer   | 2            | compute(v, decimal(5,2), round(-v / 3, 2)) | -0.67
            decimal   | 1.50         | compute(v, integer, v * 2)         | 3
            integer   | 0            | compute(v, integer, 1 / v)         | rejected
            integer   | NULL         | compute(v, integer, v * 2)         | NULL
            integer   | NULL         | compute(v, integer, (v ?? 4) % 3)  | 1
            text      | NULL         | compute(v, text, upper(v))         | NULL
            text      | a@b.c        | compute(v, text, upper(part(`v`, '@', 2)) + ', v.' + length(v)) | B.C, v.5
            integer   | 3            | compute(v, text, v > 2 ? 'big' : 'small') | big
            integer   | NULL         | filter(v > 0)                      | filtered
            integer   | NULL         | filter(v <= 0)                     | filtered
            integer   | NULL         | filter(v == null)                  | kept
            decimal   | 2.0          | filter(v =~ [1, 2] and not (v < 0)) | kept
            text      | ab           | filter(v !~ 'a.' OR v == 'x')      | filtered
            date      | 2026-02-01   | filter(v >= '2026-01-31')          | kept
            timestamp | 2026-02-01 09:00:00 | filter(v < '2026-02-01 10:00:00') | kept
            timestamp | 2026-02-01 11:00:00 | filter(v > '2026-02-01T10:00:00') | kept
            timestamp | 2026-02-01 00:00:00 | filter(v <= '2026-02-01')   | kept
            timestamptz | 2026-02-01 11:00:00+00 | filter(v == '2026-02-01T19:00+08:00') | kept
            text      | 2026-02-31   | filter(v > '2026-02-28')           | kept
            text      | 5            | filter(v > 1)                      | rejected
            text      | 5            | filter(number(v) > 1)              | kept
            text      | 5            | filter(v)                          | rejected
            text      | a            | compute(v, text, v['class'])       | rejected
            text      | a            | compute(v, text, ['a']['class'])   | rejected
            """)
    void eachStepDoesWhatTheManualSays(String type, @Nullable String value, String step, @Nullable String expected) {
        assertThat(outcome(type, value, step)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            mask v                                     | name(arguments)
            musk(v)                                    | has no step musk
            mask(v, 3)                                 | it needs how many
            trim(v, left, w)                           | too many arguments
            pad(v, left, 2000000)                      | from 1 to 1000000
            replace(v, 'a', '$1')                      | stands for a group
            replace(v, '(', '')                        | regular expression is wrong
            cast(v, money)                             | there is no type money
            mask(t.w)                                  | t has no column w, only: v
            mask(#2)                                   | only 1 columns
            dx_filter(v, '=', '')                      | cannot be empty
            filter(w > 1)                              | has no column w
            filter(v = 1)                              | cannot be read
            filter(v.getClass() != null)               | cannot have the character .
            filter(new('java.io.File', v) != null)     | no function new
            filter(while (true) {})                    | no function while
            """)
    void aWrongStepIsRefusedBeforeAnyRow(String step, String why) {
        assertThatThrownBy(() -> outcome("text", "a", step))
                .isInstanceOf(LandfallException.class)
                .hasMessageContaining(why);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"replace(v, '(.*a){25}b', '')", "filter(v =~ '(.*a){25}b')", "dx_filter(v, like, '(.*a){25}b')"})
    void aRegularExpressionThatWouldNeverEndMakesAReject(String step) {
        assertThat(outcome("text", "a".repeat(60), step)).isEqualTo("rejected");
    }

    @Test
    void quotientsCannotGrowWithoutBound() {
        assertThat(outcome("integer", "7", "filter(" + "v / (1 + ".repeat(20) + "1 / v" + ")".repeat(20) + " > 0)"))
                .isEqualTo("rejected");
    }

    @Test
    void aMaskAheadOfItsComputedColumnIsRefusedAndOneThatIsComputedOverStillWithholdsRecords() {
        TableSchema table =
                new TableSchema(new TablePath("", "t"), List.of(Column.of("v", Field.TEXT)), List.of(), null);
        TransformContext whole = new TransformContext(TransformContext.Columns.ALL, null, false, List.of());
        RowBatchBuilder rows = new RowBatchBuilder(table);
        rows.rejectRow(Reject.ofRecord(1, "Too short", "secret".getBytes(UTF_8), Map.of()));

        assertThatThrownBy(() -> transforms("mask(w)", "compute(w, text, v)").bind(table, whole))
                .hasMessageContaining("computed only later");
        assertThat(transforms("hash(v)", "compute(v, text, upper(v))")
                        .bind(table, whole)
                        .apply(rows.build())
                        .rejects())
                .singleElement()
                .matches(RejectRows::isWithheld);
    }

    @Test
    void aKeyedHashIsAnHmacAndAKeyThatIsTypedIsNotEchoed(@TempDir Path folder) throws IOException {
        Path key = Files.writeString(folder.resolve("key"), "Jefe\n");

        assertThat(outcome("text", "what do ya want for nothing?", "hash(v, file:" + key + ")"))
                .isEqualTo("5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
        assertThatThrownBy(() -> transforms("hash(v, hunter2)"))
                .hasMessageContaining("env:NAME")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void anyTextSurvivesBeingQuoted() {
        Random random = new Random(3);
        for (int i = 0; i < 500; i++) {
            String text = random.ints(random.nextInt(8), 0, 12)
                    .mapToObj(at -> "',\"(): \\\na#.".substring(at, at + 1))
                    .collect(joining());
            assertThat(outcome("text", null, "default(v, '" + text.replace("'", "''") + "')"))
                    .isEqualTo(text);
        }
    }
}

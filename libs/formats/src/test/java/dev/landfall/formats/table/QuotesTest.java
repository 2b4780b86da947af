package dev.landfall.formats.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.formats.record.ReadSettings;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QuotesTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,item,qty\n1,\"Spare kit,2\n2,bolt,3\n3,pipe 5\",4\n4,pin,5\n",
                "id,item,qty\r\n1,bolt,2\r\n2,\",3\r\n\r\n3,\",4\r\n",
                "item,qty\n\"Spare kit,2\npipe 5\",n/a\n",
                "id,item\n1,\"Spare kit\n2,pipe 5\"\n",
                "who,item,city\nAnn,\"kit,Rome\nBob,pipe 5\",Oslo\n",
                "id,item,size\n1,\"kit,big\n2,pipe,5\"\n",
                "id,item,qty\n1,\"kit,2\n2,bolt 3\",3\n3,\"nut,4\n4,pipe 5\",5\n"
            })
    void strayQuotesStopAFileWithAnySeparator(String file) {
        for (String separator : List.of(",", ";", "\t", "|", ", ")) {
            String text = file.replace(",", separator);

            assertThatThrownBy(() -> new Reading().csv(text)).as(text).hasMessageContaining("--quote none");
            assertThat(new Reading()
                            .with(it -> it.quoting = new ReadSettings.Quoting('\0', true, null))
                            .csv(text)
                            .rows())
                    .hasSize((int) text.lines().filter(line -> !line.isEmpty()).count() - 1);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,address,qty\n1,\"12 Main St, Apt 4\nRome, Italy\",3\n",
                "id,address\n1,\"12 Main St\nRome,Italy\"\n",
                "id,address\n1,\"Chez Ann\n12, rue Haute\"\n",
                "who,address\nAnn,\"12 Main St\nRome, Italy\"\n",
                "who,note,city\nAnn,\"Dear Bob,\nthanks, and bye\",Rome\n",
                "id\tnote\n1\t\"first\n\tindented\"\n",
                "id,json\n1,\"{\n\"\"a\"\": 1,\n\"\"b\"\": 2}\"\n",
                "id;note;qty\n1;\"one\ntwo\nthree\";3\n",
                "\"Weight\n(kg)\",who\n3,Ann\n"
            })
    void aValueMayHaveLineBreaks(String file) {
        assertThat(new Reading().csv(file).rows()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,\"kit,2\n2,bolt\n3,pipe 5\",4\n", "1,\"kit, big,2\n2,bolt,3\n3,pipe 5\",4\n"})
    void strayQuotesAreFoundAmongRowsOfTheWrongLength(String rows) {
        assertThatThrownBy(() -> new Reading().csv("id,item,qty\n" + rows)).hasMessageContaining("--quote none");
    }

    @Test
    void spacesAfterAClosingQuoteAreAllowedHoweverLateTheyCome() {
        Reading.Table table = new Reading().csv("id,v\n" + "1,\"a\nb\"\n".repeat(20_000) + "2,\"c\"\t\n3,d\n");

        assertThat(table.column(1)).hasSize(20_002).endsWith("a\nb", "c", "d");
    }

    @Test
    void anyTextSurvivesBeingEscaped() {
        Random random = new Random(6);
        for (int round = 0; round < 300; round++) {
            boolean quoted = round % 3 == 0;
            char quote = round % 3 == 2 ? '\0' : '"';
            List<String> row = Stream.generate(() -> random.ints(random.nextInt(6), 0, 7)
                            .mapToObj(i -> "|\"\n\\nN,".substring(i, i + 1))
                            .collect(joining("", "", "x")))
                    .limit(3)
                    .toList();
            String text = row.stream()
                    .map(value -> quoted
                            ? '"' + value.replaceAll("[\"\\\\]", "\\\\$0") + '"'
                            : value.replaceAll("[|\"\n\\\\]", "\\\\$0"))
                    .collect(joining("|", "a|b|c\np|q|r\n", "\n"));

            assertThat(new Reading()
                            .with(it -> it.quoting = new ReadSettings.Quoting(quote, true, '\\'))
                            .csv(text)
                            .rows())
                    .as(text)
                    .containsExactly(List.of("p", "q", "r"), row);
        }
    }
}

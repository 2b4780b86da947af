package dev.landfall.formats.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.row.Reject;
import dev.landfall.formats.record.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Choosing a document's records drops no others, and nothing is guessed from a sample. */
class OtherListsTest {
    private static final String TWO = "<i id='1' n='5'/><i id='2' n='6'/>";

    private static Reading.Table read(Reading reading, String text) {
        return reading.read(text.startsWith("<") ? Format.XML : Format.JSON, text.replace('\'', '"'));
    }

    static Stream<String> withOtherRecords() {
        return Stream.of(
                "<r>" + TWO.repeat(3000) + "<other id='3' n='7' why='x'/></r>",
                "<r>" + TWO.repeat(3000) + "<list><other k='1'/><other k='2'/></list></r>",
                "<r><a>" + TWO.repeat(3000) + "</a><b><other k='1'/></b></r>",
                "<r><a>" + TWO + "</a><b n='9'><title>x</title>" + "<other k='1'/>".repeat(12) + "</b></r>",
                "<r><a>" + TWO + "</a><other count='1'><i k='1'/></other></r>",
                "{'data':[],'other':[{'id':1}]}",
                "{'data':[{'id':1}],'other':[[1,2]]}",
                "{'data':[{'id':1}],'a':{'b':{'c':{'other':[{'id':2}]}}}}",
                IntStream.range(0, 200)
                        .mapToObj(i -> "'e" + i + "':[]")
                        .collect(joining(",", "{'data':[{'id':1}],", ",'other':[{'id':2}]}")));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("withOtherRecords")
    void otherRecordsAnywhereNeedAChoice(String text) {
        assertThatThrownBy(() -> read(new Reading(), text))
                .hasMessageContaining("could be its records. Choose with --records");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<r><made id='9' on='Monday'/>" + TWO + "<summary id='9' n='11'/></r>",
                "<r><header><party k='a'/><party k='b'/></header><list>" + TWO + "</list></r>",
                "<r><about><title>x</title><party k='a'/><party k='b'/></about>" + TWO + "</r>",
                "{'links':[{'rel':'self'}],'errors':[],'tags':['a'],'meta':{'f':[{'k':1}]},'data':[{'id':1},{'id':2}]}"
            })
    void whatOnlyTellsAboutTheRecordsIsLeftOutWithANote(String text) {
        Reading.Table table = read(new Reading(), text);

        assertThat(table.column(0)).containsExactly("1", "2");
        assertThat(table.notes()).singleElement().asString().contains("--records");
    }

    @Test
    void aModelDoesNotLeaveOutTheListThatItDescribes(@TempDir Path folder) throws IOException {
        Reading reading = new Reading().withModel(folder, "columns: {id: bigint, n: bigint}");

        assertThatThrownBy(() -> read(reading, "{'on':'Monday','orders':[{'id':1,'n':5}]}"))
                .hasMessageContaining("$.orders");
        assertThatThrownBy(() -> read(reading, "<r><batch id='9'>" + TWO + "</batch></r>"))
                .hasMessageContaining("/r/batch/i");
        assertThat(read(reading, "{'id':1,'n':5,'lines':[{'k':1}]}").rows()).hasSize(1);
    }

    @Test
    void aSpellingThatComesAfterAModelsSampleIsNotGuessed(@TempDir Path folder) throws IOException {
        Reading reading = new Reading().withModel(folder, "columns: {id: text, n: decimal, day: date}");

        Reading.Table table =
                reading.csv("id;n;day\n" + "a;1;\n".repeat(10_001) + "b;1.234;\nc;1,5;\nd;1;03/04/2026\n");

        assertThat(table.rejects()).extracting(Reject::column).containsExactly("n", "day");
    }

    @Test
    void aHeaderIsNoRecordOnADayThatHasNone() {
        assertThat(read(new Reading(), "<r><header on='Monday'/><orders/></r>").rows())
                .isEmpty();
    }

    @Test
    void aPathThatMissesRecordsOfAttributesIsRefused() {
        assertThatThrownBy(() -> read(new Reading().with(it -> it.records = "item"), "<r>" + TWO + "</r>"))
                .hasMessageContaining("nothing at --records item");
    }
}

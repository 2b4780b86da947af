package dev.landfall.formats.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.formats.record.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {

    private static Reading.Table json(String text) {
        return new Reading().read(Format.JSON, text.replace('\'', '"'));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{'id':1,'v':'a'},{'v':'b','id':2}]",
                "\uFEFF// exported\n[\n{'id':1,'v':'a'},\n{'id':2,'v':'b'},\n]",
                "{'id':1,'v':'a'}\r\n\r\n{'id':2,'v':'b'}",
                "{\n'id':1,'v':'a'}\n{\n'id':2,'v':'b'}",
                "{'total':2,'data':[{'id':1,'v':'a'},{'id':2,'v':'b'}]}",
                "{'code':0,'data':{'list':[{'id':1,'v':'a'},{'id':2,'v':'b'}],'total':2}}",
                "{'orders':[{'id':1,'v':'a'},{'id':2,'v':'b'}]}"
            })
    void theRecordsAreFoundHoweverTheyAreWrapped(String text) {
        assertThat(json(text).byColumn()).isEqualTo(Map.of("id int64", List.of("1", "2"), "v text", List.of("a", "b")));
    }

    @Test
    void anOrderWithItemsIsOneRow() {
        Reading.Table table = json("{'id':7,'items':[{'n':1.50}]}");

        assertThat(table.byColumn())
                .isEqualTo(Map.of("id int64", List.of("7"), "items jsonb", List.of("[{\"n\":1.50}]")));
        assertThat(table.notes()).singleElement().asString().contains("--records $.items");
    }

    @Test
    void numbersKeepTheirDigitsAndTextStaysText() {
        Reading.Table table =
                json("[{'n':1,'s':'17'},{'n':1.5,'s':''},{'n':9007199254740993},{'n':1.234e2},{'n':NaN}]");

        assertThat(table.columns()).containsExactly("n decimal", "s text");
        assertThat(table.column(0)).containsExactly("1", "1.5", "9007199254740993", "123.4", "NaN");
        assertThat(table.column(1)).containsExactly("17", "", null, null, null);
    }

    @Test
    void aFieldThatIsSometimesNestedHoldsEveryValueAsJson() {
        assertThat(json("[{'v':'[a'},{'v':{'k':1}},{'v':2}]").byColumn())
                .containsEntry("v jsonb", List.of("\"[a\"", "{\"k\":1}", "2"));
    }

    @Test
    void aDocumentThatIsTakenForLinesIsToldItsFormat() {
        assertThat(new Reading()
                        .read(Format.JSONL, "[\n  {\"id\":1},\n  {\"id\":2}\n]\n")
                        .rejects()
                        .get(0)
                        .reason())
                .contains("--format json");
    }

    @Test
    void aBadLineSpoilsNoOther() {
        Reading.Table table = new Reading().read(Format.JSONL, "{\"id\":1}\n{oops\n{\"id\":3}\n");

        assertThat(table.column(0)).containsExactly("1", "3");
        assertThat(table.rejects()).singleElement().satisfies(reject -> {
            assertThat(reject.reason()).startsWith("in, line 2: ");
            assertThat(reject.row()).contains("\"_record\":\"{oops\"");
        });
    }

    @Test
    void aDocumentThatIsCutShortIsRefusedWhole() {
        assertThatThrownBy(() -> json("[{'id':1},\n{'id':"))
                .hasMessageContainingAll("in cannot be read", "line 2", "not JSON");
    }

    @Test
    void aPathSelectsRecordsAndOneThatLeadsNowhereIsRefused() {
        String text = "{\"a\":[{\"b\":[{\"n\":1},{\"n\":2}]},{\"x\":[{\"n\":9}],\"b\":[{\"n\":3}]}]}";

        assertThat(new Reading()
                        .with(it -> it.records = "$.a[*].b[*]")
                        .read(Format.JSON, text)
                        .column(0))
                .containsExactly("1", "2", "3");
        assertThat(new Reading()
                        .with(it -> it.records = "a[1]['b']")
                        .read(Format.JSON, text)
                        .column(0))
                .containsExactly("3");
        assertThatThrownBy(() -> new Reading().with(it -> it.records = "$.data").read(Format.JSON, text))
                .hasMessageContaining("nothing at --records $.data");
    }

    @Test
    void fieldsPastTheColumnLimitAreKeptTogether() {
        Reading.Table table = new Reading()
                .with(it -> it.maxColumns = 2)
                .read(Format.JSON, "[{\"a\":1,\"b\":2,\"c\":\"x\",\"d\":null},{\"a\":3,\"e\":[1]}]");

        assertThat(table.columns()).containsExactly("a int64", "b int64", "_extra jsonb");
        assertThat(table.column(2)).containsExactly("{\"c\":\"x\",\"d\":null}", "{\"e\":[1]}");
    }

    @Test
    void aMessagesColumnThatIsToBeTextKeepsItsSpelling() {
        MessageTable messages = new MessageTable(
                        new Reading().settings(null),
                        new TablePath("", "t"),
                        InferredSchema.NONE,
                        List.of(),
                        List.of(),
                        name -> false)
                .keepingAsText("at"::equals);
        List<RowBatch> batches = new ArrayList<>();
        messages.add("{\"at\":\"2026/1/2\"}".getBytes(UTF_8), List.of());
        messages.drain(batches::add);

        assertThat(batches.get(0).texts(0)).containsExactly("2026/1/2");
    }
}

package dev.landfall.formats.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.formats.record.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessageTableTest {

    private final Reading reading = new Reading();

    private MessageTable table(String... key) {
        return new MessageTable(
                reading.settings(null),
                new TablePath("", "t"),
                InferredSchema.NONE,
                List.of(),
                List.of(key),
                "secret"::equals);
    }

    private static Reading.Table batch(MessageTable messages, String... payloads) {
        for (String payload : payloads) {
            messages.add(payload.replace('\'', '"').getBytes(UTF_8), List.of());
        }
        List<RowBatch> batches = new ArrayList<>();
        messages.drain(batches::add);
        return Reading.table(batches.get(0).schema(), batches, List.of());
    }

    @Test
    void messagesAddColumnsAndWidenThemBatchByBatch() {
        MessageTable messages = table();

        Reading.Table first = batch(messages, "{'n':1,'later':null}", "{oops");
        assertThat(first.columns()).containsExactly("n int64");
        assertThat(first.rejects())
                .singleElement()
                .extracting(Reject::row)
                .asString()
                .contains("{oops");
        assertThat(batch(messages, "[{'n':1.5,'later':2,'d':'03/04/2026'}]").byColumn())
                .isEqualTo(Map.of(
                        "n decimal", List.of("1.5"), "later int64", List.of("2"), "d text", List.of("03/04/2026")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "1.5", "true", "'2030-01-02T03:04:05Z'"})
    void aKeyKeepsItsTypeAndTheOddValueIsAReject(String value) {
        MessageTable messages = table("id");
        String message = "{'id':" + value + "}";
        List<String> before = batch(messages, message).columns();

        Reading.Table later = batch(messages, "{'id':'n/a'}", message);

        assertThat(later.columns()).isEqualTo(before);
        assertThat(later.rows()).hasSize(1);
        assertThat(later.rejects())
                .singleElement()
                .extracting(Reject::row)
                .asString()
                .contains("n/a");
    }

    @Test
    void aKeyOfWholeNumbersThatIsHashedCanBecomeText() {
        MessageTable messages = table("id").allowingText("id"::equals);
        batch(messages, "{'id':1}");

        assertThat(batch(messages, "{'id':'a'}").byColumn()).isEqualTo(Map.of("id text", List.of("a")));
    }

    @Test
    void oneMessageInAnotherSpellingChangesNoDateBesideIt() {
        MessageTable messages = table();
        batch(messages, "{'d':'24/03/2026'}");

        Reading.Table later = batch(messages, "{'d':'01/13/2026'}", "{'d':'03/04/2026'}");

        assertThat(later.column(0)).containsExactly("2026-04-03");
        assertThat(later.rejects()).hasSize(1);
        assertThat(batch(messages, "{'d':'05/04/2026'}").column(0)).containsExactly("2026-04-05");
    }

    @Test
    void theKeyAndWhatIsToBeLeftOutNeverGoToExtra() {
        reading.maxColumns = 1;

        assertThat(batch(table("id"), "{'a':1,'b':2,'id':3,'secret':4}").byColumn())
                .containsOnlyKeys("a int64", "id int64", "secret int64", "_extra jsonb")
                .containsEntry("_extra jsonb", List.of("{\"b\":2}"));
    }

    @Test
    void aMessageOfTooManyRecordsIsOneReject() {
        Reading.Table table = batch(table(), "[" + "1,".repeat(Limits.RECORDS_OF_A_MESSAGE) + "1]", "[2]");

        assertThat(table.rows()).containsExactly(List.of("2"));
        assertThat(table.rejects())
                .singleElement()
                .extracting(Reject::reason)
                .asString()
                .contains("100000 records");
    }
}

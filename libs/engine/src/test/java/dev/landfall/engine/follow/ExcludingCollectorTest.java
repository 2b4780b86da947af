package dev.landfall.engine.follow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.option.ColumnPattern;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.messages.ChangeBatchFormat;
import dev.landfall.messages.UnreadableMessage;
import dev.landfall.transform.ExcludedColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExcludingCollectorTest {
    private static final TableSchema PEOPLE = new TableSchema(
            new TablePath("", "people"),
            Stream.of("id", "ssn", "name")
                    .map(name -> Column.of(name, DataType.of(TypeKind.TEXT)))
                    .toList(),
            List.of("id"),
            null);
    private static final BatchHeader HEADING = new BatchHeader(
            new SourceName("hr", PEOPLE.path()), "test", PEOPLE, BatchHeader.Effect.ROWS, null, null, false);

    private final List<ChangeBatch> sent = new ArrayList<>();

    private Collector excluding(String pattern) {
        return new ExcludingCollector(
                new RecordingCollector(sent), new ExcludedColumns(List.of(ColumnPattern.of(pattern)), false), true);
    }

    @Test
    void anExcludedValueIsInNoRowRejectOrReason() {
        RowBatchBuilder rows = new RowBatchBuilder(PEOPLE);
        rows.beginRow();
        rows.putBytes("1".getBytes(UTF_8));
        rows.putBytes("secret".getBytes(UTF_8));
        rows.putNull();
        rows.endRow();
        rows.beginRow();
        rows.putBytes("2".getBytes(UTF_8));
        rows.putUnreadable("secret".getBytes(UTF_8), "secret is no number.");
        rows.putBytes("Bo".getBytes(UTF_8));
        rows.endRow();
        excluding("people.s*").send(new ChangeBatch(HEADING, ChangeBatch.Piece.WHOLE, rows.build()));

        byte[] message = ChangeBatchFormat.write(sent.get(0));
        assertThat(new String(message, UTF_8)).doesNotContain("secret");
        RowBatch arrived = ChangeBatchFormat.read(message).rows();
        assertThat(arrived.texts(0)).containsExactly("1", null);
        assertThat(arrived.rejects()).extracting(Reject::row).containsExactly("{\"id\":\"2\",\"name\":\"Bo\"}");
    }

    @Test
    void aKeyCannotBeExcludedAndAnotherTablesColumnIsNot() {
        ChangeBatch mark = ChangeBatch.mark(HEADING, ChangeBatch.Piece.WHOLE);
        assertThatThrownBy(() -> excluding("id").send(mark)).hasMessageContaining("id is the key");
        BatchHeader superseding = HEADING.superseding(List.of("old.csv"));
        excluding("orders.ssn").send(ChangeBatch.mark(superseding, ChangeBatch.Piece.WHOLE));
        assertThat(sent).extracting(ChangeBatch::header).containsExactly(superseding);
    }

    @Test
    void whatCouldNotBeTakenApartIsWithheldButTheWayToAnOversizedBodyIsNot() {
        byte[] torn = "{\"ssn\":\"secret".getBytes(UTF_8);
        RowBatchBuilder rows = new RowBatchBuilder(PEOPLE);
        rows.rejectRow(Reject.ofRecord(1, "Line 4 ends within secret.", torn, Map.of()));
        rows.rejectRow(Reject.ofRecord(2, "Its body is kept in a file.", new byte[0], Map.of()));
        ChangeBatch changeBatch = new ChangeBatch(HEADING, ChangeBatch.Piece.WHOLE, rows.build());

        excluding("ssn").send(changeBatch);
        excluding("ssn").send(UnreadableMessage.changeBatch(UnreadableMessage.reject("t", 0, 9, null, torn, "secret")));
        excluding("orders.ssn").send(changeBatch);

        assertThat(sent.subList(0, 2))
                .allSatisfy(withheld -> assertThat(withheld.rows().rejects().toString())
                        .contains("Withheld")
                        .doesNotContain("secret"));
        assertThat(sent.get(0).rows().rejects().toString()).contains("line 4", "kept in a file");
        assertThat(sent.get(2)).isSameAs(changeBatch);
    }
}

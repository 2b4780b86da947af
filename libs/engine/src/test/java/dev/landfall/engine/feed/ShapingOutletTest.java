package dev.landfall.engine.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.row.Reject;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.row.RowBatchBuilder;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.schema.TypeKind;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.ArrivalFormat;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.message.UnreadableMessage;
import dev.landfall.engine.options.ColumnPattern;
import dev.landfall.engine.plan.ExcludedColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShapingOutletTest {
    private static final TableSchema PEOPLE = new TableSchema(
            new TablePath("", "people"),
            Stream.of("id", "ssn", "name")
                    .map(name -> Column.of(name, DataType.of(TypeKind.TEXT)))
                    .toList(),
            List.of("id"),
            null);
    private static final Heading HEADING =
            new Heading(new SourceName("hr", PEOPLE.path()), "test", PEOPLE, Heading.Effect.ROWS, null, null, false);

    private final List<Arrival> sent = new ArrayList<>();

    private Outlet excluding(String pattern) {
        return new ShapingOutlet(
                new RecordingOutlet(sent), new ExcludedColumns(List.of(ColumnPattern.of(pattern)), false), true);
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
        excluding("people.s*").send(new Arrival(HEADING, Arrival.Piece.WHOLE, rows.build()));

        byte[] message = ArrivalFormat.write(sent.get(0));
        assertThat(new String(message, UTF_8)).doesNotContain("secret");
        RowBatch arrived = ArrivalFormat.read(message).rows();
        assertThat(arrived.texts(0)).containsExactly("1", null);
        assertThat(arrived.rejects()).extracting(Reject::row).containsExactly("{\"id\":\"2\",\"name\":\"Bo\"}");
    }

    @Test
    void aKeyCannotBeExcludedAndAnotherTablesColumnIsNot() {
        Arrival mark = Arrival.mark(HEADING, Arrival.Piece.WHOLE);
        assertThatThrownBy(() -> excluding("id").send(mark)).hasMessageContaining("id is the key");
        Heading superseding = HEADING.superseding(List.of("old.csv"));
        excluding("orders.ssn").send(Arrival.mark(superseding, Arrival.Piece.WHOLE));
        assertThat(sent).extracting(Arrival::heading).containsExactly(superseding);
    }

    @Test
    void whatCouldNotBeTakenApartIsWithheldButTheWayToAnOversizedBodyIsNot() {
        byte[] torn = "{\"ssn\":\"secret".getBytes(UTF_8);
        RowBatchBuilder rows = new RowBatchBuilder(PEOPLE);
        rows.rejectRow(Reject.ofRecord(1, "Line 4 ends within secret.", torn, Map.of()));
        rows.rejectRow(Reject.ofRecord(2, "Its body is kept in a file.", new byte[0], Map.of()));
        Arrival arrival = new Arrival(HEADING, Arrival.Piece.WHOLE, rows.build());

        excluding("ssn").send(arrival);
        excluding("ssn").send(UnreadableMessage.arrival(UnreadableMessage.reject("t", 0, 9, null, torn, "secret")));
        excluding("orders.ssn").send(arrival);

        assertThat(sent.subList(0, 2))
                .allSatisfy(withheld -> assertThat(withheld.rows().rejects().toString())
                        .contains("Withheld")
                        .doesNotContain("secret"));
        assertThat(sent.get(0).rows().rejects().toString()).contains("line 4", "kept in a file");
        assertThat(sent.get(2)).isSameAs(arrival);
    }
}

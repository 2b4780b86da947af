package dev.landfall.engine.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.core.convert.ValueParser;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.row.Filtered;
import dev.landfall.core.row.Reject;
import dev.landfall.core.row.RowBatchBuilder;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.ControlColumns;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.schema.TypeKind;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.ArrivalFormat;
import dev.landfall.engine.message.Captured;
import dev.landfall.engine.message.ConnectRecords;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.message.UnreadableMessage;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.TransformOptions;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessingTest {
    private final List<Arrival> sent = new ArrayList<>();
    private final Outlet end = new RecordingOutlet(sent);

    private Outlet outlet(String... steps) {
        Options options = Options.of(TransformOptions.ALL, Map.of("transform", List.of(steps)));
        return new Processing((outlet, listener) -> {}, options, true).before(end);
    }

    private static Heading heading(boolean partial, Captured captured, String... names) {
        List<Column> columns = Stream.of(names)
                .map(name ->
                        name.equals("delete") ? ControlColumns.DELETE : Column.of(name, DataType.of(TypeKind.TEXT)))
                .toList();
        TableSchema schema = new TableSchema(new TablePath("", "people"), columns, List.of("id"), null);
        return new Heading(
                new SourceName("hr", schema.path()),
                "test",
                schema,
                Heading.Effect.ROWS,
                null,
                columns.contains(ControlColumns.DELETE) ? ControlColumns.DELETE.name() : null,
                partial,
                captured);
    }

    /** Values are parted by commas, and a dash is NULL. */
    private static Arrival rows(Heading heading, String... rows) {
        RowBatchBuilder batch = new RowBatchBuilder(heading.schema());
        for (String row : rows) {
            batch.beginRow();
            Iterator<Column> columns = heading.schema().columns().iterator();
            Stream.of(row.split(",", -1))
                    .forEach(value -> ValueParser.put(batch, columns.next().type(), value.equals("-") ? null : value));
            batch.endRow();
        }
        return new Arrival(heading, Arrival.Piece.WHOLE, batch.build());
    }

    private List<String> arrived() {
        return sent.stream()
                .map(arrival -> ArrivalFormat.read(ArrivalFormat.write(arrival)).rows())
                .flatMap(rows -> IntStream.range(0, rows.size())
                        .mapToObj(row -> rows.texts(row).toString()))
                .toList();
    }

    @Test
    void aJobWithNoTransformOrCeilingHasNothingInItsWay() {
        assertThat(outlet()).isSameAs(end);
    }

    @Test
    void aDeletePassesFiltersAndFailingStepsAndAFilteredChangeBecomesOne() {
        Heading changes = heading(false, Captured.of(Captured.Step.CHANGES), "id", "state", "delete");

        outlet("filter(state == 'on')", "dx_pad(state, l, 3, x)", "cast(id, integer)")
                .send(rows(changes, "01,on,false", "02,off,false", "03,-,true"));

        assertThat(arrived()).containsExactly("[1, xon, false]", "[2, null, true]", "[3, null, true]");
        assertThat(ArrivalFormat.read(ArrivalFormat.write(sent.get(0))).rows().filtered())
                .isEqualTo(new Filtered(0, 1));
        assertThat(sent.get(0).heading().origin()).contains("filter(state == 'on')");
    }

    @Test
    void aPartialRowSkipsStepsWhoseValuesAreUnchangedAndIsRejectedIfOneNeedsThem() {
        Heading partial = heading(true, Captured.of(Captured.Step.CHANGES), "id", "name");

        outlet("mask(people.bio)", "compute(size, integer, length(bio))", "filter(bio != null)", "mask(name)")
                .send(rows(partial, "1,Bo"));
        outlet("compute(both, text, name + bio)").send(rows(partial, "2,Al"));

        assertThat(arrived()).containsExactly("[1, **]");
        assertThat(sent.get(1).rows().rejects())
                .singleElement()
                .extracting(Reject::reason)
                .asString()
                .contains("REPLICA IDENTITY FULL");
    }

    @Test
    void whatWouldMatchTheWrongRowsOrLetAValueThroughIsRefused() {
        Captured changes = Captured.of(Captured.Step.CHANGES);
        Arrival row = rows(heading(false, changes, "id", "phone", "delete"), "1,555,false");
        Arrival cascade = rows(
                heading(false, Captured.of(Captured.Step.CASCADE, "phone"), "id", "phone", "delete"), "-,555,true");
        Arrival renamed = Arrival.mark(
                heading(false, Captured.of(Captured.Step.RENAME_COLUMN, "phone", "tel"), "id", "tel"),
                Arrival.Piece.EDIT);

        assertThatThrownBy(() -> outlet("mask(id)").send(row))
                .hasMessageContaining("may give different rows the same one");
        assertThatThrownBy(() -> outlet("mask(phnoe)").send(row)).hasMessageContaining("Did you mean phone?");
        assertThatThrownBy(() -> outlet("mask(#2)").send(row)).hasMessageContaining("Give its name");
        assertThatThrownBy(() -> outlet("mask(phone)").send(cascade)).hasMessageContaining("deleted with their parent");
        assertThatThrownBy(() -> outlet("mask(phone)").send(renamed)).hasMessageContaining("renamed");
        assertThat(sent).isEmpty();
        assertThat(outlet("hash(id)").mayStoreKeys(row.heading().schema())).isFalse();
        assertThat(outlet("hash(phone)").mayStoreKeys(row.heading().schema())).isTrue();
    }

    /** Sends JSON messages, as the table people. */
    private static void publish(Outlet outlet, String... payloads) {
        Options options = Options.of(MessageRows.OPTIONS, Map.of("max-columns", List.of("3")));
        MessageRows rows = new MessageRows(
                options,
                new SourceName("hr", new TablePath("", "people")),
                "test",
                List.of(MessageRows.RECEIVED_AT),
                null);
        Stream.of(payloads).forEach(payload -> rows.add(payload.getBytes(UTF_8), List.of("2026-01-01T00:00:00Z")));
        rows.send(outlet);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mask(telephone)   | {"phone": "secret"}                           | no column telephone so far, only: phone
            mask(staff.phone) | {"phone": "secret"}                           | is called people
            filter(stat == 1) | {"state": 1}                                  | Did you mean state?
            dx_filter(x, =, 1) | {"state": 1}                                 | write x*
            compute(a, text, b) | {"state": 1}                                | write b ?? null
            poeple: filter(state == 2) | {"state": 1}                         | is called people
            hash(user.ssn)    | {"user": {"ssn": "secret"}}                   | takes whole columns
            hash(user.ssn)    | {"user.ssn": "secret"}                        | double quotes
            mask(*_ssn)       | {"a": 1, "b": 2, "c": 3, "own_ssn": "secret"} | may be in _extra
            """)
    void noMessageLeavesOrIsDroppedWhileAStepMayHaveMissedItsField(String step, String payload, String why) {
        assertThatThrownBy(() -> publish(outlet(step), payload)).hasMessageContaining(why);
        assertThat(sent).isEmpty();
    }

    @Test
    void aPatternWaitsForItsFieldAndAMessageThatShowsNothingStopsNothing() {
        publish(outlet("mask(phone*)", "mask(staff*.id)"), "{\"id\": 7}");
        publish(outlet("mask(phone)"), "{secret");
        publish(outlet("mask(phone)", "filter(id > 7)"), "{\"id\": 7}");
        publish(outlet("mask(*_ssn)", "hash(_extra)"), "{\"a\": 1, \"b\": 2, \"c\": 3, \"own_ssn\": \"secret\"}");

        assertThat(sent).extracting(arrival -> arrival.rows().size()).containsExactly(1, 0, 0, 1);
        assertThat(sent).noneMatch(arrival -> new String(ArrivalFormat.write(arrival), UTF_8).contains("secret"));
    }

    @Test
    void anExpressionThatSaysWhatStandsInForAFieldDoesNotWaitForIt() {
        publish(
                outlet(
                        "filter((level ?? 'info') != 'debug')",
                        "compute(n, integer, size ?? 0)",
                        "orders: filter(total > 0)"),
                "{\"id\": 7}");

        assertThat(arrived()).singleElement().asString().startsWith("[7, 0, ");
    }

    @Test
    void aFieldThatHasOnlyBeenNullIsNoSlip() {
        String message = "{\"id\": 7, \"phone\": null}";
        publish(outlet("mask(phone)", "filter(phone == null)"), message);
        publish(outlet("dx_filter(phone, =, null)"), message);

        assertThat(sent).extracting(arrival -> arrival.rows().size()).containsExactly(1, 0);
    }

    @Test
    void aFieldOfSomeMessagesIsMissedOnlyByARowThatNeedsIt() {
        for (Outlet outlet : List.of(
                outlet("filter(kind == 'sale' && amount > 0)"),
                outlet("filter(kind == 'sale')", "compute(cents, integer, amount * 100)"))) {
            publish(outlet, "{\"kind\": \"click\"}");
            assertThatThrownBy(() -> publish(outlet, "{\"kind\": \"sale\"}"))
                    .hasMessageContaining("no column amount so far");
        }
        assertThat(sent)
                .extracting(arrival -> arrival.rows().filtered())
                .containsExactly(new Filtered(1, 0), new Filtered(1, 0));
    }

    @Test
    void aMisspeltSelectionLosesNoField() {
        Options options = Options.of(TransformOptions.ALL, Map.of("select", List.of("id", "totl", "remark")));
        Outlet outlet = new Processing((next, listener) -> {}, options, true).before(end);

        assertThatThrownBy(() -> publish(outlet, "{\"id\": 7, \"total\": 1}"))
                .hasMessageContaining("Did you mean total?");
        publish(outlet, "{\"id\": 7, \"other\": 1}");
        assertThat(sent).hasSize(1);
    }

    private static final String KEY =
            "{'schema':{'type':'struct','fields':[{'field':'email','type':'string'}]},'payload':{'email':'secret'}}";

    /** A record of Debezium's for the table people; a null value deletes. */
    private static Arrival debezium(String value) {
        return new ConnectRecords()
                .read(
                        "hr.people",
                        KEY.replace('\'', '"').getBytes(UTF_8),
                        value == null ? null : value.replace('\'', '"').getBytes(UTF_8),
                        false)
                .orElseThrow();
    }

    private static Arrival update(String bio) {
        return debezium(
                "{'schema':{'type':'struct','fields':[{'field':'email','type':'string'},{'field':'phone','type':'string'},{'field':'bio','type':'string'}]},'payload':{'email':'secret','phone':'secret','bio':'"
                        + bio + "'}}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mask(telephone)", "mask(staff.phone)", "hash(staff.bio)", "filter(stauts != 1)"})
    void aWrongNameStopsDebeziumsRowsWhetherOrNotTheyLeaveAValueOut(String step) {
        for (String bio : List.of("long", "__debezium_unavailable_value")) {
            assertThatThrownBy(() -> outlet(step).send(update(bio))).hasMessageContaining(step);
        }
        assertThat(sent).isEmpty();
    }

    @Test
    void aValueThatDebeziumLeavesOutIsNoSlipNorIsAnythingButTheKeyOfABareDelete() {
        Outlet outlet =
                outlet("hash(email)", "mask(people.phone)", "mask(staff.phone)", "mask(bio)", "filter(bio != null)");
        outlet.send(update("__debezium_unavailable_value"));
        outlet.send(debezium(null));

        assertThatThrownBy(() -> outlet("hash(emial)").send(debezium(null)))
                .hasMessageContaining("Did you mean email?");
        assertThat(arrived()).hasSize(2).noneMatch(row -> row.contains("secret"));
    }

    @Test
    void noKindOfRejectTakesAMaskedValueToTheBroker() {
        Heading heading = heading(false, Captured.of(Captured.Step.CHANGES), "id", "ssn");
        RowBatchBuilder rows = new RowBatchBuilder(heading.schema());
        rows.rejectRow(
                new Reject(1, "id=secret", "ssn", "secret is unreadable", "{\"id\":\"secret\",\"ssn\":\"secret\"}"));
        rows.rejectRow(new Reject(
                2, "id=secret", "id", "Unreadable: secret", "{\"id\":{\"hex\":\"secret\"},\"ssn\":\"secret\"}"));
        rows.rejectRow(Reject.ofRecord(3, "Line 3: unexpected secret", "{secret".getBytes(UTF_8), Map.of()));
        Outlet outlet = outlet("hash(id)", "mask(ssn)");

        outlet.send(new Arrival(heading, Arrival.Piece.WHOLE, rows.build()));
        outlet("cast(ssn, integer)", "mask(ssn)").send(rows(heading, "4,secret"));
        outlet.send(UnreadableMessage.arrival(
                UnreadableMessage.reject("t", 0, 9, null, "secret".getBytes(UTF_8), "secret")));

        assertThat(sent.stream().map(arrival -> arrival.rows().rejects().size()))
                .containsExactly(3, 1, 1);
        assertThat(sent).noneMatch(arrival -> new String(ArrivalFormat.write(arrival), UTF_8).contains("secret"));
    }
}

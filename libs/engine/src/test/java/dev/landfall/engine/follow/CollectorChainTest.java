package dev.landfall.engine.follow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.row.Filtered;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.messages.ChangeBatchFormat;
import dev.landfall.messages.ConnectRecords;
import dev.landfall.messages.MessageRows;
import dev.landfall.messages.UnreadableMessage;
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

class CollectorChainTest {
    private final List<ChangeBatch> sent = new ArrayList<>();
    private final Collector end = new RecordingCollector(sent);

    private Collector collector(String... steps) {
        Options options = Options.of(TransformOptions.ALL, Map.of("transform", List.of(steps)));
        return new CollectorChain((collector, listener) -> {}, options, true).before(end);
    }

    private static BatchHeader header(boolean partial, CaptureEvent captured, String... names) {
        List<Column> columns = Stream.of(names)
                .map(name ->
                        name.equals("delete") ? ControlColumns.DELETE : Column.of(name, DataType.of(TypeKind.TEXT)))
                .toList();
        TableSchema schema = new TableSchema(new TablePath("", "people"), columns, List.of("id"), null);
        return new BatchHeader(
                new SourceName("hr", schema.path()),
                "test",
                schema,
                BatchHeader.Effect.ROWS,
                null,
                columns.contains(ControlColumns.DELETE) ? ControlColumns.DELETE.name() : null,
                partial,
                captured);
    }

    /** Values are parted by commas, and a dash is NULL. */
    private static ChangeBatch rows(BatchHeader header, String... rows) {
        RowBatchBuilder batch = new RowBatchBuilder(header.schema());
        for (String row : rows) {
            batch.beginRow();
            Iterator<Column> columns = header.schema().columns().iterator();
            Stream.of(row.split(",", -1))
                    .forEach(value -> ValueParser.put(batch, columns.next().type(), value.equals("-") ? null : value));
            batch.endRow();
        }
        return new ChangeBatch(header, ChangeBatch.Piece.WHOLE, batch.build());
    }

    private List<String> arrived() {
        return sent.stream()
                .map(changeBatch -> ChangeBatchFormat.read(ChangeBatchFormat.write(changeBatch))
                        .rows())
                .flatMap(rows -> IntStream.range(0, rows.size())
                        .mapToObj(row -> rows.texts(row).toString()))
                .toList();
    }

    @Test
    void aJobWithNoTransformOrCeilingHasNothingInItsWay() {
        assertThat(collector()).isSameAs(end);
    }

    @Test
    void aDeletePassesFiltersAndFailingStepsAndAFilteredChangeBecomesOne() {
        BatchHeader changes = header(false, CaptureEvent.of(CaptureEvent.Step.CHANGES), "id", "state", "delete");

        collector("filter(state == 'on')", "dx_pad(state, l, 3, x)", "cast(id, integer)")
                .send(rows(changes, "01,on,false", "02,off,false", "03,-,true"));

        assertThat(arrived()).containsExactly("[1, xon, false]", "[2, null, true]", "[3, null, true]");
        assertThat(ChangeBatchFormat.read(ChangeBatchFormat.write(sent.get(0)))
                        .rows()
                        .filtered())
                .isEqualTo(new Filtered(0, 1));
        assertThat(sent.get(0).header().origin()).contains("filter(state == 'on')");
    }

    @Test
    void aPartialRowSkipsStepsWhoseValuesAreUnchangedAndIsRejectedIfOneNeedsThem() {
        BatchHeader partial = header(true, CaptureEvent.of(CaptureEvent.Step.CHANGES), "id", "name");

        collector("mask(people.bio)", "compute(size, integer, length(bio))", "filter(bio != null)", "mask(name)")
                .send(rows(partial, "1,Bo"));
        collector("compute(both, text, name + bio)").send(rows(partial, "2,Al"));

        assertThat(arrived()).containsExactly("[1, **]");
        assertThat(sent.get(1).rows().rejects())
                .singleElement()
                .extracting(Reject::reason)
                .asString()
                .contains("REPLICA IDENTITY FULL");
    }

    @Test
    void whatWouldMatchTheWrongRowsOrLetAValueThroughIsRefused() {
        CaptureEvent changes = CaptureEvent.of(CaptureEvent.Step.CHANGES);
        ChangeBatch row = rows(header(false, changes, "id", "phone", "delete"), "1,555,false");
        ChangeBatch cascade = rows(
                header(false, CaptureEvent.of(CaptureEvent.Step.CASCADE, "phone"), "id", "phone", "delete"),
                "-,555,true");
        ChangeBatch renamed = ChangeBatch.mark(
                header(false, CaptureEvent.of(CaptureEvent.Step.RENAME_COLUMN, "phone", "tel"), "id", "tel"),
                ChangeBatch.Piece.EDIT);

        assertThatThrownBy(() -> collector("mask(id)").send(row))
                .hasMessageContaining("may give different rows the same one");
        assertThatThrownBy(() -> collector("mask(phnoe)").send(row)).hasMessageContaining("Did you mean phone?");
        assertThatThrownBy(() -> collector("mask(#2)").send(row)).hasMessageContaining("Give its name");
        assertThatThrownBy(() -> collector("mask(phone)").send(cascade))
                .hasMessageContaining("deleted with their parent");
        assertThatThrownBy(() -> collector("mask(phone)").send(renamed)).hasMessageContaining("renamed");
        assertThat(sent).isEmpty();
        assertThat(collector("hash(id)").mayStoreKeys(row.header().schema())).isFalse();
        assertThat(collector("hash(phone)").mayStoreKeys(row.header().schema())).isTrue();
    }

    /** Sends JSON messages, as the table people. */
    private static void publish(Collector collector, String... payloads) {
        Options options = Options.of(MessageRows.OPTIONS, Map.of("max-columns", List.of("3")));
        MessageRows rows = new MessageRows(
                options,
                new SourceName("hr", new TablePath("", "people")),
                "test",
                List.of(MessageRows.RECEIVED_AT),
                null);
        Stream.of(payloads).forEach(payload -> rows.add(payload.getBytes(UTF_8), List.of("2026-01-01T00:00:00Z")));
        rows.send(collector);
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
        assertThatThrownBy(() -> publish(collector(step), payload)).hasMessageContaining(why);
        assertThat(sent).isEmpty();
    }

    @Test
    void aPatternWaitsForItsFieldAndAMessageThatShowsNothingStopsNothing() {
        publish(collector("mask(phone*)", "mask(staff*.id)"), "{\"id\": 7}");
        publish(collector("mask(phone)"), "{secret");
        publish(collector("mask(phone)", "filter(id > 7)"), "{\"id\": 7}");
        publish(collector("mask(*_ssn)", "hash(_extra)"), "{\"a\": 1, \"b\": 2, \"c\": 3, \"own_ssn\": \"secret\"}");

        assertThat(sent).extracting(changeBatch -> changeBatch.rows().size()).containsExactly(1, 0, 0, 1);
        assertThat(sent)
                .noneMatch(changeBatch -> new String(ChangeBatchFormat.write(changeBatch), UTF_8).contains("secret"));
    }

    @Test
    void anExpressionThatSaysWhatStandsInForAFieldDoesNotWaitForIt() {
        publish(
                collector(
                        "filter((level ?? 'info') != 'debug')",
                        "compute(n, integer, size ?? 0)",
                        "orders: filter(total > 0)"),
                "{\"id\": 7}");

        assertThat(arrived()).singleElement().asString().startsWith("[7, 0, ");
    }

    @Test
    void aFieldThatHasOnlyBeenNullIsNoSlip() {
        String message = "{\"id\": 7, \"phone\": null}";
        publish(collector("mask(phone)", "filter(phone == null)"), message);
        publish(collector("dx_filter(phone, =, null)"), message);

        assertThat(sent).extracting(changeBatch -> changeBatch.rows().size()).containsExactly(1, 0);
    }

    @Test
    void aFieldOfSomeMessagesIsMissedOnlyByARowThatNeedsIt() {
        for (Collector collector : List.of(
                collector("filter(kind == 'sale' && amount > 0)"),
                collector("filter(kind == 'sale')", "compute(cents, integer, amount * 100)"))) {
            publish(collector, "{\"kind\": \"click\"}");
            assertThatThrownBy(() -> publish(collector, "{\"kind\": \"sale\"}"))
                    .hasMessageContaining("no column amount so far");
        }
        assertThat(sent)
                .extracting(changeBatch -> changeBatch.rows().filtered())
                .containsExactly(new Filtered(1, 0), new Filtered(1, 0));
    }

    @Test
    void aMisspeltSelectionLosesNoField() {
        Options options = Options.of(TransformOptions.ALL, Map.of("select", List.of("id", "totl", "remark")));
        Collector collector = new CollectorChain((next, listener) -> {}, options, true).before(end);

        assertThatThrownBy(() -> publish(collector, "{\"id\": 7, \"total\": 1}"))
                .hasMessageContaining("Did you mean total?");
        publish(collector, "{\"id\": 7, \"other\": 1}");
        assertThat(sent).hasSize(1);
    }

    private static final String KEY =
            "{'schema':{'type':'struct','fields':[{'field':'email','type':'string'}]},'payload':{'email':'secret'}}";

    /** A record of Debezium's for the table people; a null value deletes. */
    private static ChangeBatch debezium(String value) {
        return new ConnectRecords()
                .read(
                        "hr.people",
                        KEY.replace('\'', '"').getBytes(UTF_8),
                        value == null ? null : value.replace('\'', '"').getBytes(UTF_8),
                        false)
                .orElseThrow();
    }

    private static ChangeBatch update(String bio) {
        return debezium(
                "{'schema':{'type':'struct','fields':[{'field':'email','type':'string'},{'field':'phone','type':'string'},{'field':'bio','type':'string'}]},'payload':{'email':'secret','phone':'secret','bio':'"
                        + bio + "'}}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mask(telephone)", "mask(staff.phone)", "hash(staff.bio)", "filter(stauts != 1)"})
    void aWrongNameStopsDebeziumsRowsWhetherOrNotTheyLeaveAValueOut(String step) {
        for (String bio : List.of("long", "__debezium_unavailable_value")) {
            assertThatThrownBy(() -> collector(step).send(update(bio))).hasMessageContaining(step);
        }
        assertThat(sent).isEmpty();
    }

    @Test
    void aValueThatDebeziumLeavesOutIsNoSlipNorIsAnythingButTheKeyOfABareDelete() {
        Collector collector =
                collector("hash(email)", "mask(people.phone)", "mask(staff.phone)", "mask(bio)", "filter(bio != null)");
        collector.send(update("__debezium_unavailable_value"));
        collector.send(debezium(null));

        assertThatThrownBy(() -> collector("hash(emial)").send(debezium(null)))
                .hasMessageContaining("Did you mean email?");
        assertThat(arrived()).hasSize(2).noneMatch(row -> row.contains("secret"));
    }

    @Test
    void noKindOfRejectTakesAMaskedValueToTheBroker() {
        BatchHeader header = header(false, CaptureEvent.of(CaptureEvent.Step.CHANGES), "id", "ssn");
        RowBatchBuilder rows = new RowBatchBuilder(header.schema());
        rows.rejectRow(
                new Reject(1, "id=secret", "ssn", "secret is unreadable", "{\"id\":\"secret\",\"ssn\":\"secret\"}"));
        rows.rejectRow(new Reject(
                2, "id=secret", "id", "Unreadable: secret", "{\"id\":{\"hex\":\"secret\"},\"ssn\":\"secret\"}"));
        rows.rejectRow(Reject.ofRecord(3, "Line 3: unexpected secret", "{secret".getBytes(UTF_8), Map.of()));
        Collector collector = collector("hash(id)", "mask(ssn)");

        collector.send(new ChangeBatch(header, ChangeBatch.Piece.WHOLE, rows.build()));
        collector("cast(ssn, integer)", "mask(ssn)").send(rows(header, "4,secret"));
        collector.send(UnreadableMessage.changeBatch(
                UnreadableMessage.reject("t", 0, 9, null, "secret".getBytes(UTF_8), "secret")));

        assertThat(sent.stream().map(changeBatch -> changeBatch.rows().rejects().size()))
                .containsExactly(3, 1, 1);
        assertThat(sent)
                .noneMatch(changeBatch -> new String(ChangeBatchFormat.write(changeBatch), UTF_8).contains("secret"));
    }
}

package dev.landfall.formats.connect;

import static dev.landfall.formats.connect.Messages.ID;
import static dev.landfall.formats.connect.Messages.change;
import static dev.landfall.formats.connect.Messages.json;
import static dev.landfall.formats.connect.Messages.key;
import static dev.landfall.formats.connect.Messages.reason;
import static dev.landfall.formats.connect.Messages.row;
import static dev.landfall.formats.connect.Messages.rows;
import static dev.landfall.formats.connect.Messages.struct;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectDecoderTest {
    private static final String TOPIC = "shop.public.orders";
    private static final String BODY = "{'field':'body','type':'string','optional':true}";
    private static final String ORDERS =
            "{'connector':'postgresql','name':'shop','db':'d','schema':'public','table':'orders'}";
    private static final SourceName NAME = new SourceName("shop", new TablePath("public", "orders"));
    private static final String UNAVAILABLE = "{'id':1,'body':'__debezium_unavailable_value'}";

    private final ConnectDecoder decoder = new ConnectDecoder();

    private static byte[] envelope(String source, String field, String op, String after) {
        String row = "'type':'struct','optional':true,'fields':[" + ID + "," + field + "]";
        return struct(
                "{'field':'before'," + row + "},{'field':'after'," + row
                        + "},{'field':'source','type':'struct'},{'field':'op','type':'string'}",
                "{'before':null,'after':" + after + ",'source':" + source + ",'op':'" + op + "'}");
    }

    private Message event(byte[] key, String op, String after) {
        return decoder.decode("routed", key, envelope(ORDERS, BODY, op, after));
    }

    @ParameterizedTest
    @ValueSource(strings = {"c", "r", "u"})
    void anEnvelopeIsARowOfTheTableInItsSource(String op) {
        Message message = event(key(1), op, "{'id':1,'body':'a'}");

        assertThat(row(message).name()).isEqualTo(NAME);
        assertThat(row(message).schema().key()).containsExactly("id");
        assertThat(change(message)).containsExactly("1", "a", "false");
    }

    @Test
    void aChangedKeyIsADeleteAndACreateOfOneSchema() {
        Message delete = event(key(1), "d", "null");
        Message tombstone = decoder.decode("routed", key(1), null);
        Message create = event(key(2), "c", "{'id':2,'body':'a'}");

        assertThat(change(delete)).containsExactly("1", null, "true");
        assertThat(tombstone).isEqualTo(new Message.Ignored("tombstone"));
        assertThat(row(create).schema()).isSameAs(row(delete).schema());
    }

    @Test
    void aTombstoneWhoseDeleteWasCompactedAwayStillDeletes() {
        event(key(1), "d", "null");
        Message tombstone = decoder.decode("routed", key(2), null);

        assertThat(row(tombstone).name()).isEqualTo(NAME);
        assertThat(change(tombstone)).containsExactly("2", null, "true");
    }

    @Test
    void aTombstoneThatFitsTwoTablesDeletesFromNeither() {
        event(key(1), "c", "{'id':1}");
        decoder.decode("routed", key(1), envelope(ORDERS.replace("orders", "items"), BODY, "c", "{'id':1}"));

        assertThat(reason(decoder.decode("routed", key(1), null))).contains("several");
    }

    @Test
    void aFirstNullValueDeletesByItsKeyAlone() {
        Message delete = decoder.decode(TOPIC, key(1), null);

        assertThat(row(delete).name()).isEqualTo(NAME);
        assertThat(row(delete).isPartial()).isTrue();
        assertThat(change(delete)).containsExactly("1", "true");
        assertThatThrownBy(() -> rows(delete)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aTruncateNamesItsTable() {
        assertThat(event(null, "t", "null")).isEqualTo(new Message.Truncate(NAME));
    }

    @ParameterizedTest
    @ValueSource(strings = {"u", "d"})
    void aChangeWithNoKeyIsUnreadable(String op) {
        assertThat(reason(event(null, op, "{'id':1}"))).contains("shop.orders", "primary key");
    }

    @Test
    void aBareKeyNamesColumnsAndAStringKeyDoesNot() {
        byte[] value = struct(ID, "{'id':1}");

        assertThat(row(decoder.decode("t", json("{'id':1}"), value)).schema().key())
                .containsExactly("id");
        assertThat(change(decoder.decode("t", json("{'id':1}"), null))).containsExactly("1", "true");
        assertThat(row(decoder.decode("t", json("one"), value)).schema().key()).isEmpty();
        assertThat(reason(decoder.decode("t", json("one"), null))).contains("delete");
    }

    @Test
    void aFieldThatOnlyTheKeyHasBecomesAColumn() {
        assertThat(change(decoder.decode("t", key(4), struct(BODY, "{'body':'a'}"))))
                .containsExactly("a", "4", "false");
    }

    @ParameterizedTest
    @CsvSource({"false,a", "true,"})
    void anUnwrappedRecordSaysWhetherItIsADelete(String deleted, String body) {
        byte[] value = struct(
                ID + "," + BODY + ",{'field':'__deleted','type':'string'}",
                "{'id':1,'body':'a','__deleted':'" + deleted + "'}");

        assertThat(change(decoder.decode(TOPIC, key(1), value))).containsExactly("1", body, deleted);
    }

    @Test
    void aMySqlTableIsInItsDatabaseAndItsTimesAreSpans() {
        Message message = decoder.decode(
                "t",
                key(1),
                envelope(
                        "{'connector':'mysql','name':'shop','db':'eu','table':'shifts'}",
                        "{'field':'length','type':'int64','name':'io.debezium.time.MicroTime'}",
                        "c",
                        "{'id':1,'length':-90000000000}"));

        assertThat(row(message).name()).hasToString("shop.eu.shifts");
        assertThat(change(message)).containsExactly("1", "-25:00:00", "false");
    }

    private static String eachByte(IntFunction<String> item) {
        return ConnectDecoder.DEFAULT_PLACEHOLDER
                .chars()
                .mapToObj(item)
                .toList()
                .toString();
    }

    private static String unscaled(int number) {
        return "'"
                + Base64.getEncoder().encodeToString(BigInteger.valueOf(number).toByteArray()) + "'";
    }

    @Test
    void anArrayAsLongAsThePlaceholderIsData() {
        String after = "{'id':1,'body':" + eachByte(b -> Integer.toString(b + 1)) + "}";
        byte[] value = envelope(ORDERS, "{'field':'body','type':'array','items':{'type':'int32'}}", "u", after);

        assertThat(row(decoder.decode(TOPIC, key(1), value)).isPartial()).isFalse();
    }

    @Test
    void anUnwrappedCreateWithAPlaceholderIsUnreadable() {
        byte[] value =
                struct(ID + "," + BODY + ",{'field':'__op','type':'string'}", UNAVAILABLE.replace("}", ",'__op':'c'}"));

        assertThat(reason(decoder.decode(TOPIC, key(1), value))).contains("REPLICA IDENTITY");
    }

    static Stream<Arguments> placeholders() {
        String text = ConnectDecoder.DEFAULT_PLACEHOLDER;
        String quoted = "'" + text + "'";
        return Stream.of(
                Arguments.of("'type':'string'", quoted),
                Arguments.of("'type':'string','name':'io.debezium.data.Json'", quoted),
                Arguments.of("'type':'bytes'", "'X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=='"),
                Arguments.of("'type':'array','items':{'type':'string'}", "[" + quoted + "]"),
                Arguments.of(
                        "'type':'array','items':{'type':'string'}", "['" + UUID.nameUUIDFromBytes(json(text)) + "']"),
                Arguments.of("'type':'array','items':{'type':'int32'}", Arrays.toString(json(text))),
                Arguments.of("'type':'array','items':{'type':'double'}", eachByte(b -> b + ".0")),
                Arguments.of(
                        "'type':'array','items':{'type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'}}",
                        eachByte(b -> unscaled(b * 100))),
                Arguments.of(
                        "'type':'array','items':{'type':'struct','name':'io.debezium.data.VariableScaleDecimal'}",
                        eachByte(b -> "{'scale':0,'value':" + unscaled(b) + "}")),
                Arguments.of(
                        "'type':'map','keys':{'type':'string'},'values':{'type':'string'}",
                        "{" + quoted + ":" + quoted + "}"));
    }

    @ParameterizedTest
    @MethodSource("placeholders")
    void anUnchangedLargeValueLeavesItsColumnOut(String type, String value) {
        Message message = decoder.decode(
                TOPIC, key(1), envelope(ORDERS, "{'field':'body'," + type + "}", "u", "{'id':1,'body':" + value + "}"));

        assertThat(row(message).isPartial()).isTrue();
        assertThat(row(message).schema().columnNames()).containsExactly("id");
        assertThat(change(message)).containsExactly("1", "false");
    }

    @Test
    void aNewRowWithAPlaceholderIsUnreadableSinceNoRowHoldsItsValue() {
        assertThat(reason(event(key(1), "c", UNAVAILABLE))).contains("body", "REPLICA IDENTITY");
    }

    @Test
    void aTopicThatStartsWithKafkaHasAnotherTableThanTheRestOfItsName() {
        assertThat(Stream.of("x", "kafka.x", "kafka.kafka.x", "kafka_x").map(Origins::ofTopic))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({
        "common.Heartbeat,heartbeat",
        "common.TransactionMetadataValue,transaction marker",
        "mysql.SchemaChangeValue,schema change",
        "postgresql.MessageValue,logical message"
    })
    void debeziumsNoticesAreIgnored(String name, String what) {
        byte[] value = json("{'schema':{'type':'struct','name':'io.debezium.connector." + name + "'},'payload':{}}");

        assertThat(decoder.decode("t", null, value)).isEqualTo(new Message.Ignored(what));
    }

    static Stream<Arguments> unreadable() {
        return Stream.of(
                Arguments.of(json("{'schema':"), "not valid JSON"),
                Arguments.of(new byte[0], "not a JSON object"),
                Arguments.of(json("{'id':1}"), "schemas.enable"),
                Arguments.of(json("{'schema':{'type':'string'},'payload':'a'}"), "not a struct"),
                Arguments.of(struct(ID, "{'id':1,'id':2}"), "twice"),
                Arguments.of(struct(ID, "{'id':1}}{"), "JSON"),
                Arguments.of(struct(ID + "," + ID, "{}"), "two with one name"),
                Arguments.of(struct("{'field':'a','type':'int128'}", "{}"), "int128"),
                Arguments.of(struct(ID, "{'id':" + "[".repeat(5000) + "]".repeat(5000) + "}"), "nested"),
                Arguments.of(new byte[] {0, 0, 0, 0, 7, 2}, "Avro, Protobuf"),
                Arguments.of(new byte[] {'O', 'b', 'j', 1, 0}, "Avro"));
    }

    @ParameterizedTest
    @MethodSource("unreadable")
    void anUnreadableMessageSaysWhy(byte[] value, String reason) {
        decoder.decode(TOPIC, null, struct(ID, "{'id':1}"));

        assertThat(reason(decoder.decode(TOPIC, null, value))).contains(TOPIC, reason);
    }

    @Test
    void spacingAndTheOrderOfSchemaAndPayloadDoNotCount() {
        byte[] value = json(" { 'payload' : {'id':1},\n'schema' : {'type':'struct','fields':[" + ID + "]} }\n");

        assertThat(row(decoder.decode("t", null, value)).schema())
                .isSameAs(row(decoder.decode("t", null, struct(ID, "{'id':2}"))).schema());
    }

    @Test
    void aDamagedMessageNeverThrowsAndReadsAlikeWhetherOrNotItsSchemaIsCached() {
        Random random = new Random(4);
        byte[] whole = envelope(ORDERS, BODY, "u", "{'id':1,'body':'a'}");
        byte[] syntax = json("{}[]',:0-en \\");
        for (int i = 0; i < 5000; i++) {
            byte[] damaged = Arrays.copyOf(whole, i % 10 == 0 ? 1 + random.nextInt(whole.length) : whole.length);
            damaged[random.nextInt(damaged.length)] =
                    i % 2 == 0 ? syntax[random.nextInt(syntax.length)] : (byte) random.nextInt();
            decoder.decode(TOPIC, key(1), whole);

            assertThat(outcome(decoder.decode(TOPIC, key(1), damaged)))
                    .as(new String(damaged, UTF_8))
                    .isEqualTo(outcome(new ConnectDecoder().decode(TOPIC, key(1), damaged)));
        }
    }

    private static Object outcome(Message message) {
        if (!(message instanceof RowMessage row)) {
            return message.getClass();
        }
        RowBatchBuilder out = new RowBatchBuilder(row.changeSchema());
        row.appendChangeTo(out, 1);
        RowBatch batch = out.build();
        return List.of(row.schema(), batch.size() == 1 ? batch.texts(0) : batch.rejects());
    }
}

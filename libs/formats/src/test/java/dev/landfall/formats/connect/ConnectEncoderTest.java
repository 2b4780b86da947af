package dev.landfall.formats.connect;

import static dev.landfall.formats.connect.Messages.change;
import static dev.landfall.formats.connect.Messages.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.formats.connect.ConnectEncoder.Encoded;
import dev.landfall.formats.connect.ConnectEncoder.Refused;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectEncoderTest {
    private static final Column KEY = Column.of("id", DataType.of(TypeKind.INT32));

    private static ConnectEncoder.Result encode(Column column, String text) {
        TableSchema table = new TableSchema(new TablePath("", "t"), List.of(KEY, column), List.of("id"), null);
        RowBatchBuilder out = new RowBatchBuilder(table);
        out.beginRow();
        out.putInt(1);
        ValueParser.put(out, column.type(), text);
        out.endRow();
        return new ConnectEncoder("shop", table).encode(out.build(), 0);
    }

    @Test
    void everyKindComesBackWithItsNameModelAndBytes() {
        RowBatch sent = RandomRows.batch(1, 1000);
        ConnectEncoder encoder = new ConnectEncoder("shop", sent.schema());
        ConnectDecoder decoder = new ConnectDecoder();
        RowBatchBuilder out = new RowBatchBuilder(sent.schema());
        for (int i = 0; i < sent.size(); i++) {
            Encoded encoded = (Encoded) encoder.encode(sent, i);
            RowMessage row = row(decoder.decode("any", encoded.key(), encoded.value()));
            assertThat(row.name())
                    .isEqualTo(new SourceName("shop", sent.schema().path()));
            assertThat(row.schema()).isEqualTo(sent.schema());
            assertThat(change(row).subList(0, sent.schema().columns().size())).isEqualTo(sent.texts(i));
            row.appendTo(out, i + 1);
        }
        RowBatch received = out.build();

        assertThat(Arrays.copyOf(received.data(), received.offset(received.size())))
                .isEqualTo(Arrays.copyOf(sent.data(), sent.offset(sent.size())));
    }

    @ParameterizedTest
    @CsvSource({
        "FLOAT32,NaN",
        "FLOAT64,Infinity",
        "FLOAT64,-0.0",
        "INSTANT,294276-12-31 23:59:59.999999+00",
        "LOCAL_DATETIME,294246-12-31 23:59:59.999999",
        "DATE,4714-11-24 BC"
    })
    void anExtremeValueComesBack(TypeKind kind, String text) {
        Encoded encoded = (Encoded) encode(Column.of("v", DataType.of(kind)), text);

        assertThat(change(new ConnectDecoder().decode("t", encoded.key(), encoded.value())))
                .containsExactly("1", text, "false");
    }

    @ParameterizedTest
    @CsvSource({"DECIMAL,NaN", "DECIMAL,-Infinity", "LOCAL_DATETIME,294276-01-01 00:00:00"})
    void aValueThatTheFormatCannotHoldRefusesItsRowWhole(TypeKind kind, String text) {
        Reject reject = ((Refused) encode(Column.of("v", DataType.of(kind)), text)).reject();

        assertThat(reject.column()).isEqualTo("v");
        assertThat(reject.row()).contains(text);
    }

    @Test
    void aDeleteIsTheSameKeyWithANullValue() {
        Encoded upsert = (Encoded) encode(ControlColumns.DELETE, "false");
        Encoded delete = (Encoded) encode(ControlColumns.DELETE, "true");
        Message message = new ConnectDecoder().decode("any", delete.key(), delete.value());

        assertThat(delete.key()).isEqualTo(upsert.key());
        assertThat(new String(upsert.value(), UTF_8)).endsWith("\"payload\":{\"id\":1}}");
        assertThat(row(message).name()).hasToString("shop.t");
        assertThat(change(message)).containsExactly("1", "true");
    }
}

package dev.landfall.connector.convert;

import static dev.landfall.connector.convert.Samples.type;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.packed.Fields;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.packed.Strings;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.Widening;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowConverterTest {
    private static final TableSchema ORDERS = new TableSchema(
            Samples.TABLE,
            List.of(Column.of("id", type("int32")), Column.of("note", type("varchar(50)"))),
            List.of("id"),
            null);

    @Test
    void aTargetThatHoldsTheSameBytesGetsTheSameBatch() {
        RowConverter converter = converter("int32", "text");
        RowBatch batch = orders(1, "a");

        assertThat(converter.isIdentity()).isTrue();
        assertThat(converter.convert(batch)).isSameAs(batch);
    }

    @ParameterizedTest
    @ValueSource(strings = {"int32", "int64"})
    void rowsKeepTheirPositionsAndRejectsTheirValuesAsRead(String idType) {
        RowConverter converter = converter(idType, "varchar(2)");

        RowBatch first = converter.convert(orders(1, "a", "long", "b", "unread", "c", null));
        RowBatch second = converter.convert(orders(9, "d", "e"));

        assertThat(converter.isIdentity()).isFalse();
        assertThat(first.schema().key()).containsExactly("id");
        assertThat(first.schema().columns()).extracting(Column::type).containsExactly(type(idType), type("varchar(2)"));
        assertThat(rows(first)).containsExactly("1 [1, a]", "3 [3, b]", "5 [5, c]", "6 [6, null]");
        assertThat(first.rejects())
                .containsExactly(new Reject(
                        2,
                        "id=2",
                        "note",
                        "Not a valid varchar(2): the value has 4 characters.",
                        "{\"id\":\"2\",\"note\":\"long\"}"));
        assertThat(rows(second)).containsExactly("9 [9, d]", "10 [10, e]");
        assertThat(second.rejects()).isEmpty();
    }

    @Test
    void aTypeThatHoldsAnotherRejectsNoneOfItsValues() {
        Random random = new Random(2);
        for (DataType from : Samples.TYPES) {
            RowBatch batch = Samples.random(from, random, 300);
            for (DataType to : Samples.TYPES) {
                if (Widening.holds(to, from)) {
                    RowBatch converted = RowConverter.between(batch.schema(), List.of(to), ColumnFormats.NONE)
                            .convert(batch);
                    assertThat(converted.rejects())
                            .as("%s to %s", from, to)
                            .allMatch(reject -> isBeyondTimestamps(batch, reject));
                }
            }
        }
    }

    @Test
    void whateverIsAcceptedConvertsBackToAnEqualValue() {
        Random random = new Random(3);
        int compared = 0;
        for (DataType from : Samples.TYPES) {
            RowBatch batch = Samples.random(from, random, 100);
            for (DataType to : Samples.TYPES) {
                boolean nonZero = from.kind().family() == TypeKind.Family.LONG && to.kind() == TypeKind.BOOLEAN;
                // JSON comes back with its numbers in the spelling of the members' types.
                boolean json = !from.kind().isNested() && to.kind().isNested();
                if (!nonZero && !json && sensible(from, to) && sensible(to, from)) {
                    compared += convertThereAndBack(batch, from, to);
                }
            }
        }
        assertThat(compared).isGreaterThan(30_000);
    }

    private static int convertThereAndBack(RowBatch batch, DataType from, DataType to) {
        RowBatch there = RowConverter.between(batch.schema(), List.of(to), ColumnFormats.NONE)
                .convert(batch);
        RowBatch back = RowConverter.between(Samples.table(to), List.of(from), ColumnFormats.NONE)
                .convert(there);
        // Text comes back in its type's own spelling, such as 1.00 for 1, which may be too long for where it came from.
        boolean respelt = Strings.isPlain(from.kind()) && to.kind().family() == TypeKind.Family.DOUBLE;
        assertThat(back.equals(there) ? List.<Reject>of() : back.rejects())
                .as("%s to %s", from, to)
                .allMatch(reject -> respelt && reject.reason().contains("characters"));
        for (int row = 0; row < back.size(); row++) {
            String before =
                    String.valueOf(batch.texts((int) back.position(row) - 1).get(0));
            String after = String.valueOf(back.texts(row).get(0));
            if (respelt || from.kind() == TypeKind.DECIMAL) {
                assertThat(new BigDecimal(after.strip()))
                        .as("%s to %s", from, to)
                        .isEqualByComparingTo(before.strip());
            } else {
                assertThat(after).as("%s to %s", from, to).isEqualTo(before);
            }
        }
        return back.size();
    }

    private static boolean isBeyondTimestamps(RowBatch batch, Reject reject) {
        Fields fields = new Fields(batch.data(), batch.offset((int) reject.position() - 1));
        return batch.schema().columns().get(0).type().kind() == TypeKind.DATE
                && reject.reason().contains("local_datetime")
                && fields.next()
                && Packed.getInt(fields.data(), fields.offset()) > Samples.LAST_TIMESTAMP_DAY;
    }

    private static boolean sensible(DataType from, DataType to) {
        try {
            RowConverter.between(Samples.table(from), List.of(to), ColumnFormats.NONE);
            return true;
        } catch (LandfallException refused) {
            return false;
        }
    }

    private static RowConverter converter(String idType, String noteType) {
        return RowConverter.between(ORDERS, List.of(type(idType), type(noteType)), ColumnFormats.NONE);
    }

    /** Orders numbered by their position. The note "unread" makes a row that its reader rejected. */
    private static RowBatch orders(int firstPosition, @Nullable String... notes) {
        RowBatchBuilder rows = new RowBatchBuilder(ORDERS);
        for (int i = 0; i < notes.length; i++) {
            rows.beginRow(firstPosition + (long) i);
            rows.putInt(firstPosition + i);
            ValueParser.put(rows, type("unread".equals(notes[i]) ? "int32" : "text"), notes[i]);
            rows.endRow();
        }
        return rows.build();
    }

    private static List<String> rows(RowBatch batch) {
        return IntStream.range(0, batch.size())
                .mapToObj(row -> batch.position(row) + " " + batch.texts(row))
                .toList();
    }
}

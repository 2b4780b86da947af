package dev.landfall.cdc.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.landfall.cdc.flow.CapturedTable;
import dev.landfall.cdc.flow.History;
import dev.landfall.cdc.flow.RowImage;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table as the log announces it ahead of its rows. It decodes those rows, and passes them to the captured table and
 * to the tables that they cascade into.
 */
final class TableMap {
    enum Kind {
        INSERT,
        UPDATE,
        DELETE
    }

    /** @param places of the parent's columns; null if its rows cannot be read */
    @SuppressWarnings("ArrayRecordComponent")
    private record Child(
            CapturedTable<MySqlLogSchema> table,
            MySqlLogSchema.Cascade cascade,
            int @Nullable [] places,
            boolean direct) {}

    private final Name name;
    private final CapturedTables capturedTables;
    private final Cascades cascades;
    private final History history;
    private final List<Cell> cells = new ArrayList<>();
    private final int width;
    private final List<Child> children = new ArrayList<>();
    private @Nullable CapturedTable<MySqlLogSchema> table;
    private RowImage.Decoder[] decoders = {};

    /** Reads the event from its table's number on. */
    TableMap(ByteBuffer event, Server server, CapturedTables capturedTables, Cascades cascades, History history) {
        this.cascades = cascades;
        this.capturedTables = capturedTables;
        this.history = history;
        event.position(event.position() + 8);
        this.name = server.name(text(event), text(event));
        byte[] types = new byte[Numbers.count(event)];
        this.width = types.length;
        event.get(types);
        Numbers.count(event);
        for (int i = 0; i < width && cells.size() == i; i++) {
            Optional.ofNullable(Cell.read(Byte.toUnsignedInt(types[i]), event)).ifPresent(cells::add);
        }
        CapturedTable<MySqlLogSchema> found = capturedTables.find(name).orElse(null);
        MySqlLogSchema logSchema = found == null
                ? null
                : found.logSchema().filter(known -> known.trust().readsRows()).orElse(null);
        if (found != null && logSchema != null && fits(logSchema)) {
            table = found;
            Values values = new Values(server.database(), found);
            decoders = IntStream.range(0, logSchema.charsets().size())
                    .mapToObj(i -> values.decoder(
                            cells.get(i),
                            logSchema.schema().columns().get(i),
                            logSchema.charsets().get(i)))
                    .toArray(RowImage.Decoder[]::new);
        }
        for (CapturedTable<MySqlLogSchema> child : capturedTables.childrenOf(name)) {
            child.logSchema().orElseThrow().cascades().stream()
                    .filter(cascade -> cascade.parent().equals(name))
                    .forEach(cascade -> children.add(
                            child(child, cascade, table == null || logSchema == null ? null : logSchema.schema())));
        }
    }

    private static String text(ByteBuffer event) {
        byte[] text = new byte[Byte.toUnsignedInt(event.get())];
        event.get(text).get();
        return new String(text, UTF_8);
    }

    private boolean fits(MySqlLogSchema logSchema) {
        List<Column> columns = logSchema.schema().columns();
        return (logSchema.hiddenColumns() || width == columns.size()) && holds(columns);
    }

    /** Whether its rows begin with values of these columns' types. */
    boolean holds(List<Column> columns) {
        return cells.size() == width
                && width >= columns.size()
                && IntStream.range(0, columns.size()).allMatch(i -> cells.get(i).holds(columns.get(i)));
    }

    private static Child child(
            CapturedTable<MySqlLogSchema> child, MySqlLogSchema.Cascade cascade, @Nullable TableSchema parent) {
        if (parent == null || !parent.columnNames().containsAll(cascade.parentColumns())) {
            return new Child(child, cascade, null, false);
        }
        int[] places = cascade.parentColumns().stream()
                .mapToInt(parent.columnNames()::indexOf)
                .toArray();
        TableSchema own = child.logSchema().orElseThrow().schema();
        boolean direct = deletesInTarget(cascade, own)
                && IntStream.range(0, places.length)
                        .allMatch(i -> own.column(cascade.columns().get(i))
                                .map(Column::type)
                                .equals(Optional.of(
                                        parent.columns().get(places[i]).type())));
        return new Child(child, cascade, places, direct);
    }

    /** The server matches text by its collation, which the target would not. */
    static boolean deletesInTarget(MySqlLogSchema.Cascade cascade, TableSchema child) {
        return cascade.deletes()
                && cascade.columns().stream()
                        .allMatch(name -> child.column(name)
                                .filter(column -> !column.type().kind().isPackedAsText())
                                .isPresent());
    }

    Name name() {
        return name;
    }

    /**
     * Reads a row event from its count of columns on.
     *
     * @param checksKeys whether its session had foreign keys on
     */
    void rows(RowsType type, ByteBuffer event, boolean checksKeys, Instant at) {
        Kind kind = type.kind();
        List<Child> reached = !checksKeys || kind == Kind.INSERT
                ? List.of()
                : children.stream()
                        .filter(child -> child.table().acceptsChanges()
                                && (kind == Kind.DELETE
                                        ? child.cascade().onDelete()
                                        : child.cascade().onUpdate()))
                        .toList();
        boolean whole =
                Numbers.count(event) == width && allColumns(event) && (kind != Kind.UPDATE || allColumns(event));
        if (table == null || !whole) {
            capturedTables
                    .find(name)
                    .filter(CapturedTable::acceptsChanges)
                    .ifPresent(found -> found.copyAgain(
                            whole
                                    ? "its rows in the log do not fit its columns"
                                    : "the log has only parts of its rows; see that no session sets binlog_row_image"));
            reached.forEach(child -> Cascades.giveUp(child.table(), name));
            return;
        }
        TableSchema schema = table.logSchema().orElseThrow().schema();
        boolean isChild = !table.logSchema().orElseThrow().cascades().isEmpty();
        String operation = kind.name().toLowerCase(Locale.ROOT);
        while (event.hasRemaining()) {
            RowImage before = kind == Kind.INSERT ? null : image(event);
            BitSet diffs = type.partialJson() ? columnsWithDiffs(event) : null;
            RowImage after = kind == Kind.DELETE ? null : image(event);
            if (diffs != null && !diffs.isEmpty()) {
                after = patched(requireNonNull(before), requireNonNull(after), diffs);
                if (after == null) {
                    table.copyAgain("the log has a change to a JSON value that does not fit that value");
                    reached.forEach(child -> Cascades.giveUp(child.table(), name));
                    continue;
                }
            }
            history.change(schema, at, operation, before, after);
            if (table.acceptsChanges()) {
                table.changes().add(before, after, false);
            }
            if (isChild && after != null) {
                cascades.written(name, after);
            }
            for (Child child : reached) {
                cascade(child, requireNonNull(before), after);
            }
        }
    }

    private void cascade(Child child, RowImage before, @Nullable RowImage after) {
        int[] places = child.places();
        if (places != null
                && (Arrays.stream(places).anyMatch(before::isNull)
                        || (after != null && after.sameIn(places, before)))) {
            return;
        }
        if (places != null && after == null && child.direct()) {
            child.table().changes().cascade(child.cascade().columns(), before, places);
        } else if (places != null) {
            cascades.reach(child.table(), child.cascade(), before, after);
        } else {
            Cascades.giveUp(child.table(), name);
        }
    }

    /** Reads the row's options and, if it has any, one bit for each JSON column. */
    private BitSet columnsWithDiffs(ByteBuffer event) {
        BitSet columns = new BitSet();
        if (Numbers.count(event) != 0) {
            int[] json = IntStream.range(0, width)
                    .filter(i -> cells.get(i).type() == Cell.JSON)
                    .toArray();
            byte[] bits = new byte[(json.length + 7) / 8];
            event.get(bits);
            BitSet.valueOf(bits).stream().filter(bit -> bit < json.length).forEach(bit -> columns.set(json[bit]));
        }
        return columns;
    }

    /** The row after an update, with whole values in the columns that have diffs. Null if those do not fit the row before. */
    private @Nullable RowImage patched(RowImage before, RowImage after, BitSet diffs) {
        ByteBuffer[] values = new ByteBuffer[decoders.length];
        try {
            Arrays.setAll(
                    values,
                    i -> diffs.get(i)
                            ? ByteBuffer.wrap(JsonDiffs.apply(before.value(i), after.value(i)))
                            : after.value(i));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            return null;
        }
        byte[] data =
                new byte[Arrays.stream(values).mapToInt(ByteBuffer::remaining).sum()];
        RowImage image = new RowImage(decoders, data);
        for (int i = 0, at = 0; i < values.length; i++) {
            int length = values[i].remaining();
            values[i].get(data, at, length);
            image.set(i, at, after.isNull(i) ? RowImage.NULL : length);
            at += length;
        }
        return image;
    }

    private boolean allColumns(ByteBuffer event) {
        byte[] present = new byte[(width + 7) / 8];
        event.get(present);
        return BitSet.valueOf(present).nextClearBit(0) >= width;
    }

    @SuppressWarnings("ByteBufferBackingArray") // It wraps a whole array.
    private RowImage image(ByteBuffer event) {
        byte[] data = event.array();
        RowImage image = new RowImage(decoders, data);
        int nulls = event.position();
        int at = nulls + (width + 7) / 8;
        for (int i = 0; i < width; i++) {
            int length = RowImage.NULL;
            if ((data[nulls + i / 8] >> (i % 8) & 1) == 0) {
                Cell cell = cells.get(i);
                length = cell.fixed() + (int) Numbers.littleEndian(data, at, cell.prefix());
                at += cell.prefix();
            }
            if (i < decoders.length) {
                image.set(i, at, length);
            }
            at += Math.max(0, length);
        }
        event.position(at);
        return image;
    }
}

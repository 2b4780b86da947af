package dev.landfall.formats.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.Write;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One row to upsert or delete; or to append, if its table has no key. Messages of one table and schema share their
 * {@link #schema()} object, so comparing it with the previous message's is cheap.
 *
 * <p>Append consecutive messages to one {@link RowBatchBuilder} for as long as {@link #name()} and {@link #schema()}
 * stay equal. When either changes, write what was gathered for that table first, or its changes lose their order.
 */
public final class RowMessage implements Message {
    private final Layout layout;
    private final Map<String, Json> row;
    private final Map<String, Json> key;
    private final boolean delete;
    private final boolean partial;

    RowMessage(Layout layout, Map<String, Json> row, Map<String, Json> key, boolean delete, boolean partial) {
        this.layout = layout;
        this.row = row;
        this.key = key;
        this.delete = delete;
        this.partial = partial;
    }

    /** The source and table, as {@link ConnectDecoder} describes. */
    public SourceName name() {
        return layout.shape().name();
    }

    /** The columns that this message fills, and the table's key. */
    public TableSchema schema() {
        return layout.schema();
    }

    /** {@link #schema()} with {@link ControlColumns#DELETE} last, as {@link Write.Changes} takes it. */
    public TableSchema changeSchema() {
        return layout.changeSchema();
    }

    /** Whether the key's row is to be deleted. Then the table has a key, and every other column is NULL. */
    public boolean isDelete() {
        return delete;
    }

    /**
     * Whether {@link #schema()} lacks columns that the table still has: large values that an update did not change, or
     * all but the key of a delete. They must keep their values, and are not dropped columns.
     */
    public boolean isPartial() {
        return partial;
    }

    /** The names of the large values that an update left out. A delete that has only its key cannot tell the others. */
    public Set<String> leftOut() {
        return layout.shape().omitted();
    }

    /**
     * Adds the row to a builder of {@link #schema()}, or a reject if it cannot be read without loss.
     *
     * @param position what the row or its reject is to be known by
     * @throws IllegalStateException for a delete, which only {@link #appendChangeTo} can express
     */
    public void appendTo(RowBatchBuilder out, long position) {
        if (delete) {
            throw new IllegalStateException("A delete from " + name() + " can be appended only as a change");
        }
        append(out, position, false);
    }

    /** Like {@link #appendTo}, for upserts and deletes alike, and a builder of {@link #changeSchema()}. */
    public void appendChangeTo(RowBatchBuilder out, long position) {
        append(out, position, true);
    }

    private void append(RowBatchBuilder out, long position, boolean change) {
        out.beginRow(position);
        for (String name : row.keySet()) {
            if (!delete && !layout.shape().row().fields().containsKey(name)) {
                out.rejectRow(stray(name, position, change));
                return;
            }
        }
        for (Field field : layout.fields()) {
            Json given = given(field);
            try {
                Json value = given == null ? field.schema().whenAbsent() : given;
                if (value.isNull()) {
                    out.putNull();
                } else {
                    field.reader().put(value, out);
                }
            } catch (Malformed e) {
                out.putUnreadable(
                        given == null ? new byte[0] : given.unquoted().getBytes(UTF_8),
                        "Not a valid " + field.column().type() + ": " + e.reason() + ".");
            }
        }
        if (change) {
            out.putBoolean(delete);
        }
        out.endRow();
    }

    private @Nullable Json given(Field field) {
        if (delete) {
            return schema().key().contains(field.name()) ? key.get(field.name()) : Json.Literal.NULL;
        }
        Json value = row.get(field.name());
        return value != null ? value : key.get(field.name());
    }

    /** The builder's own rejects have only the schema's columns, and would lose the field that is at fault here. */
    private Reject stray(String name, long position, boolean change) {
        Map<String, Json> texts = new LinkedHashMap<>();
        for (Field field : layout.fields()) {
            texts.put(field.name(), text(field));
        }
        if (change) {
            texts.put(ControlColumns.DELETE.name(), new Json.Text("false"));
        }
        row.forEach((other, value) -> {
            if (!layout.shape().row().fields().containsKey(other)) {
                texts.putIfAbsent(other, value.isNull() ? value : new Json.Text(value.unquoted()));
            }
        });
        Json whole = new Json.Members(texts);
        String keyText = schema().key().stream()
                .map(column -> column + "=" + whole.get(column).unquoted())
                .collect(joining(", "));
        return new Reject(position, keyText, name, "The payload has a field that its schema lacks.", whole.spelt());
    }

    private Json text(Field field) {
        Json value = requireNonNullElse(given(field), Json.Literal.NULL);
        try {
            return value.isNull() ? value : new Json.Text(field.reader().text(value));
        } catch (Malformed e) {
            return new Json.Text(value.unquoted());
        }
    }
}

package dev.landfall.engine.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.Widening;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.plan.RowMapping;
import dev.landfall.engine.plan.RowProcessor;
import dev.landfall.engine.write.BatchWriter;
import dev.landfall.formats.table.InferredColumns;
import dev.landfall.ledger.RowOrigin;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Packs corrected rows as their source would have given them, and sends them through the same mapping as a sync. */
final class ReplayBatches {
    private final RowMapping mapping;
    private final RowProcessor processor;
    private final RowBatchBuilder batch;
    private final List<Consumer<@Nullable String>> parsers;

    /**
     * @param converted whether the rows' values are in the target's types already
     * @param nullTexts what stands for NULL in the columns that are not stored as text
     */
    ReplayBatches(
            RowOrigin origin, TableSchema current, TableSchema staged, boolean converted, List<String> nullTexts) {
        Options settings = Jobs.settings(origin.job());
        TableSchema source = origin.source();
        TableSchema given = source.withColumns(source.columns().stream()
                .map(column -> staged.column(origin.model().columnNames().getOrDefault(column.name(), ""))
                        .map(stored -> converted ? column.withType(stored.type()) : widened(column, stored.type()))
                        // A value that is not loaded need not be valid.
                        .orElseGet(() -> column.withType(DataType.of(TypeKind.TEXT))))
                .toList());
        this.mapping = RowMapping.of(settings, given, origin.model(), current, staged);
        this.processor = mapping.processor();
        this.batch = new RowBatchBuilder(given);
        this.parsers = IntStream.range(0, given.columns().size())
                .mapToObj(column -> parser(column, nullTexts))
                .toList();
    }

    /** An inferred column may have become text since its load, or have widened, and then takes more. */
    private static Column widened(Column column, DataType stored) {
        return InferredColumns.isInferred(column)
                        && InferredColumns.isKept(column.type().kind())
                        && Set.of(TypeKind.TEXT, TypeKind.VARCHAR, TypeKind.DECIMAL, TypeKind.LOCAL_DATETIME)
                                .contains(stored.kind())
                        && Widening.holds(DataType.of(stored.kind()), column.type())
                ? InferredColumns.as(column, stored.kind())
                : column;
    }

    private Consumer<@Nullable String> parser(int index, List<String> nullTexts) {
        Column column = mapping.source().columns().get(index);
        Consumer<@Nullable String> parser = InferredColumns.isInferred(column)
                        && InferredColumns.isKept(column.type().kind())
                ? InferredColumns.parser(column.type(), batch)
                : text -> ValueParser.put(batch, column.type(), text);
        int staged = mapping.origins().indexOf(index);
        return staged < 0
                        || mapping.staged().columns().get(staged).type().kind().isText()
                ? parser
                : text -> parser.accept(text != null && nullTexts.contains(text.strip()) ? null : text);
    }

    /** The staged columns, under the names by which rejects know them. */
    TableSchema rows() {
        return mapping.rows();
    }

    /** A row that was rejected after its columns had been picked lacks the columns that are not loaded. */
    void add(long position, JsonNode row, BatchWriter batchWriter) {
        batch.beginRow(position);
        String refusal = refusal(row);
        if (refusal != null) {
            batch.rejectRow(new Reject(position, "", null, refusal, row.toString()));
            return;
        }
        List<Column> columns = mapping.source().columns();
        for (int i = 0; i < columns.size(); i++) {
            DataType type = columns.get(i).type();
            JsonNode value = row.path(columns.get(i).name());
            if (i == mapping.operation() && value.isMissingNode()) {
                ValueParser.put(batch, type, operation(row.path(ControlColumns.DELETE.name())));
            } else if (value.isObject()
                    && (mapping.origins().contains(i) || mapping.unmapped().contains(i))) {
                putHex(type, value.path(RejectLine.HEX).asString());
            } else {
                parsers.get(i).accept(value.isString() ? value.asString() : null);
            }
        }
        batch.endRow();
        if (batch.isFull()) {
            flush(batchWriter);
        }
    }

    private @Nullable String refusal(JsonNode row) {
        if (row.hasNonNull(Reject.RECORD)) {
            return "The record has not been taken apart. Give its columns their values, and make " + Reject.RECORD
                    + " null.";
        } else if (row.hasNonNull(Reject.UNTRANSFORMED)) {
            return "The row has not been through all its transforms, and a replay runs none. Write its values as they are to land, and make "
                    + Reject.UNTRANSFORMED + " null.";
        }
        return mapping.operation() < 0 && "delete".equals(operation(row.path(ControlColumns.DELETE.name())))
                ? "This is the delete of a row that no longer meets the filter. Remove the row with 'landfall verify --repair'."
                : null;
    }

    private static @Nullable String operation(JsonNode delete) {
        return switch (delete.isString() ? delete.asString() : "") {
            case "true", "t", "1" -> "delete";
            case "false", "f", "0" -> "update";
            default -> null;
        };
    }

    private void putHex(DataType type, String digits) {
        if (type.kind() == TypeKind.BYTES) {
            ValueParser.put(batch, type, "\\x" + digits);
            return;
        }
        byte[] bytes = HexFormat.of().parseHex(digits);
        try {
            ValueParser.put(
                    batch,
                    type,
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
        } catch (CharacterCodingException e) {
            batch.putUnreadable(bytes, "The bytes are not text in UTF-8.");
        }
    }

    void flush(BatchWriter batchWriter) {
        RowBatch parsed = batch.build();
        // These rejects are the user's own lines, so they are stored as they were given.
        parsed.rejects().forEach(batchWriter::reject);
        batchWriter.write(parsed.slice(0, parsed.size(), List.of()), processor);
    }
}

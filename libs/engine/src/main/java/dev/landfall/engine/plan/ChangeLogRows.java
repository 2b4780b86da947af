package dev.landfall.engine.plan;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.row.Filtered;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Turns changes into the rows of a log, for a target that cannot apply them. Each row has its number in the log and its
 * operation, and then the source's columns. One thread uses an instance, for one load.
 */
public final class ChangeLogRows {
    private static final Column NUMBER =
            ControlColumns.origin("_change_number", DataType.of(TypeKind.INT64), "the change's place in this log");
    private static final Column OPERATION =
            ControlColumns.origin("_operation", DataType.of(TypeKind.TEXT), "what the change does");

    private final TableSchema log;
    private long number;

    /**
     * @param log the columns from {@link #schema}
     * @param before how many rows the log has had
     */
    public ChangeLogRows(TableSchema log, long before) {
        this.log = log;
        this.number = before;
    }

    /** Whether these messages are changes to rows that a table would have. Those of a history or of a poll are not. */
    public static boolean areChanges(BatchHeader header) {
        CaptureEvent captured = header.captured();
        return captured != null
                ? captured.step() != CaptureEvent.Step.HISTORY
                : header.cursor() == null && ControlColumns.DELETE.name().equals(header.operation());
    }

    /** The columns of the log, which has no key. Its own two get further underscores if the source has their names. */
    static TableSchema schema(TableSchema changes) {
        Stream<Column> own = Stream.of(NUMBER, OPERATION)
                .map(column -> column.withName(Stream.iterate(column.name(), name -> "_" + name)
                        .filter(name -> changes.columnNames().stream().noneMatch(name::equalsIgnoreCase))
                        .findFirst()
                        .orElseThrow()));
        Stream<Column> values = changes.columns().stream()
                .filter(column -> !column.equals(ControlColumns.DELETE))
                .map(column -> column.withNullable(true));
        return changes.withKey(List.of()).withColumns(Stream.concat(own, values).toList());
    }

    static boolean isLog(TableSchema schema) {
        return Objects.equals(schema.columns().get(0).comment(), NUMBER.comment());
    }

    /** The log's rows for one message. A copy that is not the first begins as a truncation does. */
    public RowBatch of(ChangeBatch message) {
        BatchHeader header = message.header();
        RowBatch rows = message.rows();
        RowBatchBuilder out = new RowBatchBuilder(log);
        boolean begins = message.piece() == ChangeBatch.Piece.FIRST || message.piece() == ChangeBatch.Piece.WHOLE;
        if (header.effect() == BatchHeader.Effect.SNAPSHOT && begins && number > 0) {
            begin(out, "truncate");
            log.columns().stream().skip(2).forEach(column -> out.putNull());
            out.endRow();
        }
        int mark = header.schema().columns().indexOf(ControlColumns.DELETE);
        for (RowCursor row = rows.cursor(); row.next(); ) {
            begin(out, operation(header, mark >= 0 && row.getBoolean(mark)));
            if (mark >= 0) {
                out.putValues(row, 0, mark);
            }
            out.putValues(row, mark + 1, row.size());
            out.endRow();
        }
        rows.rejects().forEach(out::rejectRow);
        // The delete that stands for a filtered row is a row of the log like any other.
        return out.build()
                .withCounts(rows.zeroDates(), new Filtered(rows.filtered().dropped(), 0));
    }

    private void begin(RowBatchBuilder out, String operation) {
        out.beginRow();
        out.putInteger(++number);
        out.putString(operation);
    }

    private static String operation(BatchHeader header, boolean delete) {
        CaptureEvent captured = header.captured();
        return switch (captured == null ? CaptureEvent.Step.CHANGES : captured.step()) {
            case COPY, RESUMED_COPY, PART_COPY -> "copy";
            case CASCADE -> "cascade";
            default ->
                delete
                        ? "delete"
                        : header.partial() ? "partial" : header.schema().key().isEmpty() ? "insert" : "upsert";
        };
    }
}

package dev.landfall.syslog;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.syslog.listen.Frame;
import dev.landfall.syslog.parse.LogEntry;
import org.jspecify.annotations.Nullable;

/** Rows of syslog's own columns, and no others. */
final class PlainRows implements LogRows {
    private final Collector collector;
    private final BatchHeader header;
    private final RowBatchBuilder rows;

    PlainRows(SyslogSettings settings, Collector collector) {
        TableSchema schema = settings.schema();
        this.collector = collector;
        this.header = new BatchHeader(
                settings.table(), SyslogSettings.ORIGIN, schema, BatchHeader.Effect.ROWS, null, null, false);
        this.rows = new RowBatchBuilder(schema);
    }

    @Override
    public void announce() {
        collector.send(ChangeBatch.mark(header, ChangeBatch.Piece.WHOLE));
    }

    @Override
    public void add(Frame frame, LogEntry entry) {
        String fault = frame.fault();
        rows.beginRow();
        for (LogColumn column : LogColumn.ALL) {
            if (fault != null && column.equals(LogColumn.MESSAGE)) {
                rows.putUnreadable(frame.bytes(), fault);
            } else {
                column.pack(frame, entry, rows);
            }
        }
        rows.endRow();
        if (rows.isFull()) {
            flush();
        }
    }

    @Override
    public @Nullable String flush() {
        if (!rows.isEmpty()) {
            collector.send(new ChangeBatch(header, ChangeBatch.Piece.WHOLE, rows.build()));
        }
        return null;
    }
}

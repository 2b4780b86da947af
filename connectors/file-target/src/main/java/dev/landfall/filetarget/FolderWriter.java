package dev.landfall.filetarget;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.Committable;
import dev.landfall.connector.target.SplitWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sends each row of a split to the part file of its partition, with the columns that such a file has. */
final class FolderWriter implements SplitWriter {
    private final Layout layout;
    private final RollingFiles files;
    private final PartitionBuffer buffer;
    private final RowBatchBuilder projected;

    /** For each column of a file, and for each of a partition, its index in the staged rows; or -1 if the load lacks it. */
    private final int[] fileColumns;

    private final int[] partitionColumns;
    private final int sourceFileColumn;
    private final boolean sameColumns;
    private final List<Reject> rejects = new ArrayList<>();

    /** The values that made the last row's group, which the next row is likely to have too. */
    private List<@Nullable String> lastValues = List.of();

    private RollingFiles.Group lastGroup = new RollingFiles.Group("", "");

    FolderWriter(TableSchema staged, Layout layout, RollingFiles files) {
        List<String> names = staged.columnNames();
        this.layout = layout;
        this.files = files;
        this.buffer = new PartitionBuffer(this::writeGroup);
        this.projected = new RowBatchBuilder(layout.fileSchema());
        this.fileColumns = layout.fileSchema().columnNames().stream()
                .mapToInt(names::indexOf)
                .toArray();
        this.partitionColumns =
                layout.partitionBy().stream().mapToInt(names::indexOf).toArray();
        this.sourceFileColumn = names.indexOf(ControlColumns.SOURCE_FILE.name());
        this.sameColumns = names.equals(layout.fileSchema().columnNames());
    }

    @Override
    public List<Reject> write(RowBatch batch) {
        if (partitionColumns.length > 0) {
            buffer.add(batch, row -> hasFitPartition(row) ? group(row) : null);
        } else if (sourceFileColumn < 0) {
            writeGroup(lastGroup, batch);
        } else {
            writeRuns(batch);
        }
        return takeRejects();
    }

    /** A source file's rows come together, so they need no buffer. */
    private void writeRuns(RowBatch batch) {
        RowCursor row = batch.cursor();
        for (int from = 0, to = 0; from < batch.size(); from = to) {
            RollingFiles.Group run = group(row.moveTo(from));
            while (to < batch.size() && group(row.moveTo(to)).equals(run)) {
                to++;
            }
            writeGroup(run, to - from == batch.size() ? batch : batch.slice(from, to, List.of()));
        }
    }

    /** Rejects a row whose values cannot be the names of folders. */
    private boolean hasFitPartition(RowCursor row) {
        for (int i = 0; i < partitionColumns.length; i++) {
            int column = partitionColumns[i];
            String fault = column < 0 || row.isNull(column)
                    ? null
                    : fault(layout.partitionBy().get(i), row, column);
            if (fault != null) {
                rejects.add(row.reject(column, fault));
                return false;
            }
        }
        return true;
    }

    private static @Nullable String fault(String name, RowCursor row, int column) {
        String text = row.getString(column);
        if (text.indexOf('\uFFFD') >= 0
                && !Arrays.equals(text.getBytes(UTF_8), row.getUtf8(column).copy())) {
            return "The text is not valid UTF-8.";
        }
        // No character takes more than three bytes in a folder's name.
        boolean fits = 3 * (name.length() + text.length()) < HivePartition.LONGEST_NAME
                || HivePartition.folder(name, text).getBytes(UTF_8).length <= HivePartition.LONGEST_NAME;
        return fits ? null : "The value is too long for the name of a partition's folder, which has at most 255 bytes.";
    }

    private RollingFiles.Group group(RowCursor row) {
        List<@Nullable String> values = new ArrayList<>(partitionColumns.length + 1);
        for (int column : partitionColumns) {
            values.add(column < 0 ? null : row.getText(column));
        }
        String source = sourceFileColumn < 0 ? null : row.getText(sourceFileColumn);
        values.add(source);
        if (!values.equals(lastValues)) {
            StringBuilder partition = new StringBuilder();
            for (int i = 0; i < partitionColumns.length; i++) {
                partition
                        .append(HivePartition.folder(layout.partitionBy().get(i), values.get(i)))
                        .append('/');
            }
            boolean sameSource =
                    !lastValues.isEmpty() && Objects.equals(source, lastValues.get(partitionColumns.length));
            String digest = sameSource ? lastGroup.source() : source == null ? "" : PartName.digest(source);
            lastGroup = new RollingFiles.Group(partition.toString(), digest);
            lastValues = values;
        }
        return lastGroup;
    }

    private void writeGroup(RollingFiles.Group group, RowBatch rows) {
        if (sameColumns) {
            rejects.addAll(files.write(group, rows));
            return;
        }
        for (RowCursor row = rows.cursor(); row.next(); ) {
            projected.beginRow(row.row());
            for (int column : fileColumns) {
                if (column < 0) {
                    projected.putNull();
                } else {
                    projected.putValue(row, column);
                }
            }
            projected.endRow();
        }
        // A reject must have the whole row. Its position here is the row's index among those that were given.
        for (Reject reject : files.write(group, projected.buildSmall())) {
            int column = layout.fileSchema().columnNames().indexOf(reject.column());
            String name = column < 0
                    ? null
                    : rows.schema().columns().get(fileColumns[column]).name();
            rejects.add(rows.reject((int) reject.position(), name, reject.reason()));
        }
    }

    private List<Reject> takeRejects() {
        List<Reject> taken = List.copyOf(rejects);
        rejects.clear();
        return taken;
    }

    @Override
    public List<Reject> flush() {
        buffer.drain();
        return takeRejects();
    }

    @Override
    public Committable prepare() {
        if (!flush().isEmpty()) {
            throw new IllegalStateException("The split has rejects that nobody has asked for");
        }
        return new Committable(Stored.json(files.finish()));
    }

    @Override
    public void close() {
        try (buffer) {
            files.close();
        }
    }
}

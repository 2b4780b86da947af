package dev.landfall.filetarget;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.target.LoadSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides the layout of a folder's new files, so that a reader of the whole folder gets right answers. */
final class LayoutRules {
    private LayoutRules() {}

    /**
     * The table's layout after a load.
     *
     * @param kept the layout of the files that stay, if any do
     * @param partitionBy the columns that the user has named; if there are none, the table keeps its partitions
     */
    static Layout after(LoadSpec spec, @Nullable Layout kept, FileFormat format, List<String> partitionBy) {
        TableSchema table = columns(spec, kept);
        List<String> partitions = partitionBy.isEmpty() && kept != null
                ? kept.partitionBy()
                : partitionBy.stream()
                        .map(typed -> table.resolve(typed, ExportOptions.PARTITION_BY.toString())
                                .name())
                        .distinct()
                        .toList();
        Layout layout = new Layout(table, format, partitions);
        if (layout.fileSchema().columns().isEmpty()) {
            throw LandfallException.usage(
                    ExportOptions.PARTITION_BY + " must leave at least one column for the files.");
        }
        if (kept != null) {
            checkFits(layout, kept, spec.path());
        }
        return layout;
    }

    /** Some readers match columns by their place. So a column keeps its place even when the source has lost it, and a new one comes last. */
    private static TableSchema columns(LoadSpec spec, @Nullable Layout kept) {
        Map<String, Column> columns = new LinkedHashMap<>();
        Stream.of(kept == null ? null : kept.table(), spec.current(), spec.written())
                .filter(Objects::nonNull)
                .flatMap(table -> table.columns().stream())
                .forEach(column -> columns.put(column.name(), column));
        return spec.written().withColumns(List.copyOf(columns.values()));
    }

    private static void checkFits(Layout layout, Layout kept, TablePath name) {
        String difference = null;
        if (!layout.format().equals(kept.format())) {
            difference = layout.format().ending().equals(kept.format().ending())
                    ? "files that were written with other --target options"
                    : kept.format().ending() + " files";
        } else if (!layout.partitionBy().equals(kept.partitionBy())) {
            difference = kept.partitionBy().isEmpty()
                    ? "no partitions"
                    : "partitions by " + String.join(", ", kept.partitionBy());
        }
        if (difference != null) {
            throw LandfallException.usage(
                    "%s has %s, and new files must match them. Give the options that it was written with, write it anew with %s replace, or choose another target."
                            .formatted(name, difference, WriteOptions.MODE));
        }
        if (layout.format().kind() == ExportOptions.Format.PARQUET) {
            for (Column before : kept.fileSchema().columns()) {
                checkSameType(
                        before,
                        layout.table().column(before.name()).orElseThrow().type(),
                        name);
            }
        }
    }

    /** Spark refuses Parquet files that disagree on a type, and DuckDB converts them all to the first file's, which may round. */
    private static void checkSameType(Column before, DataType now, TablePath name) {
        TypeKind kind = before.type().kind();
        boolean onlyBounds = (kind.isText() && now.kind().isText())
                || (kind == now.kind() && kind != TypeKind.DECIMAL && !kind.isNested());
        if (!onlyBounds && !before.type().equals(now)) {
            throw LandfallException.failed(
                    "The column %s of %s is %s, but now needs %s, and the Parquet files of a table must agree on their types. Move the folder away, and the job goes on in a new one. Or give %s keep, which rejects the values that do not fit. A job that ends can also write the table anew with %s replace."
                            .formatted(
                                    before.name(),
                                    name,
                                    before.type(),
                                    now,
                                    WriteOptions.ON_SCHEMA_CHANGE,
                                    WriteOptions.MODE));
        }
    }
}

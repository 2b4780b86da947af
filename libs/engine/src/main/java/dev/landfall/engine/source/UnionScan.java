package dev.landfall.engine.source;

import dev.landfall.connector.convert.ColumnFormats;
import dev.landfall.connector.convert.RowConverter;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.Widening;
import dev.landfall.connector.source.Cursor;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.ScanState;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Scans the results of several queries as one table. The columns have the first query's names, and types that hold the
 * values of every query.
 */
final class UnionScan implements Scan {
    private final List<Scan> parts;
    private final TableSchema schema;

    UnionScan(List<Scan> parts) {
        this.parts = parts;
        List<Column> columns = new ArrayList<>(parts.get(0).schema().columns());
        for (Scan part : parts) {
            List<Column> own = part.schema().columns();
            if (own.size() != columns.size()) {
                throw LandfallException.usage(
                        "Query %s has %s columns, and the first has %s. They are matched by position, so each needs as many."
                                .formatted(parts.indexOf(part) + 1, own.size(), columns.size()));
            }
            for (int i = 0; i < own.size(); i++) {
                DataType type = Widening.common(
                                columns.get(i).type(), own.get(i).type())
                        .orElse(DataType.of(TypeKind.TEXT));
                Column column = type.equals(columns.get(i).type())
                        ? columns.get(i)
                        : columns.get(i).withType(type);
                columns.set(
                        i, column.withNullable(column.nullable() || own.get(i).nullable()));
            }
        }
        this.schema = parts.get(0).schema().withColumns(columns);
    }

    @Override
    public TableSchema schema() {
        return schema;
    }

    @Override
    public List<String> notes() {
        return parts.stream().flatMap(part -> part.notes().stream()).distinct().toList();
    }

    @Override
    public Scan since(Cursor cursor) {
        throw LandfallException.usage(SourceOptions.UNION + " cannot go with " + CursorOptions.CURSOR + ".");
    }

    @Override
    public SplitPlan split(SplitHints hints) {
        List<Split> splits = new ArrayList<>();
        long rows = 0;
        for (int part = 0; part < parts.size(); part++) {
            SplitPlan plan = parts.get(part).split(hints);
            rows += plan.estimatedRows();
            for (Split own : plan.splits()) {
                splits.add(new Split(
                        splits.size() + 1,
                        part + " " + own.number() + " " + own.bounds(),
                        "query " + (part + 1) + ": " + own.description()));
            }
        }
        return new SplitPlan(splits, false, rows);
    }

    @Override
    public SplitReader open(Split split) {
        String[] bounds = split.bounds().split(" ", 3);
        Scan part = parts.get(Integer.parseInt(bounds[0]));
        RowConverter converter = converter(part);
        SplitReader reader = part.open(new Split(Integer.parseInt(bounds[1]), bounds[2], split.description()));
        return new SplitReader() {
            @Override
            public @Nullable RowBatch next() {
                RowBatch batch = reader.next();
                return batch == null ? null : unite(batch, converter);
            }

            @Override
            public void close() {
                reader.close();
            }
        };
    }

    @Override
    public ScanState exportState() {
        return new ScanState(Map.of(), parts.stream().map(Scan::exportState).toList());
    }

    @Override
    public Scan importState(ScanState state) {
        return new UnionScan(IntStream.range(0, parts.size())
                .mapToObj(i -> parts.get(i).importState(state.parts().get(i)))
                .toList());
    }

    @Override
    public RowBatch sample(int rows) {
        return unite(parts.get(0).sample(rows), converter(parts.get(0)));
    }

    private RowConverter converter(Scan part) {
        return RowConverter.between(
                part.schema(), schema.columns().stream().map(Column::type).toList(), ColumnFormats.NONE);
    }

    private RowBatch unite(RowBatch batch, RowConverter converter) {
        RowBatch converted = converter.convert(batch);
        RowBatchBuilder out = new RowBatchBuilder(schema);
        int zeroDates = batch.zeroDates();
        for (RowCursor row = converted.cursor(); row.next(); ) {
            out.beginRow(converted.position(row.row()));
            for (int i = 0; i < row.size(); i++) {
                if (!row.isNull(i)) {
                    out.putValue(row, i);
                } else if (zeroDates-- > 0) {
                    // Only their number is kept, so any NULL can carry one.
                    out.putZeroDate();
                } else {
                    out.putNull();
                }
            }
            out.endRow();
        }
        batch.rejects().forEach(out::rejectRow);
        if (!converter.isIdentity()) {
            converted.rejects().forEach(out::rejectRow);
        }
        return out.build();
    }
}

package dev.landfall.parquet;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.convert.ColumnFormats;
import dev.landfall.connector.convert.RowConverter;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.Widening;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.formats.record.BadInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** Reads some row groups of a file in the file's own types, and converts the rows to a table's. */
final class ParquetRowReader implements SplitReader {
    private static final DataType TEXT = DataType.of(TypeKind.TEXT);

    private final ParquetFile file;
    private final List<RowGroup> groups;
    private final Iterator<RowGroup> groupsLeft;
    private final TableSchema table;
    private final List<RowAssembler> assemblers = new ArrayList<>();
    private final ColumnReader[] columns;
    private final List<RowConverter> converters = new ArrayList<>();
    private final RowBatchBuilder rows;
    private @Nullable LocalCopy bytes;
    private long leftInGroup;
    private long row;

    @FunctionalInterface
    private interface ColumnReader {
        void put(RowBatchBuilder out) throws IOException;
    }

    /** @param rowsBefore how many rows the file has before these row groups, so that rows are numbered within the file */
    ParquetRowReader(ParquetFile file, Projection projection, List<RowGroup> groups, long rowsBefore) {
        this.file = file;
        this.groups = groups;
        this.groupsLeft = groups.iterator();
        this.table = projection.table();
        this.row = rowsBefore;
        this.columns = new ColumnReader[table.columns().size()];
        ByteSink scratch = new ByteSink();
        List<Column> read = new ArrayList<>();
        List<Column> spelt = new ArrayList<>();
        for (int i = 0; i < columns.length; i++) {
            Column column = table.columns().get(i);
            boolean dated = projection.formats().datePattern(table.path(), column.name()) != null;
            DataType type = column.type();
            if (projection.values().get(i) instanceof Projection.Field field) {
                type = typeToRead(file.fields().get(field.index()), type);
                RowAssembler assembler =
                        new RowAssembler(file.schema(), file.schema().columns().get(field.index()), scratch);
                assemblers.add(assembler);
                columns[i] = assembler::put;
            } else {
                type = dated ? TEXT : type;
                columns[i] = constant(
                        type, ((Projection.Constant) projection.values().get(i)).text());
            }
            read.add(column.readAs(type));
            spelt.add(column.readAs(dated && Projection.spellsDates(type) ? TEXT : type));
        }
        this.rows = new RowBatchBuilder(table.withColumns(read));
        addConverter(read, spelt, ColumnFormats.NONE);
        addConverter(spelt, table.columns(), projection.formats());
    }

    /** A decoder can put its values straight into a wider type of the same sort, which saves converting them. */
    private static DataType typeToRead(ParquetFile.Field field, DataType wanted) {
        DataType stated = field.type();
        if (stated == null || (field.nanoseconds() && wanted.kind().isText())) {
            return wanted;
        }
        boolean alike = stated.kind() == wanted.kind()
                ? !stated.kind().isNested()
                : stated.kind().isPackedAsText()
                        && stated.kind() != TypeKind.CHAR
                        && wanted.kind().isText();
        return alike && Widening.holds(wanted, stated) ? wanted : stated;
    }

    /** Packs the value once. One that does not fit is put anew in each row, so that each becomes a reject. */
    private ColumnReader constant(DataType type, @Nullable String text) {
        RowBatchBuilder one = new RowBatchBuilder(table.withColumns(List.of(Column.of("constant", type))));
        one.beginRow();
        one.putString(text);
        one.endRow();
        RowCursor packed = one.buildSmall().cursor();
        return packed.next() ? out -> out.putValue(packed, 0) : out -> out.putString(text);
    }

    private void addConverter(List<Column> from, List<Column> to, ColumnFormats formats) {
        if (!from.equals(to)) {
            List<DataType> types = to.stream().map(Column::type).toList();
            converters.add(RowConverter.between(table.withColumns(from), types, formats));
        }
    }

    @Override
    public @Nullable RowBatch next() {
        try {
            while (!rows.isFull() && (leftInGroup > 0 || beginGroup())) {
                readRow();
            }
        } catch (IOException e) {
            throw ParquetFile.failure(file.name(), e);
        } catch (BadInput e) {
            throw e.in(file.name());
        } catch (LandfallException e) {
            throw e;
        } catch (RuntimeException e) {
            throw Footer.damaged("its pages are malformed near row " + Math.max(row, 1))
                    .in(file.name());
        }
        return rows.isEmpty() ? null : converted(rows.build());
    }

    private boolean beginGroup() throws IOException {
        if (!groupsLeft.hasNext()) {
            return false;
        }
        if (bytes == null) {
            bytes = file.onDisk(groups);
        }
        RowGroup group = groupsLeft.next();
        leftInGroup = group.getNum_rows();
        for (RowAssembler assembler : assemblers) {
            assembler.begin(group, requireNonNull(bytes));
        }
        return true;
    }

    private void readRow() throws IOException {
        rows.beginRow(++row);
        for (ColumnReader column : columns) {
            column.put(rows);
        }
        rows.endRow();
        if (--leftInGroup == 0) {
            assemblers.forEach(RowAssembler::end);
        }
    }

    private RowBatch converted(RowBatch read) {
        List<Reject> rejects = new ArrayList<>(read.rejects());
        RowBatch batch = read;
        for (RowConverter converter : converters) {
            if (!converter.isIdentity()) {
                batch = converter.convert(batch);
                rejects.addAll(batch.rejects());
            }
        }
        rejects.sort(Comparator.comparingLong(Reject::position));
        return rejects.isEmpty()
                ? batch
                : batch.slice(
                        0, batch.size(), rejects.stream().map(this::located).toList());
    }

    private Reject located(Reject reject) {
        String reason = file.name() + ", row " + reject.position() + ": " + reject.reason();
        return new Reject(reject.position(), reject.key(), reject.column(), reason, reject.row());
    }

    @Override
    public void close() {
        try {
            if (bytes != null) {
                bytes.close();
            }
        } catch (IOException e) {
            throw ParquetFile.failure(file.name(), e);
        }
    }
}

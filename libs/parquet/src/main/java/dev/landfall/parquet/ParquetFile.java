package dev.landfall.parquet;

import dev.landfall.connector.convert.ColumnFormats;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.formats.record.BadInput;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file whose footer has been read. It holds nothing open, and is thread-safe. A file that is damaged, cut short
 * or encrypted causes a {@link LandfallException} that names it, either here or when its rows are read.
 */
public final class ParquetFile {
    private final String name;
    private final Bytes bytes;
    private final @Nullable Path local;
    private final FileMetaData footer;
    private final FileSchema schema;
    private final List<Field> fields;
    private final List<RowGroup> groups;

    /** Gives a file's bytes from an offset on. */
    @FunctionalInterface
    public interface Bytes {
        InputStream from(long offset) throws IOException;
    }

    /**
     * One of a file's columns.
     *
     * @param type null if the file says that the column has only NULLs, and gives it no type
     * @param nanoseconds whether it may have times that only a column of text can hold exactly
     */
    public record Field(String name, @Nullable DataType type, boolean nanoseconds) {}

    /** How many rows a row group has, and how many bytes it takes in the file. */
    public record RowGroupSize(long rows, long bytes) {}

    private ParquetFile(String name, long size, Bytes bytes, @Nullable Path local) throws IOException {
        this.name = name;
        this.bytes = bytes;
        this.local = local;
        this.footer = Footer.read(bytes, size);
        this.groups = footer.getRow_groups().stream()
                .filter(group -> group.getNum_rows() > 0)
                .toList();
        try {
            this.schema = new FileSchema(footer);
            groups.forEach(group ->
                    PageValues.require(group.getColumnsSize() == schema.leaves().size()));
        } catch (BadInput e) {
            throw e;
        } catch (RuntimeException e) {
            throw Footer.damaged("its schema is malformed");
        }
        this.fields = schema.columns().stream().map(this::field).toList();
    }

    public static ParquetFile open(Path path) {
        try {
            return open(
                    path.toString(),
                    Files.size(path),
                    offset -> Channels.newInputStream(FileChannel.open(path).position(offset)),
                    path);
        } catch (IOException e) {
            throw failure(path.toString(), e);
        }
    }

    /**
     * Reads the footer of a file in any store.
     *
     * @param name what messages call the file
     * @param local the file itself, if it is on this machine. Otherwise a reader copies its row groups to the temporary folder
     */
    public static ParquetFile open(String name, long size, Bytes bytes, @Nullable Path local) {
        try {
            return new ParquetFile(name, size, bytes, local);
        } catch (IOException e) {
            throw failure(name, e);
        } catch (BadInput e) {
            throw e.in(name);
        }
    }

    private Field field(FileSchema.Node column) {
        LeafType scalar = column.scalar();
        SchemaElement leaf = schema.leaves().get(column.firstLeaf()).element();
        boolean untyped = scalar != null
                && leaf.isSetLogicalType()
                && leaf.getLogicalType().isSetUNKNOWN();
        return new Field(column.name(), untyped ? null : column.type(), scalar != null && scalar.nanoseconds());
    }

    public List<Field> fields() {
        return fields;
    }

    public long rows() {
        return footer.getNum_rows();
    }

    /** The row groups that have rows. */
    public List<RowGroupSize> rowGroups() {
        return groups.stream()
                .map(group -> new RowGroupSize(
                        group.getNum_rows(),
                        chunks(List.of(group))
                                .mapToLong(ColumnMetaData::getTotal_compressed_size)
                                .sum()))
                .toList();
    }

    /** Reads all rows as a table's. Columns are found by their names, and one that the file lacks is NULL. */
    public SplitReader read(TableSchema table) {
        List<String> names = fields.stream().map(Field::name).toList();
        List<Projection.Value> values = table.columnNames().stream()
                .map(names::indexOf)
                .map(index -> index < 0 ? Projection.NULL : new Projection.Field(index))
                .toList();
        return read(new Projection(table, values, ColumnFormats.NONE), 0, groups.size());
    }

    /** Reads the {@link #rowGroups} from the first index up to the second. A row's position is its number in the file. */
    public SplitReader read(Projection projection, int from, int to) {
        long before = groups.subList(0, from).stream()
                .mapToLong(RowGroup::getNum_rows)
                .sum();
        return new ParquetRowReader(this, projection, groups.subList(from, to), before);
    }

    /**
     * Writes one file that has the rows of several, in order, by copying their row groups undecoded. The stream is
     * flushed, and stays open.
     *
     * @param files at least one, all written by {@link ParquetRowWriter} for the same columns
     */
    public static void join(List<ParquetFile> files, OutputStream stream) throws IOException {
        FileMetaData first = files.get(0).footer;
        ParquetOutput out = new ParquetOutput(stream);
        for (ParquetFile file : files) {
            if (!file.footer.getSchema().equals(first.getSchema())
                    || !Objects.equals(file.footer.getKey_value_metadata(), first.getKey_value_metadata())) {
                throw new IllegalArgumentException(file.name + " has other columns than " + files.get(0).name);
            }
            file.copyRowGroups(out);
        }
        out.finish(first.deepCopy());
    }

    private void copyRowGroups(ParquetOutput out) throws IOException {
        long at = Footer.MAGIC.length();
        try (InputStream in = bytes.from(at)) {
            for (RowGroup group : groups) {
                List<ColumnChunk> copies = new ArrayList<>();
                for (ColumnChunk chunk : group.getColumns()) {
                    ColumnMetaData copy = chunk.getMeta_data().deepCopy();
                    if (Footer.start(copy) != at) {
                        throw new IllegalArgumentException(name + " has gaps between its chunks");
                    }
                    long shift = out.position() - at;
                    copy.setData_page_offset(copy.getData_page_offset() + shift);
                    if (copy.isSetDictionary_page_offset()) {
                        copy.setDictionary_page_offset(copy.getDictionary_page_offset() + shift);
                    }
                    LocalCopy.transfer(in, out, copy.getTotal_compressed_size());
                    at += copy.getTotal_compressed_size();
                    copies.add(new ColumnChunk(0).setMeta_data(copy));
                }
                out.endRowGroup(copies, group.getNum_rows());
            }
        }
    }

    String name() {
        return name;
    }

    FileSchema schema() {
        return schema;
    }

    /** Opens the file, or a copy of the part that has these row groups. */
    LocalCopy onDisk(List<RowGroup> wanted) throws IOException {
        if (local != null) {
            return new LocalCopy(local, 0);
        }
        return LocalCopy.fetch(
                bytes,
                chunks(wanted).mapToLong(Footer::start).min().orElse(0),
                chunks(wanted).mapToLong(Footer::end).max().orElse(0));
    }

    private static Stream<ColumnMetaData> chunks(List<RowGroup> rowGroups) {
        return rowGroups.stream().flatMap(group -> group.getColumns().stream()).map(ColumnChunk::getMeta_data);
    }

    static LandfallException failure(String name, IOException cause) {
        return new BadInput(cause instanceof EOFException ? "it is cut short" : String.valueOf(cause.getMessage()))
                .in(name);
    }
}

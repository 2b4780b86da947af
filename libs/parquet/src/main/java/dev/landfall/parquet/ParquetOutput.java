package dev.landfall.parquet;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** A file that is being written: its first bytes, the chunks of its row groups, and at last its footer. */
final class ParquetOutput extends OutputStream {
    private final OutputStream out;
    private final List<RowGroup> rowGroups = new ArrayList<>();
    private long position = Footer.MAGIC.length();
    private boolean begun;

    ParquetOutput(OutputStream out) {
        this.out = new BufferedOutputStream(out);
    }

    /** Where in the file the next byte goes. */
    long position() {
        return position;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        if (!begun) {
            begun = true;
            out.write(Footer.magic());
        }
        out.write(bytes, from, length);
        position += length;
    }

    /** Notes that the chunks which have been written last make a row group. */
    void endRowGroup(List<ColumnChunk> chunks, long rows) {
        long size = 0;
        long uncompressedSize = 0;
        for (ColumnChunk chunk : chunks) {
            size += chunk.getMeta_data().getTotal_compressed_size();
            uncompressedSize += chunk.getMeta_data().getTotal_uncompressed_size();
        }
        rowGroups.add(new RowGroup(chunks, uncompressedSize, rows)
                .setFile_offset(position - size)
                .setTotal_compressed_size(size));
    }

    /** Adds the row groups to a footer that has the schema, writes it, and flushes. */
    void finish(FileMetaData footer) throws IOException {
        footer.setRow_groups(rowGroups)
                .setNum_rows(rowGroups.stream().mapToLong(RowGroup::getNum_rows).sum());
        ByteSink tail = new ByteSink();
        Util.writeFileMetaData(footer, tail);
        tail.writeInt(tail.size());
        tail.write(Footer.magic());
        write(tail.data(), 0, tail.size());
        out.flush();
    }
}

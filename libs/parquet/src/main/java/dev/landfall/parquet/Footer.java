package dev.landfall.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.landfall.formats.record.BadInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** Reads a file's footer, and checks what it says against the file's size before anything relies on it. */
final class Footer {
    static final String MAGIC = "PAR1";

    private static final String ENCRYPTED_MAGIC = "PARE";
    private static final int TRAILER_BYTES = Integer.BYTES + MAGIC.length();
    private static final int USUAL_BYTES = 64 << 10;
    private static final int MOST_BYTES = 64 << 20;

    private Footer() {}

    static byte[] magic() {
        return MAGIC.getBytes(ISO_8859_1);
    }

    static BadInput damaged(String what) {
        return new BadInput("it is damaged: " + what + ". Copy or write the file again");
    }

    static FileMetaData read(ParquetFile.Bytes bytes, long size) throws IOException {
        byte[] tail = lastBytes(bytes, size, (int) Math.min(size, USUAL_BYTES));
        String magic = size < MAGIC.length() + TRAILER_BYTES
                ? ""
                : new String(tail, tail.length - MAGIC.length(), MAGIC.length(), ISO_8859_1);
        if (magic.equals(ENCRYPTED_MAGIC)) {
            throw encrypted();
        } else if (!magic.equals(MAGIC)) {
            throw withoutFooter(bytes);
        }
        int length = LittleEndian.getInt(tail, tail.length - TRAILER_BYTES);
        if (length <= 0 || length > size - TRAILER_BYTES - MAGIC.length()) {
            throw damaged("its footer does not fit in the file");
        } else if (length > MOST_BYTES) {
            throw new BadInput("its footer is larger than the limit of %d MB. Write it as several files"
                    .formatted(MOST_BYTES >> 20));
        } else if (length + TRAILER_BYTES > tail.length) {
            tail = lastBytes(bytes, size, length + TRAILER_BYTES);
        }
        FileMetaData footer = new FileMetaData();
        parse(
                footer,
                new ByteArrayInputStream(tail, tail.length - TRAILER_BYTES - length, length),
                length,
                "its footer");
        if (footer.isSetEncryption_algorithm()) {
            throw encrypted();
        }
        checkRowGroups(footer, size - TRAILER_BYTES - length);
        return footer;
    }

    /**
     * Reads a Thrift structure. Parquet's own methods for that would allocate any string or list of up to 100 million
     * elements that the bytes announce.
     *
     * @param limit how many bytes the structure can have at most
     */
    static void parse(TBase<?, ?> structure, InputStream bytes, long limit, String what) {
        try {
            structure.read(new TCompactProtocol(new TIOStreamTransport(bytes), limit, limit));
        } catch (TException | IllegalArgumentException | StackOverflowError e) {
            throw damaged(what + " is malformed");
        }
    }

    private static byte[] lastBytes(ParquetFile.Bytes bytes, long size, int count) throws IOException {
        try (InputStream in = bytes.from(size - count)) {
            byte[] read = in.readNBytes(count);
            if (read.length < count) {
                throw new BadInput("it is cut short");
            }
            return read;
        }
    }

    private static BadInput withoutFooter(ParquetFile.Bytes bytes) throws IOException {
        try (InputStream in = bytes.from(0)) {
            return new BadInput(
                    new String(in.readNBytes(MAGIC.length()), ISO_8859_1).matches("PAR[1E]")
                            ? "it is cut short, or is still being written: it has no Parquet footer"
                            : "it is not a Parquet file");
        }
    }

    private static BadInput encrypted() {
        return new BadInput("it is encrypted, and Landfall cannot decrypt Parquet. Write it without encryption");
    }

    private static void checkRowGroups(FileMetaData footer, long dataEnd) {
        if (footer.getNum_rows() == 0) {
            // Early versions of the Rust library did not count the rows.
            footer.setNum_rows(footer.getRow_groups().stream()
                    .mapToLong(RowGroup::getNum_rows)
                    .sum());
        }
        long rows = 0;
        for (RowGroup group : footer.getRow_groups()) {
            if (group.getNum_rows() < 0 || group.getNum_rows() > footer.getNum_rows() - rows) {
                throw damaged("its row groups have more rows than its footer counts");
            }
            rows += group.getNum_rows();
            for (ColumnChunk chunk : group.getNum_rows() == 0 ? List.<ColumnChunk>of() : group.getColumns()) {
                if (chunk.isSetFile_path() && !chunk.getFile_path().isEmpty()) {
                    throw new BadInput("it only lists other files. Load those instead");
                }
                ColumnMetaData metadata = chunk.getMeta_data();
                if (metadata == null
                        || start(metadata) < MAGIC.length()
                        || metadata.getTotal_compressed_size() < 0
                        || metadata.getTotal_compressed_size() > dataEnd - start(metadata)) {
                    throw damaged("a column's pages lie outside the file");
                }
            }
        }
        if (rows != footer.getNum_rows()) {
            throw damaged("its row groups have fewer rows than its footer counts");
        }
    }

    /** Where a chunk's first page is. Some writers give an offset of 0 for a dictionary that is not there. */
    static long start(ColumnMetaData chunk) {
        long dictionary = chunk.getDictionary_page_offset();
        return dictionary > 0 ? Math.min(dictionary, chunk.getData_page_offset()) : chunk.getData_page_offset();
    }

    static long end(ColumnMetaData chunk) {
        return start(chunk) + chunk.getTotal_compressed_size();
    }
}

package dev.landfall.parquet;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.xerial.snappy.Snappy;

/** Compressed pages with their headers, which wait in memory until their row group is written. */
final class PageBuffer {
    private final List<byte[]> parts = new ArrayList<>();
    private long size;
    private long uncompressedSize;

    /** Compresses a page, and completes its header. The scratch buffer is overwritten. */
    void add(PageHeader header, byte[] page, int length, ByteSink scratch) throws IOException {
        scratch.truncate(0);
        scratch.grow(Snappy.maxCompressedLength(length));
        byte[] compressed = Arrays.copyOf(scratch.data(), Snappy.compress(page, 0, length, scratch.data(), 0));
        CRC32 crc = new CRC32();
        crc.update(compressed);
        header.setUncompressed_page_size(length)
                .setCompressed_page_size(compressed.length)
                .setCrc((int) crc.getValue());
        scratch.truncate(0);
        Util.writePageHeader(header, scratch);
        parts.add(Arrays.copyOf(scratch.data(), scratch.size()));
        parts.add(compressed);
        size += scratch.size() + compressed.length;
        uncompressedSize += scratch.size() + length;
    }

    long size() {
        return size;
    }

    long uncompressedSize() {
        return uncompressedSize;
    }

    void writeTo(OutputStream out) throws IOException {
        for (byte[] part : parts) {
            out.write(part);
        }
    }
}

package dev.landfall.parquet;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;

/**
 * A file, or a part of one, on this machine's disk. The chunks of a row group are read side by side, which would take a
 * connection for each column if they were read from a server.
 */
final class LocalCopy implements Closeable {
    private final RandomAccessFile file;
    private final long firstOffset;

    LocalCopy(Path path, long firstOffset) throws IOException {
        this.file = new RandomAccessFile(path.toFile(), "r");
        this.firstOffset = firstOffset;
    }

    /** Fetches the bytes between two offsets into the temporary folder. Once it is open, the copy needs no name. */
    static LocalCopy fetch(ParquetFile.Bytes bytes, long from, long to) throws IOException {
        Path copy = Files.createTempFile("landfall", ".parquet");
        try {
            try (InputStream in = bytes.from(from);
                    OutputStream out = Files.newOutputStream(copy)) {
                transfer(in, out, to - from);
            }
            return new LocalCopy(copy, from);
        } finally {
            Files.delete(copy);
        }
    }

    /** Copies exactly so many bytes. */
    static void transfer(InputStream in, OutputStream out, long count) throws IOException {
        if (IOUtils.copyLarge(in, out, 0, count, new byte[(int) Math.min(count + 1, 1 << 16)]) < count) {
            throw new EOFException();
        }
    }

    /** The bytes between two offsets of the whole file. One thread may read several such streams in turn. */
    InputStream range(long from, long to) {
        return new InputStream() {
            private long at = from;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                if (at == to) {
                    return -1;
                }
                file.seek(at - firstOffset);
                int count = file.read(buffer, offset, (int) Math.min(length, to - at));
                at += Math.max(count, 0);
                return count;
            }
        };
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}

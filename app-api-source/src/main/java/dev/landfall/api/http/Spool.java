package dev.landfall.api.http;

import dev.landfall.connector.error.LandfallException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/**
 * The replies of one pull, one after another in a temporary file. The file has no name once it is open, so no one else
 * can read it and a crash leaves nothing.
 */
public final class Spool implements AutoCloseable {
    private final FileChannel file;
    private long size;

    /** Some of the bytes, which can be read any number of times and by any thread. */
    public record Slice(Spool spool, long start, long length) {
        public InputStream open() {
            return new BufferedInputStream(spool.new Reading(start, start + length));
        }
    }

    public Spool() {
        try {
            file = FileChannel.open(
                    Files.createTempFile("landfall", ".replies"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    long size() {
        return size;
    }

    void append(ByteBuffer bytes) {
        try {
            while (bytes.hasRemaining()) {
                size += file.write(bytes, size);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Lets later replies take the place of all that came from this point on. */
    void rewind(long to) {
        size = to;
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static LandfallException failure(IOException cause) {
        return new LandfallException(
                LandfallException.Kind.FAILED,
                "The API's replies cannot be kept in %s (%s). Make room there, or name another folder: LANDFALL_JAVA_OPTS=-Djava.io.tmpdir=FOLDER."
                        .formatted(System.getProperty("java.io.tmpdir"), cause),
                cause);
    }

    private final class Reading extends InputStream {
        private final long end;
        private long next;

        Reading(long start, long end) {
            this.next = start;
            this.end = end;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (next >= end) {
                return -1;
            }
            int read = file.read(ByteBuffer.wrap(into, offset, (int) Math.min(length, end - next)), next);
            next += Math.max(read, 0);
            return read;
        }

        /** A gzip stream asks this to learn whether another member follows. */
        @Override
        public int available() {
            return (int) Math.min(end - next, Integer.MAX_VALUE);
        }
    }
}

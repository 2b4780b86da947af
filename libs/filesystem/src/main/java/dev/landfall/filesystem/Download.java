package dev.landfall.filesystem;

import dev.landfall.connector.error.LandfallException;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;

/**
 * The stream that {@link Store#open} returns. It reports the end of the file only once the store has confirmed that the
 * transfer was complete.
 */
final class Download extends InputStream {
    /** Checks that a transfer which has no more bytes was complete. */
    interface End {
        void confirm(long received) throws IOException;
    }

    private final InputStream bytes;
    private final End end;
    private final Closeable release;
    private final Function<IOException, LandfallException> failure;
    private long received;
    private boolean confirmed;
    private boolean closed;

    /** @param release gives up the transfer, whether or not it has ended */
    Download(InputStream bytes, End end, Closeable release, Function<IOException, LandfallException> failure) {
        this.bytes = bytes;
        this.end = end;
        this.release = release;
        this.failure = failure;
    }

    /** The end of a file that was known to have this many bytes left. */
    static End atLeast(long expected) {
        return received -> {
            if (received < expected) {
                throw new EOFException("only " + received + " of " + expected + " bytes came");
            }
        };
    }

    /** Passes over this many bytes, or all that there are. */
    void discard(long count) {
        byte[] bin = new byte[8192];
        while (received < count) {
            if (read(bin, 0, (int) Math.min(bin.length, count - received)) < 0) {
                return;
            }
        }
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        if (length == 0) {
            return 0;
        }
        if (confirmed) {
            return -1;
        }
        try {
            int count = bytes.read(into, offset, length);
            if (count < 0) {
                end.confirm(received);
                confirmed = true;
            } else {
                received += count;
            }
            return count;
        } catch (IOException e) {
            throw failure.apply(e);
        } catch (RuntimeException e) {
            // The clients' own exceptions, for a session that closed under the read.
            throw failure.apply(new IOException(e));
        }
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            try {
                release.close();
            } catch (IOException e) {
                // What was read is right, however the transfer ends.
            }
        }
    }
}

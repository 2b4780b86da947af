package dev.landfall.filesystem;

import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Wraps a store for slow readers, and reopens a transfer at its offset when it is cut. A server gives up on a transfer
 * that stands still, as a throttled one does for minutes.
 */
record ResumingStore(Store store) implements Store {
    @Override
    public String identity() {
        return store.identity();
    }

    @Override
    public String path() {
        return store.path();
    }

    @Override
    public Optional<Entry> stat(String path) {
        return store.stat(path);
    }

    @Override
    public List<Entry> list(String folder) {
        return store.list(folder);
    }

    @Override
    public InputStream open(String path, long offset) {
        return new Resuming(path, offset);
    }

    @Override
    public Upload create(String path) {
        return store.create(path);
    }

    @Override
    public Upload createInPlace(String path) {
        return store.createInPlace(path);
    }

    @Override
    public void publish(String path, String handle) {
        store.publish(path, handle);
    }

    @Override
    public void discardUploads(String path, List<String> handles) {
        store.discardUploads(path, handles);
    }

    @Override
    public void move(String from, String to) {
        store.move(from, to);
    }

    @Override
    public void delete(String path) {
        store.delete(path);
    }

    @Override
    public void deleteIfEmpty(String folder) {
        store.deleteIfEmpty(folder);
    }

    @Override
    public Optional<Path> local(String path) {
        return store.local(path);
    }

    @Override
    public void close() {
        store.close();
    }

    private final class Resuming extends InputStream {
        private final String path;
        private final Optional<Entry> file;
        private InputStream bytes;
        private long openedAt;
        private long at;

        Resuming(String path, long offset) {
            this.path = path;
            this.file = store.stat(path);
            this.bytes = store.open(path, offset);
            this.openedAt = offset;
            this.at = offset;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] buffer, int from, int length) throws IOException {
            try {
                int count = bytes.read(buffer, from, length);
                at += Math.max(count, 0);
                return count;
            } catch (LandfallException e) {
                if (e.kind() != LandfallException.Kind.TRANSIENT || at == openedAt) {
                    throw e;
                }
                bytes.close();
                if (!store.stat(path).equals(file)) {
                    throw e;
                }
                bytes = store.open(path, at);
                openedAt = at;
                return read(buffer, from, length);
            }
        }

        @Override
        public void close() throws IOException {
            bytes.close();
        }
    }
}

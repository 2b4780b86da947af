package dev.landfall.files.source;

import dev.landfall.filesystem.Store;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;

/** One file of a log, by the offsets of its unpacked bytes. */
record LogFile(Store store, ListedFile found) {

    /** So many bytes at its start, and before its offset, tell a log from any other. */
    private static final int MARK_BYTES = 1024;

    /** The bytes from an offset to the end of a line. */
    record Stretch(long length, long lines, String digest, boolean unfinished) {}

    String name() {
        return found.name();
    }

    InputStream open(long from, long length) throws IOException {
        FileName.Packing packing = found.parts().packing();
        InputStream bytes =
                Unpacking.of(store.open(found.entry().path(), packing == FileName.Packing.NONE ? from : 0), packing);
        if (packing != FileName.Packing.NONE) {
            IOUtils.skip(bytes, from);
        }
        return BoundedInputStream.builder()
                .setInputStream(bytes)
                .setMaxCount(length)
                .get();
    }

    boolean startsAs(FilePosition.Tail tail) throws IOException {
        return mark(0, Math.min(MARK_BYTES, tail.offset())).equals(tail.head());
    }

    /** Whether this has the bytes that were read last, at the same place. */
    boolean reaches(FilePosition.Tail tail) throws IOException {
        return mark(Math.max(0, tail.offset() - MARK_BYTES), tail.offset()).equals(tail.last());
    }

    boolean isShorterThan(FilePosition.Tail tail) throws IOException {
        return mark(tail.offset() - 1, tail.offset()).isEmpty();
    }

    FilePosition.Tail tail(long offset, long lines, boolean unfinished) throws IOException {
        return new FilePosition.Tail(
                name(),
                unfinished ? "" : found.entry().version(),
                offset,
                lines,
                mark(0, Math.min(MARK_BYTES, offset)),
                mark(Math.max(0, offset - MARK_BYTES), offset));
    }

    /** Empty if the file ends before. */
    private String mark(long from, long to) throws IOException {
        if (found.parts().packing() == FileName.Packing.NONE && found.entry().size() < to) {
            return "";
        }
        try (InputStream bytes = open(from, to - from)) {
            byte[] read = bytes.readAllBytes();
            return read.length < to - from ? "" : Checksum.of(read, read.length);
        }
    }

    /** @param closed whether nothing more will be written, so that a last line needs no line end */
    Stretch stretch(long from, boolean closed) throws IOException {
        long most =
                found.parts().packing() == FileName.Packing.NONE ? found.entry().size() - from : Long.MAX_VALUE;
        long read = 0;
        long length = 0;
        long lines = 0;
        if (most > 0) {
            try (InputStream bytes = open(from, most)) {
                byte[] buffer = new byte[1 << 16];
                for (int count = bytes.read(buffer); count >= 0; read += count, count = bytes.read(buffer)) {
                    for (int i = 0; i < count; i++) {
                        if (buffer[i] == '\n') {
                            length = read + i + 1;
                            lines++;
                        }
                    }
                }
            }
        }
        length = closed ? read : length;
        return new Stretch(length, lines, length == 0 ? "" : Checksum.of(open(from, length)), length < read);
    }
}

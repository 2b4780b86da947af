package dev.landfall.filetarget;

import dev.landfall.filesystem.Upload;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Sends bytes to an upload in large pieces, and keeps their size and checksum. Closing it gives an unpublished upload up. */
final class UploadStream extends OutputStream {
    private final Upload upload;
    private final Checksum sum = new CRC32C();
    private final byte[] buffer = new byte[128 * 1024];
    private int held;
    private long size;

    UploadStream(Upload upload) {
        this.upload = upload;
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] from, int offset, int length) {
        sum.update(from, offset, length);
        size += length;
        if (length > buffer.length - held) {
            flush();
        }
        if (length >= buffer.length) {
            upload.write(from, offset, length);
        } else {
            System.arraycopy(from, offset, buffer, held, length);
            held += length;
        }
    }

    /** Copies a stream in pieces as large as the buffer, which takes fewer calls of the system than {@link InputStream#transferTo}. */
    void writeAll(InputStream in) throws IOException {
        flush();
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
            sum.update(buffer, 0, count);
            size += count;
            upload.write(buffer, 0, count);
        }
    }

    @Override
    public void flush() {
        if (held > 0) {
            upload.write(buffer, 0, held);
            held = 0;
        }
    }

    /** Returns the upload with all bytes sent, for the caller to publish or stage. */
    Upload finish() {
        flush();
        return upload;
    }

    long size() {
        return size;
    }

    String checksum() {
        return ExportRecord.checksum(size, sum);
    }

    @Override
    public void close() {
        upload.close();
    }
}

package dev.landfall.files.source;

import dev.landfall.formats.record.Limits;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.utils.InputStreamStatistics;
import org.apache.commons.io.input.ProxyInputStream;

/** Compressed bytes as they unpack, within the limit. */
final class Unpacking extends ProxyInputStream {

    private static final byte[] PARQUET = {'P', 'A', 'R', '1'};

    private final LongSupplier packed;
    private final AtomicLong unpacked;

    /** @param unpacked what has come out of the same file so far */
    Unpacking(InputStream bytes, LongSupplier packed, AtomicLong unpacked) {
        super(bytes);
        this.packed = packed;
        this.unpacked = unpacked;
    }

    /** A file may be several that were compressed one by one and joined. */
    static InputStream of(InputStream raw, FileName.Packing packing) throws IOException {
        if (packing == FileName.Packing.NONE) {
            return raw;
        }
        try {
            InputStream buffered = new BufferedInputStream(raw, 1 << 16);
            buffered.mark(PARQUET.length);
            boolean parquet = Arrays.equals(buffered.readNBytes(PARQUET.length), PARQUET);
            buffered.reset();
            if (parquet) {
                // By a habit of pandas's users, data.parquet.gzip has compressed pages and is not packed as a whole.
                return buffered;
            }
            InputStream bytes = packing == FileName.Packing.GZIP
                    ? GzipCompressorInputStream.builder()
                            .setInputStream(buffered)
                            .setDecompressConcatenated(true)
                            .get()
                    : new BZip2CompressorInputStream(buffered, true);
            return new Unpacking(bytes, ((InputStreamStatistics) bytes)::getCompressedCount, new AtomicLong());
        } catch (IOException | RuntimeException e) {
            raw.close();
            throw e;
        }
    }

    @Override
    protected void afterRead(int count) {
        Limits.checkExpansion(packed.getAsLong(), unpacked.addAndGet(Math.max(0, count)));
    }
}

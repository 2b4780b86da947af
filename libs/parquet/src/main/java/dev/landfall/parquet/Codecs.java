package dev.landfall.parquet;

import com.github.luben.zstd.Zstd;
import dev.landfall.formats.record.BadInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.CompressionCodec;
import org.xerial.snappy.Snappy;

/** Decompresses pages. */
final class Codecs {
    private static final int HADOOP_HEADER = 2 * Integer.BYTES;

    private Codecs() {}

    /** The greatest factor by which a codec's format lets data grow. A page that claims more is damaged. */
    static int greatestExpansion(CompressionCodec codec) {
        return switch (codec) {
            case UNCOMPRESSED -> 1;
            case SNAPPY -> 22;
            case LZ4, LZ4_RAW -> 255;
            case GZIP -> 1032;
            case ZSTD -> 32_768;
            case LZO, BROTLI ->
                throw new BadInput(
                        "it is compressed with %s, which Landfall does not read. Write it with Snappy, gzip, zstd or LZ4"
                                .formatted(codec));
        };
    }

    /** Fills the first so many bytes of the page, and returns whether the compressed bytes hold exactly that many. */
    static boolean decompress(CompressionCodec codec, byte[] packed, int from, int length, byte[] page, int size)
            throws IOException {
        return switch (codec) {
            case UNCOMPRESSED -> {
                System.arraycopy(packed, from, page, 0, size);
                yield length == size;
            }
            // Snappy's native code writes as many bytes as the data says, so that number is checked first.
            case SNAPPY ->
                Snappy.uncompressedLength(packed, from, length) == size
                        && Snappy.uncompress(packed, from, length, page, 0) == size;
            case GZIP -> {
                try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed, from, length), 1 << 14)) {
                    yield in.readNBytes(page, 0, size) == size && in.read() < 0;
                }
            }
            case ZSTD -> Zstd.decompressByteArray(page, 0, size, packed, from, length) == size;
            case LZ4_RAW -> lz4(packed, from, length, page, 0, size) == size;
            case LZ4 ->
                isHadoopFramed(packed, from, length, size)
                        ? hadoopLz4(packed, from, length, page, size)
                        : lz4(packed, from, length, page, 0, size) == size;
            case LZO, BROTLI -> false;
        };
    }

    /** Under the codec's older name, Hadoop writes blocks with their sizes before them, and others write a bare block. */
    private static boolean isHadoopFramed(byte[] packed, int from, int length, int size) {
        ByteBuffer header = ByteBuffer.wrap(packed, from, length);
        return length >= HADOOP_HEADER
                && Integer.compareUnsigned(header.getInt(), size) <= 0
                && Integer.compareUnsigned(header.getInt(), length - HADOOP_HEADER) <= 0;
    }

    private static boolean hadoopLz4(byte[] packed, int from, int length, byte[] page, int size) {
        ByteBuffer blocks = ByteBuffer.wrap(packed, from, length);
        int done = 0;
        while (blocks.hasRemaining()) {
            int blockEnd = done + blocks.getInt();
            while (done < blockEnd) {
                int partLength = blocks.getInt();
                done += lz4(packed, blocks.position(), partLength, page, done, size - done);
                blocks.position(blocks.position() + partLength);
            }
        }
        return done == size;
    }

    private static int lz4(byte[] packed, int from, int length, byte[] page, int at, int room) {
        return LZ4Factory.safeInstance().safeDecompressor().decompress(packed, from, length, page, at, room);
    }
}

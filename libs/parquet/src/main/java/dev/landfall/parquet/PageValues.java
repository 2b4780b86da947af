package dev.landfall.parquet;

import dev.landfall.formats.record.BadInput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * The values of one page. Whatever the encoding, {@link #next} leaves a value in {@link #data} as the plain encoding
 * has it, without its length. Bytes that make no sense cause a runtime exception of any class.
 */
abstract class PageValues {
    byte[] data = new byte[Long.BYTES];
    int at;
    int length;

    abstract void next();

    int asInt() {
        return LittleEndian.getInt(data, at);
    }

    long asLong() {
        return LittleEndian.getLong(data, at);
    }

    /** Decodes the bytes between two places of a page, which has at most so many values. */
    static PageValues of(
            Leaf leaf, Encoding encoding, byte[] page, int from, int to, int count, @Nullable Dictionary dictionary)
            throws IOException {
        Type type = leaf.type();
        require(
                switch (encoding) {
                    case RLE -> type == Type.BOOLEAN;
                    case DELTA_BINARY_PACKED -> type == Type.INT32 || type == Type.INT64;
                    case BYTE_STREAM_SPLIT -> leaf.width() > 0 && (to - from) % leaf.width() == 0;
                    default -> true;
                });
        ByteBuffer in = ByteBuffer.wrap(page, from, to - from);
        return switch (encoding) {
            case PLAIN -> type == Type.BOOLEAN ? new PlainBits(in) : new Plain(leaf.width(), page, from, to);
            case PLAIN_DICTIONARY, RLE_DICTIONARY ->
                new Indexed(Objects.requireNonNull(dictionary), new HybridDecoder(in.get(), page, from + 1, to));
            case RLE -> new RunsOfBits(new HybridDecoder(1, page, from + Integer.BYTES, to));
            case DELTA_BINARY_PACKED -> new DeltaNumbers(deltas(in, count));
            case DELTA_LENGTH_BYTE_ARRAY -> new DeltaBytes(leaf.width(), null, deltas(in, count), in);
            case DELTA_BYTE_ARRAY -> new DeltaBytes(leaf.width(), deltas(in, count), deltas(in, count), in);
            case BYTE_STREAM_SPLIT -> new SplitStreams(leaf.width(), page, from, to);
            default ->
                throw new BadInput("its column %s has the encoding %s, which Landfall does not read"
                        .formatted(leaf.name(), encoding));
        };
    }

    /** Parquet's decoder allocates by the header of the deltas, so the header is checked first. */
    private static DeltaBinaryPackingValuesReader deltas(ByteBuffer in, int most) throws IOException {
        ByteBuffer header = in.duplicate();
        int blockSize = HybridDecoder.readVarInt(header);
        int miniBlocks = HybridDecoder.readVarInt(header);
        int count = HybridDecoder.readVarInt(header);
        require(miniBlocks > 0 && miniBlocks <= blockSize && blockSize <= 1 << 20 && count >= 0 && count <= most);
        require(count / blockSize <= in.remaining());
        ChunkReader.checkMemory((long) count * Long.BYTES);
        ByteBufferInputStream stream = ByteBufferInputStream.wrap(in.slice());
        DeltaBinaryPackingValuesReader reader = new DeltaBinaryPackingValuesReader();
        reader.initFromPage(count, stream);
        in.position(in.limit() - stream.available());
        return reader;
    }

    static void require(boolean sound) {
        if (!sound) {
            throw new IllegalArgumentException("The page is malformed");
        }
    }

    /** A chunk's dictionary page, with the place at which each of its values starts. */
    static final class Dictionary {
        private final byte[] page;
        private final int[] starts;
        private final int lengthBytes;

        Dictionary(Leaf leaf, byte[] page, int size, int count) {
            require(count >= 0 && count <= size);
            this.page = page;
            this.starts = new int[count + 1];
            this.lengthBytes = leaf.width() == Leaf.VARIABLE ? Integer.BYTES : 0;
            Plain values = new Plain(leaf.width(), page, 0, size);
            for (int i = 1; i <= count; i++) {
                values.next();
                starts[i] = values.at + values.length;
            }
        }
    }

    private static final class Plain extends PageValues {
        private final int width;
        private final int end;

        Plain(int width, byte[] page, int from, int to) {
            this.width = width;
            this.end = to;
            data = page;
            at = from;
        }

        @Override
        void next() {
            at += length;
            length = width;
            if (width == Leaf.VARIABLE) {
                length = asInt();
                at += Integer.BYTES;
            }
            require(length >= 0 && length <= end - at);
        }
    }

    private static final class Indexed extends PageValues {
        private final Dictionary dictionary;
        private final HybridDecoder indexes;

        Indexed(Dictionary dictionary, HybridDecoder indexes) {
            this.dictionary = dictionary;
            this.indexes = indexes;
            data = dictionary.page;
        }

        @Override
        void next() {
            int index = indexes.next();
            at = dictionary.starts[index] + dictionary.lengthBytes;
            length = dictionary.starts[index + 1] - at;
        }
    }

    private static final class PlainBits extends PageValues {
        private final ByteBuffer in;
        private int bits = 1;

        PlainBits(ByteBuffer in) {
            this.in = in;
        }

        @Override
        void next() {
            if (bits == 1) {
                // A ninth bit marks where the byte ends.
                bits = 0x100 | (in.get() & 0xFF);
            }
            data[0] = (byte) (bits & 1);
            bits >>= 1;
        }
    }

    private static final class RunsOfBits extends PageValues {
        private final HybridDecoder bits;

        RunsOfBits(HybridDecoder bits) {
            this.bits = bits;
        }

        @Override
        void next() {
            data[0] = (byte) bits.next();
        }
    }

    private static final class DeltaNumbers extends PageValues {
        private final DeltaBinaryPackingValuesReader numbers;

        DeltaNumbers(DeltaBinaryPackingValuesReader numbers) {
            this.numbers = numbers;
        }

        @Override
        void next() {
            LittleEndian.setLong(data, 0, numbers.readLong());
        }
    }

    /** Each value is a prefix of the one before it, if the encoding has prefixes, followed by a suffix of its own. */
    private static final class DeltaBytes extends PageValues {
        private final int width;
        private final @Nullable DeltaBinaryPackingValuesReader prefixes;
        private final DeltaBinaryPackingValuesReader suffixes;
        private final ByteBuffer in;
        private final ByteSink value = new ByteSink();

        DeltaBytes(
                int width,
                @Nullable DeltaBinaryPackingValuesReader prefixes,
                DeltaBinaryPackingValuesReader suffixes,
                ByteBuffer in) {
            this.width = width;
            this.prefixes = prefixes;
            this.suffixes = suffixes;
            this.in = in;
        }

        @Override
        void next() {
            int prefix = prefixes == null ? 0 : prefixes.readInteger();
            int suffix = suffixes.readInteger();
            require(prefix >= 0 && prefix <= length && suffix >= 0 && suffix <= in.remaining());
            value.truncate(prefix);
            value.grow(suffix);
            data = value.data();
            length = value.size();
            in.get(data, prefix, suffix);
            require(width == Leaf.VARIABLE || length == width);
        }
    }

    /** The page has the first bytes of all values, then their second bytes, and so on. */
    private static final class SplitStreams extends PageValues {
        private final byte[] page;
        private final int from;
        private final int count;
        private int index;

        SplitStreams(int width, byte[] page, int from, int to) {
            this.page = page;
            this.from = from;
            this.count = (to - from) / width;
            require(count > 0);
            data = new byte[width];
            length = width;
        }

        @Override
        void next() {
            require(index < count);
            for (int i = 0; i < length; i++) {
                data[i] = page[from + i * count + index];
            }
            index++;
        }
    }
}

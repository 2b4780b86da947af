package dev.landfall.parquet;

import dev.landfall.formats.record.BadInput;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Goes through one leaf's chunks, with one page in memory. It stands at one entry, which has two levels, and has a value
 * if its definition level is the leaf's greatest.
 */
final class ChunkReader {
    /** The definition level after the chunk's last entry. */
    static final int END = -1;

    private static final int HEADER_BUFFER = 2 << 10;

    private final Leaf leaf;
    private final ByteSink compressed;
    private InputStream in = InputStream.nullInputStream();
    private CompressionCodec codec = CompressionCodec.UNCOMPRESSED;
    private long chunkBytes;
    private long leftInChunk;
    private PageValues.@Nullable Dictionary dictionary;

    private byte[] page = {};
    private int valuesFrom;
    private int valuesTo;
    private int pageEntries;
    private int leftInPage;
    private Encoding encoding = Encoding.PLAIN;
    private @Nullable HybridDecoder repetitions;
    private @Nullable HybridDecoder definitions;
    private @Nullable PageValues values;

    private int repetition;
    private int definition = END;

    /** @param compressed a buffer that the readers of one thread share */
    ChunkReader(Leaf leaf, ByteSink compressed) {
        this.leaf = leaf;
        this.compressed = compressed;
    }

    /** Fails with a remedy where a buffer of this size might exhaust the heap. */
    static void checkMemory(long bytes) {
        if (bytes > Runtime.getRuntime().maxMemory() / 4) {
            throw new BadInput(
                    "it has a page of %d MB, which is more than a quarter of the heap. Write it with smaller pages, or raise -Xmx in LANDFALL_JAVA_OPTS"
                            .formatted(bytes >> 20));
        }
    }

    Leaf leaf() {
        return leaf;
    }

    /** Moves to the first entry of a chunk, whose bytes the stream gives. */
    void open(ColumnMetaData chunk, InputStream bytes) throws IOException {
        chunkBytes = chunk.getTotal_compressed_size();
        in = new BufferedInputStream(bytes, HEADER_BUFFER);
        codec = chunk.getCodec();
        leftInChunk = chunk.getNum_values();
        leftInPage = 0;
        dictionary = null;
        advance();
    }

    int repetition() {
        return repetition;
    }

    int definition() {
        return definition;
    }

    /** Decodes the entry's value, which is valid until {@link #advance}. Call it once for each entry that has one. */
    PageValues value() throws IOException {
        if (values == null) {
            values = PageValues.of(leaf, encoding, page, valuesFrom, valuesTo, pageEntries, dictionary);
        }
        values.next();
        return values;
    }

    void advance() throws IOException {
        while (leftInPage == 0) {
            if (leftInChunk == 0) {
                repetition = 0;
                definition = END;
                return;
            }
            readPage();
        }
        leftInPage--;
        repetition = repetitions == null ? 0 : repetitions.next();
        definition = definitions == null ? 0 : definitions.next();
    }

    private void readPage() throws IOException {
        PageHeader header = new PageHeader();
        Footer.parse(header, in, chunkBytes, "the header of a page of the column " + leaf.name());
        int length = header.getCompressed_page_size();
        PageValues.require(length >= 0 && length <= chunkBytes);
        checkMemory(length);
        compressed.truncate(0);
        compressed.grow(length);
        PageValues.require(in.readNBytes(compressed.data(), 0, length) == length);
        if (header.isSetCrc()) {
            CRC32 crc = new CRC32();
            crc.update(compressed.data(), 0, length);
            if ((int) crc.getValue() != header.getCrc()) {
                throw Footer.damaged("a page of the column " + leaf.name() + " does not match its checksum");
            }
        }
        int size = header.getUncompressed_page_size();
        if (header.getType() == PageType.DICTIONARY_PAGE) {
            decompress(codec, 0, size);
            int count = header.getDictionary_page_header().getNum_values();
            dictionary = new PageValues.Dictionary(leaf, page, size, count);
            page = new byte[0];
        } else if (header.getType() == PageType.DATA_PAGE) {
            beginVersion1(header.getData_page_header(), size);
        } else if (header.getType() == PageType.DATA_PAGE_V2) {
            beginVersion2(header.getData_page_header_v2(), size);
        }
    }

    /** The levels are compressed with the values, and each kind has its length before it. */
    private void beginVersion1(DataPageHeader header, int size) {
        decompress(codec, 0, size);
        begin(header.getNum_values(), header.getEncoding(), size);
        repetitions = prefixedLevels(leaf.maxRepetition(), header.getRepetition_level_encoding());
        definitions = prefixedLevels(leaf.maxDefinition(), header.getDefinition_level_encoding());
    }

    private @Nullable HybridDecoder prefixedLevels(int max, Encoding levelEncoding) {
        if (max == 0) {
            return null;
        } else if (levelEncoding != Encoding.RLE) {
            throw new BadInput("its levels have the obsolete encoding %s. Write it again with a newer program"
                    .formatted(levelEncoding));
        }
        int from = valuesFrom + Integer.BYTES;
        valuesFrom = from + LittleEndian.getInt(page, valuesFrom);
        PageValues.require(valuesFrom >= from && valuesFrom <= valuesTo);
        return levels(max, page, from, valuesFrom);
    }

    /** The levels come first and are not compressed, and the header has their lengths. */
    private void beginVersion2(DataPageHeaderV2 header, int size) {
        int middle = header.getRepetition_levels_byte_length();
        int end = middle + header.getDefinition_levels_byte_length();
        PageValues.require(middle >= 0 && end >= middle && end <= compressed.size());
        byte[] levels = Arrays.copyOf(compressed.data(), end);
        repetitions = levels(leaf.maxRepetition(), levels, 0, middle);
        definitions = levels(leaf.maxDefinition(), levels, middle, end);
        decompress(header.isIs_compressed() ? codec : CompressionCodec.UNCOMPRESSED, end, size - end);
        begin(header.getNum_values(), header.getEncoding(), size - end);
    }

    private static @Nullable HybridDecoder levels(int max, byte[] data, int from, int to) {
        return max == 0 ? null : new HybridDecoder(BytesUtils.getWidthFromMaxInt(max), data, from, to);
    }

    private void begin(int entries, Encoding valueEncoding, int size) {
        PageValues.require(entries >= 0 && entries <= leftInChunk);
        leftInChunk -= entries;
        leftInPage = entries;
        pageEntries = entries;
        encoding = valueEncoding;
        values = null;
        valuesFrom = 0;
        valuesTo = size;
    }

    private void decompress(CompressionCodec pageCodec, int from, int size) {
        int length = compressed.size() - from;
        PageValues.require(size >= 0 && size <= (long) length * Codecs.greatestExpansion(pageCodec));
        if (size > page.length) {
            checkMemory(size);
            page = new byte[size];
        }
        try {
            PageValues.require(size == 0 || Codecs.decompress(pageCodec, compressed.data(), from, length, page, size));
        } catch (IOException e) {
            throw Footer.damaged("a page of the column " + leaf.name() + " cannot be decompressed");
        }
    }
}

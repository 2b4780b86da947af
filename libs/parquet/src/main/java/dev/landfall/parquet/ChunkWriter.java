package dev.landfall.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Set;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;

/**
 * Writes one leaf's chunks. It collects values in the plain encoding, and encodes a whole page of them at a time, so the
 * last row can still be taken back. A chunk uses a dictionary for as long as that makes its pages smaller.
 */
final class ChunkWriter {
    private static final int DICTIONARY_BYTES = 512 << 10;

    private final Leaf leaf;
    private final int width;
    private ByteSink plain = new ByteSink();
    private ByteSink definitions = new ByteSink();
    private ByteSink repetitions = new ByteSink();
    private int rowStart;
    private int rowStartLevel;

    private PageBuffer pages = new PageBuffer();
    private DictionaryEncoder dictionary = new DictionaryEncoder();
    private ChunkStatistics statistics;
    private final Set<Encoding> encodings = EnumSet.noneOf(Encoding.class);

    /** How many of the dictionary's values the finished pages use. */
    private int dictionaryEntries;

    private long levels;
    private long nulls;

    ChunkWriter(Leaf leaf) {
        this.leaf = leaf;
        this.width = leaf.width();
        this.statistics = new ChunkStatistics(leaf);
    }

    /** Adds the levels of a NULL, or of an empty list, somewhere on the path to this leaf. */
    void addLevels(int repetition, int definition) {
        definitions.write(definition);
        if (leaf.maxRepetition() > 0) {
            repetitions.write(repetition);
        }
    }

    /** Adds the levels of a value, and returns the buffer to which the caller must add it in the plain encoding. */
    ByteSink addValue(int repetition) {
        addLevels(repetition, leaf.maxDefinition());
        return plain;
    }

    void keepRow() {
        rowStart = plain.size();
        rowStartLevel = definitions.size();
    }

    void dropRow() {
        plain.truncate(rowStart);
        definitions.truncate(rowStartLevel);
        repetitions.truncate(Math.min(rowStartLevel, repetitions.size()));
    }

    /** The bytes that have been collected for the next page. */
    int pendingBytes() {
        return plain.size() + definitions.size();
    }

    /** About how many bytes the chunk would have if it ended now. */
    long size() {
        return pages.size() + dictionary.pageSize(dictionaryEntries) + plain.size() / 2;
    }

    long memory() {
        return pages.size() + dictionary.memory() + plain.data().length + 2L * definitions.data().length;
    }

    /** Ends the page, between two rows. The two buffers are overwritten. */
    void endPage(ByteSink page, ByteSink scratch) throws IOException {
        int count = definitions.size();
        if (count == 0) {
            return;
        }
        page.truncate(0);
        writeLevels(repetitions, leaf.maxRepetition(), page);
        writeLevels(definitions, leaf.maxDefinition(), page);
        int values = 0;
        for (int i = 0; i < count; i++) {
            values += definitions.data()[i] == leaf.maxDefinition() ? 1 : 0;
        }
        Encoding encoding = writeValues(values, page);
        encodings.add(encoding);
        PageHeader header = new PageHeader()
                .setType(PageType.DATA_PAGE)
                .setData_page_header(new DataPageHeader(count, encoding, Encoding.RLE, Encoding.RLE));
        pages.add(header, page.data(), page.size(), scratch);
        levels += count;
        nulls += count - values;
        rowStart = 0;
        rowStartLevel = 0;
        dropRow();
    }

    private static void writeLevels(ByteSink from, int max, ByteSink page) throws IOException {
        if (max == 0) {
            return;
        }
        try (RunLengthBitPackingHybridEncoder encoder = encoder(BytesUtils.getWidthFromMaxInt(max))) {
            for (int i = 0; i < from.size(); i++) {
                encoder.writeInt(from.data()[i]);
            }
            int lengthAt = page.grow(Integer.BYTES);
            encoder.toBytes().writeAllTo(page);
            LittleEndian.setInt(page.data(), lengthAt, page.size() - lengthAt - Integer.BYTES);
        }
    }

    private Encoding writeValues(int count, ByteSink page) throws IOException {
        if (leaf.type() == Type.BOOLEAN) {
            writeBooleans(page);
        } else if (count > 0 && usesDictionary() && writeDictionaryIndexes(count, page)) {
            return Encoding.RLE_DICTIONARY;
        } else {
            page.write(plain.data(), 0, plain.size());
        }
        statistics.add(plain.data(), 0, plain.size());
        return Encoding.PLAIN;
    }

    private void writeBooleans(ByteSink page) {
        for (int first = 0; first < plain.size(); first += Byte.SIZE) {
            int bits = 0;
            for (int i = first; i < Math.min(first + Byte.SIZE, plain.size()); i++) {
                bits |= plain.data()[i] << (i - first);
            }
            page.write(bits);
        }
    }

    /** Values that the finished pages do not use are left by a page that did not pay, and they end the dictionary. */
    private boolean usesDictionary() {
        return dictionary.count() == dictionaryEntries && dictionary.pageSize(dictionaryEntries) < DICTIONARY_BYTES;
    }

    /** Writes nothing, and returns false, if most of the values are new. */
    private boolean writeDictionaryIndexes(int count, ByteSink page) throws IOException {
        byte[] data = plain.data();
        int[] indexes = new int[count];
        int mostEntries = dictionaryEntries + count / 2;
        for (int i = 0, at = 0; i < count; i++) {
            int end = at + (width == Leaf.VARIABLE ? Integer.BYTES + LittleEndian.getInt(data, at) : width);
            indexes[i] = dictionary.add(data, at, end);
            if (dictionary.count() > mostEntries) {
                return false;
            }
            at = end;
        }
        dictionaryEntries = dictionary.count();
        int bitWidth = Math.max(1, BytesUtils.getWidthFromMaxInt(dictionaryEntries - 1));
        try (RunLengthBitPackingHybridEncoder encoder = encoder(bitWidth)) {
            for (int index : indexes) {
                encoder.writeInt(index);
            }
            page.write(bitWidth);
            encoder.toBytes().writeAllTo(page);
        }
        return true;
    }

    private static RunLengthBitPackingHybridEncoder encoder(int bitWidth) {
        return new RunLengthBitPackingHybridEncoder(bitWidth, 1 << 10, 1 << 20, HeapByteBufferAllocator.getInstance());
    }

    /** Writes the chunk, whose last page must have ended, and starts the next one. */
    ColumnChunk writeChunk(ParquetOutput out, ByteSink scratch) throws IOException {
        long start = out.position();
        PageBuffer head = new PageBuffer();
        if (dictionaryEntries > 0) {
            int size = dictionary.pageSize(dictionaryEntries);
            PageHeader header = new PageHeader()
                    .setType(PageType.DICTIONARY_PAGE)
                    .setDictionary_page_header(new DictionaryPageHeader(dictionaryEntries, Encoding.PLAIN));
            head.add(header, dictionary.page(), size, scratch);
            statistics.add(dictionary.page(), 0, size);
            encodings.add(Encoding.PLAIN);
        }
        head.writeTo(out);
        pages.writeTo(out);
        encodings.add(Encoding.RLE);
        ColumnMetaData metadata = new ColumnMetaData(
                        leaf.type(),
                        new ArrayList<>(encodings),
                        leaf.path(),
                        CompressionCodec.SNAPPY,
                        levels,
                        head.uncompressedSize() + pages.uncompressedSize(),
                        head.size() + pages.size(),
                        start + head.size())
                .setStatistics(statistics.finish(nulls));
        if (dictionaryEntries > 0) {
            metadata.setDictionary_page_offset(start);
        }
        reset();
        return new ColumnChunk(0).setMeta_data(metadata);
    }

    /** Forgets the chunk, and lets go of its memory. */
    void reset() {
        plain = new ByteSink();
        definitions = new ByteSink();
        repetitions = new ByteSink();
        pages = new PageBuffer();
        dictionary = new DictionaryEncoder();
        statistics = new ChunkStatistics(leaf);
        encodings.clear();
        dictionaryEntries = 0;
        levels = 0;
        nulls = 0;
    }
}

package dev.landfall.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.format.FieldRepetitionType.OPTIONAL;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.row.Reject;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.deltastrings.DeltaByteArrayWriter;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Float16Type;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Forms that Spark, Hive and Arrow write and DuckDB does not. Each file is built here, with pages of version 2. */
class OtherWritersTest {
    private static final long JULIAN_1970 = 2_440_588;

    @TempDir
    Path folder;

    private final FileMetaData footer = new FileMetaData().setVersion(1).setCreated_by("parquet-mr version 1.13.1");
    private CompressionCodec codec = CompressionCodec.UNCOMPRESSED;
    private Encoding encoding = Encoding.PLAIN;

    /** A leaf's one page. Each level is a digit, and a leaf that has no levels of a kind has an empty text. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Page(String repetitions, String definitions, byte[] values) {}

    @Test
    void int96IsSparksInstantAndAnybodyElsesLocalTime() throws IOException {
        byte[] values = ByteBuffer.allocate(48)
                .order(LITTLE_ENDIAN)
                .putLong(86_399_999_999_000L)
                .putInt((int) JULIAN_1970 - 1)
                .putLong(0)
                .putInt(5_373_484)
                .putLong(1)
                .putInt((int) JULIAN_1970)
                .putLong(0)
                .putInt(2_000_000)
                .array();
        List<SchemaElement> schema = List.of(leaf("c", REQUIRED, Type.INT96));

        Rows hive = read(4, schema, new Page("", "", values));
        footer.setKey_value_metadata(List.of(new KeyValue("org.apache.spark.sql.parquet.row.metadata")));
        Rows oldSpark = read(4, schema, new Page("", "", values));

        assertThat(hive.column(0))
                .containsExactly("1969-12-31 23:59:59.999999", "9999-12-31 00:00:00", "0763-09-18 00:00:00");
        assertThat(hive.rejects()).extracting(Reject::row).containsExactly("{\"c\":\"1970-01-01 00:00:00.000000001\"}");
        assertThat(oldSpark.column(0)).containsExactly("1969-12-31 23:59:59.999999+00", "9999-12-31 00:00:00+00");
        assertThat(oldSpark.rejects().get(1).reason()).contains("row 4", "legacy calendar");
    }

    @Test
    void float16AndDecimalsOfAnyLength() throws IOException {
        SchemaElement half = leaf("h", REQUIRED, Type.FIXED_LEN_BYTE_ARRAY)
                .setType_length(2)
                .setLogicalType(LogicalType.FLOAT16(new Float16Type()));
        SchemaElement decimal = leaf("d", REQUIRED, Type.BYTE_ARRAY)
                .setConverted_type(ConvertedType.DECIMAL)
                .setPrecision(50)
                .setScale(2);

        Rows rows = read(
                4,
                List.of(half, decimal),
                new Page("", "", hex("003c 0180 ff7b 00fc")),
                new Page(
                        "",
                        "",
                        hex("01000000 ff 02000000 00ff 09000000 008000000000000000 09000000 ff8000000000000000")));

        assertThat(rows.column(0)).containsExactly("1.0", "-5.9604645E-8", "65504.0", "-Infinity");
        assertThat(rows.column(1)).containsExactly("-0.01", "2.55", "92233720368547758.08", "-92233720368547758.08");
    }

    @Test
    void olderListsAndMaps() throws IOException {
        Page list = new Page("0100", "2210", hex("01000000 02000000"));
        SchemaElement head = group("c", OPTIONAL, 1).setConverted_type(ConvertedType.LIST);
        SchemaElement x = leaf("x", REQUIRED, Type.INT32);

        assertThat(read(3, List.of(head, leaf("element", REPEATED, Type.INT32)), list)
                        .column(0))
                .containsExactly("[1,2]", "[]", null);
        assertThat(read(3, List.of(head, group("bag", REPEATED, 1), x), list).column(0))
                .containsExactly("[1,2]", "[]", null);
        for (String name : List.of("array", "c_tuple")) {
            assertThat(read(3, List.of(head, group(name, REPEATED, 1), x), list).column(0))
                    .containsExactly("[{\"x\":1},{\"x\":2}]", "[]", null);
        }
        assertThat(read(2, List.of(leaf("c", REPEATED, Type.INT32)), new Page("010", "110", list.values()))
                        .column(0))
                .containsExactly("[1,2]", "[]");
        List<SchemaElement> map = List.of(
                group("c", OPTIONAL, 1).setConverted_type(ConvertedType.MAP_KEY_VALUE),
                group("map", REPEATED, 2),
                leaf("key", REQUIRED, Type.INT32),
                x);
        assertThat(read(3, map, list, list).column(0)).containsExactly("{\"1\":1,\"2\":2}", "{}", null);
        assertThat(read(3, map, new Page("0100", "2210", hex("01000000 01000000")), list)
                        .rejects())
                .hasSize(1);
    }

    @Test
    void textsWithSharedPrefixesInHadoopsLz4() throws IOException {
        List<String> words = List.of("land", "landfall", "", "landing");
        try (ValuesWriter writer = new DeltaByteArrayWriter(64, 1024, HeapByteBufferAllocator.getInstance())) {
            words.forEach(word -> writer.writeBytes(Binary.fromConstantByteArray(word.getBytes(UTF_8))));
            ByteSink values = new ByteSink();
            writer.getBytes().writeAllTo(values);
            encoding = Encoding.DELTA_BYTE_ARRAY;
            codec = CompressionCodec.LZ4;
            SchemaElement text = leaf("c", OPTIONAL, Type.BYTE_ARRAY).setConverted_type(ConvertedType.UTF8);

            Rows rows = read(5, List.of(text), new Page("", "11011", Arrays.copyOf(values.data(), values.size())));

            assertThat(rows.column(0)).containsExactly("land", "landfall", null, "", "landing");
        }
    }

    private static SchemaElement leaf(String name, FieldRepetitionType repetition, Type type) {
        return new SchemaElement(name).setRepetition_type(repetition).setType(type);
    }

    private static SchemaElement group(String name, FieldRepetitionType repetition, int children) {
        return new SchemaElement(name).setRepetition_type(repetition).setNum_children(children);
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    private Rows read(int rows, List<SchemaElement> elements, Page... pages) throws IOException {
        Path path = folder.resolve("t.parquet");
        List<SchemaElement> leaves =
                elements.stream().filter(SchemaElement::isSetType).toList();
        int columns = elements.size()
                - elements.stream().mapToInt(SchemaElement::getNum_children).sum();
        try (OutputStream file = Files.newOutputStream(path)) {
            ParquetOutput out = new ParquetOutput(file);
            List<ColumnChunk> chunks = new ArrayList<>();
            for (int i = 0; i < pages.length; i++) {
                long start = out.position();
                int entries = Math.max(rows, pages[i].definitions().length());
                write(pages[i], entries, rows, out);
                long size = out.position() - start;
                chunks.add(new ColumnChunk(0)
                        .setMeta_data(new ColumnMetaData(
                                leaves.get(i).getType(), List.of(), List.of(), codec, entries, size, size, start)));
            }
            out.endRowGroup(chunks, rows);
            out.finish(footer.setSchema(Stream.concat(Stream.of(group("root", REQUIRED, columns)), elements.stream())
                    .toList()));
        }
        return Rows.read(path);
    }

    private void write(Page page, int entries, int rows, OutputStream out) throws IOException {
        byte[] repetitions = runsOfOne(page.repetitions());
        byte[] definitions = runsOfOne(page.definitions());
        byte[] values = page.values();
        if (codec == CompressionCodec.LZ4) {
            byte[] block = LZ4Factory.safeInstance().fastCompressor().compress(values);
            values = ByteBuffer.allocate(8 + block.length)
                    .putInt(values.length)
                    .putInt(block.length)
                    .put(block)
                    .array();
        }
        int levels = repetitions.length + definitions.length;
        Util.writePageHeader(
                new PageHeader(PageType.DATA_PAGE_V2, levels + page.values().length, levels + values.length)
                        .setData_page_header_v2(new DataPageHeaderV2(
                                entries, 0, rows, encoding, definitions.length, repetitions.length)),
                out);
        out.write(repetitions);
        out.write(definitions);
        out.write(values);
    }

    private static byte[] runsOfOne(String levels) {
        return hex(levels.replaceAll("\\d", "020$0"));
    }
}

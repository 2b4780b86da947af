package dev.landfall.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.parquet.format.AesGcmV1;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.EncryptionAlgorithm;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BadValuesAndFilesTest {
    private static final TableSchema TEXTS = Rows.table(List.of(Column.of("s", DataType.of(TypeKind.TEXT))));

    private Path path;

    @BeforeEach
    void choosePath(@TempDir Path folder) {
        path = folder.resolve("t.parquet");
    }

    @Test
    void aRowThatParquetCannotHoldLeavesNothingInAnyColumn() throws IOException {
        TableSchema table = Rows.table(List.of(
                Column.of("l", DataType.array(DataType.of(TypeKind.DATE))),
                Column.of("n", DataType.decimal(20, 1)),
                Column.of("ts", DataType.of(TypeKind.LOCAL_DATETIME))));
        String day = "2026-01-31";

        Rows written = Rows.write(
                path,
                table,
                List.of(
                        List.of(List.of(day), "1.0", day),
                        List.of(List.of(day, "infinity"), "2.0", day),
                        List.of(List.of(day, day), "NaN", day),
                        List.of(List.of(), "4.0", "294276-01-01"),
                        List.of(List.of(), "5.0", day)));

        assertThat(written.rejects())
                .extracting(Reject::reason)
                .containsExactly(
                        "Parquet's date cannot hold infinity.",
                        "Parquet's decimal cannot hold NaN.",
                        "Parquet's timestamp ends in the year 294247.");
        assertThat(Rows.read(path).texts())
                .containsExactly(written.texts().get(0), written.texts().get(4));
    }

    @Test
    void textThatIsNotUtf8IsAReject() throws IOException {
        RowBatchBuilder rows = new RowBatchBuilder(TEXTS);
        for (String hex : List.of("e9", "80", "c0af", "eda080", "f4908080", "6161616161616161e8aa", "ff", "efbfbd")) {
            byte[] bytes = HexFormat.of().parseHex(hex);
            rows.beginRow();
            rows.putUtf8(bytes, 0, bytes.length);
            rows.endRow();
        }
        try (ParquetRowWriter writer = new ParquetRowWriter(TEXTS, OutputStream.nullOutputStream())) {
            assertThat(writer.write(rows.build()))
                    .extracting(Reject::position)
                    .containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L);
        }
    }

    @Test
    void decimalsOfANarrowerTypeGetTheFilesScale() throws IOException {
        RowBatchBuilder rows = new RowBatchBuilder(Rows.table(List.of(Column.of("n", DataType.decimal(4, 1)))));
        rows.addRow(List.of("1.5"));
        try (OutputStream out = Files.newOutputStream(path);
                ParquetRowWriter writer =
                        new ParquetRowWriter(Rows.table(List.of(Column.of("n", DataType.decimal(9, 3)))), out)) {
            writer.write(rows.build());
            writer.finish();
        }
        assertThat(Rows.read(path).column(0)).containsExactly("1.500");
    }

    @Test
    void eachKindOfBadFileIsNamed() throws IOException {
        Rows.write(path, TEXTS, List.of(List.of("a text of some length")));
        byte[] whole = Files.readAllBytes(path);

        assertFails(Arrays.copyOf(whole, whole.length - 1), "it is cut short");
        assertFails(Arrays.copyOfRange(whole, 1, 30), "it is not a Parquet file");
        assertFails(changed(whole, whole.length - 1, 'E'), "it is encrypted");
        assertFails(changed(whole, whole.length - 5, 0x7F), "its footer does not fit");
        assertFails(changed(whole, 45, '?'), "does not match its checksum");
        assertFails(
                withFooter(
                        whole,
                        footer -> footer.setEncryption_algorithm(EncryptionAlgorithm.AES_GCM_V1(new AesGcmV1()))),
                "it is encrypted");
        assertFails(withFooter(whole, footer -> footer.setNum_rows(2)), "fewer rows than its footer counts");
        assertFails(
                withFooter(
                        whole,
                        footer -> footer.setNum_rows(Long.MAX_VALUE)
                                .getRow_groups()
                                .get(0)
                                .setNum_rows(Long.MAX_VALUE)),
                "its pages are malformed near row 2");
        assertFails(
                withFooter(whole, footer -> firstChunk(footer).setTotal_compressed_size(1L << 40)),
                "lie outside the file");
        assertFails(
                withFooter(whole, footer -> firstChunk(footer).setCodec(CompressionCodec.BROTLI)),
                "compressed with BROTLI");
    }

    /** DuckDB writes no checksums, so the damage reaches every decoder. Some of it changes only values. */
    @Test
    void randomDamageCausesNoFailureButAClearOne() throws IOException {
        int refused = 0;
        for (String options : List.of(
                "compression uncompressed", "compression uncompressed, parquet_version v2", "compression snappy")) {
            Duck.run("""
                    copy (select range id, 'w' || range %% 3 word, md5(range::text)[:3] code, range / 7 share, range %% 2 = 0 even,
                      [{'m': map {range: range::decimal(30,2)}}] nested from range(40)) to '%s' (%s)""".formatted(path, options));
            byte[] whole = Files.readAllBytes(path);
            Random random = new Random(options.length());
            for (int i = 0; i < 700; i++) {
                Files.write(path, changed(whole, random.nextInt(whole.length), random.nextInt(256)));
                Throwable failure = catchThrowable(() -> Rows.read(path));
                if (failure != null) {
                    assertThat(failure)
                            .isInstanceOf(LandfallException.class)
                            .hasMessageContaining("t.parquet cannot be read: ");
                    refused++;
                }
            }
        }
        assertThat(refused).isGreaterThan(300);
    }

    private void assertFails(byte[] file, String message) throws IOException {
        Files.write(path, file);
        assertThatThrownBy(() -> Rows.read(path))
                .isInstanceOf(LandfallException.class)
                .hasMessageContaining(message);
    }

    private static byte[] changed(byte[] file, int at, int value) {
        byte[] copy = file.clone();
        copy[at] = (byte) value;
        return copy;
    }

    private static ColumnMetaData firstChunk(FileMetaData footer) {
        return footer.getRow_groups().get(0).getColumns().get(0).getMeta_data();
    }

    private static byte[] withFooter(byte[] file, Consumer<FileMetaData> change) throws IOException {
        int length = LittleEndian.getInt(file, file.length - 8);
        int start = file.length - 8 - length;
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(file, start, length));
        change.accept(footer);
        ByteSink out = new ByteSink();
        out.write(file, 0, start);
        Util.writeFileMetaData(footer, out);
        out.writeInt(out.size() - start);
        out.write(Footer.magic());
        return Arrays.copyOf(out.data(), out.size());
    }
}

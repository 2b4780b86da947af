package dev.landfall.files.fields;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.formats.read.CsvParser;
import dev.landfall.formats.read.Readers;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Token;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;

/** The records of one file, or of all the files in a zip archive. */
final class TextFile implements AutoCloseable {

    private final Path file;
    private final TextSettings settings;
    private final Charset charset;
    private final InputStream bytes;
    private final boolean trims;
    private CsvParser.Rows rows = () -> null;
    private boolean begun;
    private long line;

    TextFile(Path file, TextSettings settings) {
        this.file = file;
        this.settings = settings;
        this.trims = settings.trims();
        this.charset = settings.charset();
        try {
            this.bytes = unpacked(new BufferedInputStream(Files.newInputStream(file)));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private InputStream unpacked(InputStream raw) throws IOException {
        try {
            return settings.compression() == null
                    ? raw
                    : switch (settings.compression()) {
                        case GZIP ->
                            GzipCompressorInputStream.builder()
                                    .setInputStream(raw)
                                    .setDecompressConcatenated(true)
                                    .get();
                        case BZIP2 -> new BZip2CompressorInputStream(raw, true);
                        case ZIP -> {
                            // Read as a stream, an archive that is cut short can look whole. Its directory is at its
                            // end.
                            new ZipFile(file.toFile(), StandardCharsets.ISO_8859_1).close();
                            yield new ZipInputStream(raw, StandardCharsets.ISO_8859_1);
                        }
                    };
        } catch (IOException e) {
            raw.close();
            throw e;
        }
    }

    /** Where the last record stands, for a reject. */
    String place() {
        return file + ", line " + (line + settings.firstLine() - 1) + ": ";
    }

    /** The fields of the next record, or null after the last. */
    @Nullable
    List<String> next() {
        try {
            Cells row;
            while ((row = rows.next()) == null) {
                if (bytes instanceof ZipInputStream zip ? zip.getNextEntry() == null : begun) {
                    return null;
                }
                begun = true;
                rows = parse();
            }
            line = row.line();
            return fields(row);
        } catch (IOException | CsvParser.Malformed | BadInput e) {
            throw failure(e);
        }
    }

    private List<String> fields(Cells row) {
        List<String> fields = new ArrayList<>(row.width());
        for (int place = 0; place < row.width(); place++) {
            String text = row.text(place);
            fields.add(trims && !text.isEmpty() && row.token(place) != Token.QUOTED ? text.trim() : text);
        }
        return fields;
    }

    private CsvParser.Rows parse() throws IOException {
        BufferedReader text = new BufferedReader(Readers.text(bytes, charset));
        for (int skipped = 1; skipped < settings.firstLine(); skipped++) {
            text.readLine();
        }
        return new CsvParser(settings.separator(), settings.quote())
                .trimAroundQuotes(trims && !settings.separator().isBlank())
                .parse(text);
    }

    private LandfallException failure(Exception cause) {
        return new LandfallException(
                LandfallException.Kind.FAILED,
                file + " cannot be read: "
                        + (cause instanceof CharacterCodingException
                                ? Readers.wrongBytes(charset)
                                : cause instanceof IOException
                                        ? "it is unreadable, cut short, or not packed as " + FieldOptions.COMPRESSION
                                                + " says"
                                        : "the row after line " + line
                                                + " is too long, or has a quote that is never closed or text after a closing one")
                        + ".",
                cause);
    }

    @Override
    public void close() {
        try {
            bytes.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }
}

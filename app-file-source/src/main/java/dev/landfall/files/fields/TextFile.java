package dev.landfall.files.fields;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldModifier;
import de.siegmar.fastcsv.reader.FieldModifiers;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.FieldOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.formats.option.FormatOptions;
import dev.landfall.formats.read.CsvRow;
import dev.landfall.formats.read.Readers;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;

/** The records of one file, or of all the files in a zip archive. */
final class TextFile implements AutoCloseable {
    private static final FieldModifier TRIMMING = new FieldModifier() {
        @Override
        public String modify(long startingLine, int place, boolean quoted, String field) {
            return quoted ? field : field.trim();
        }
    };

    private final Path file;
    private final Options options;
    private final Charset charset;
    private final InputStream bytes;
    private Iterator<CsvRecord> records = Collections.emptyIterator();
    private boolean begun;
    private long line;

    TextFile(Path file, Options options) {
        this.file = file;
        this.options = options;
        this.charset = options.value(FormatOptions.ENCODING);
        try {
            this.bytes = unpacked(new BufferedInputStream(Files.newInputStream(file)));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private InputStream unpacked(InputStream raw) throws IOException {
        try {
            return !options.has(FieldOptions.COMPRESSION)
                    ? raw
                    : switch (options.get(FieldOptions.COMPRESSION).orElseThrow()) {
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

    /** Where a record stands, for a reject. */
    String place(CsvRecord record) {
        return file + ", line "
                + (record.getStartingLineNumber()
                        + options.get(FormatOptions.DATA_ROW).orElse(1)
                        - 1) + ": ";
    }

    /** The next record, or null after the last. */
    @Nullable
    CsvRecord next() {
        try {
            while (!records.hasNext()) {
                if (bytes instanceof ZipInputStream zip ? zip.getNextEntry() == null : begun) {
                    return null;
                }
                begun = true;
                records = parse();
            }
            CsvRecord record = records.next();
            line = record.getStartingLineNumber();
            return record;
        } catch (IOException | UncheckedIOException | CsvParseException e) {
            throw failure(e);
        }
    }

    private Iterator<CsvRecord> parse() throws IOException {
        BufferedReader text = new BufferedReader(Readers.text(bytes, charset));
        for (int skipped = 1; skipped < options.get(FormatOptions.DATA_ROW).orElse(1); skipped++) {
            text.readLine();
        }
        boolean trims = options.isOn(FieldOptions.TRIM_FIELDS);
        String separator = options.get(FormatOptions.SEPARATOR).orElse(",");
        return CsvRow.parser(separator, options.value(FormatOptions.QUOTE))
                .trimWhitespacesAroundQuotes(trims && !separator.isBlank())
                .build(
                        CsvRecordHandler.of(handler -> handler.fieldModifier(trims ? TRIMMING : FieldModifiers.NOP)),
                        text)
                .iterator();
    }

    private LandfallException failure(Exception cause) {
        Throwable root = cause instanceof IOException ? cause : requireNonNullElse(cause.getCause(), cause);
        return new LandfallException(
                LandfallException.Kind.FAILED,
                file + " cannot be read: "
                        + (root instanceof CharacterCodingException
                                ? Readers.wrongBytes(charset)
                                : root instanceof IOException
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

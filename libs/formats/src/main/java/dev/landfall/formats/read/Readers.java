package dev.landfall.formats.read;

import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.Input;
import dev.landfall.formats.record.Names;
import dev.landfall.formats.record.ReadSettings;
import dev.landfall.formats.record.RecordReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.BitSet;

/** Opens the reader of an input's format. */
public final class Readers {

    private Readers() {}

    public static RecordReader open(Input input, ReadSettings settings, Names names) throws IOException {
        BoundedReader bytes = new BoundedReader(input.opener().open());
        try {
            // In the middle of a log, such bytes are only a bad line.
            if (input.format() != Format.XLSX && input.format() != Format.PARQUET && input.linesBefore() == 0) {
                MagicBytes.refuse(bytes);
            }
            Charset charset = settings.charset(input);
            return switch (input.format()) {
                case CSV, TSV, XLSX -> sheet(input, bytes, settings, names);
                case JSON -> JsonDocument.open(input, bytes, settings, names);
                case JSONL -> new JsonLines(new Lines(bytes, charset), settings, names);
                case XML -> XmlDocument.open(input, bytes, settings, names);
                case LINES -> new LogLines(new Lines(bytes, charset), new LinePattern(settings, names));
                case PARQUET ->
                    throw new BadInput("Parquet is read only as a file of its own. Unpack it, or save it as a file");
            };
        } catch (IOException | RuntimeException e) {
            bytes.close();
            throw e;
        }
    }

    private static RecordReader sheet(Input input, BoundedReader bytes, ReadSettings settings, Names names)
            throws IOException {
        BitSet totals = null;
        if (settings.totals() == ReadSettings.TotalRows.SKIP) {
            try (BoundedReader once = new BoundedReader(input.opener().open())) {
                totals = SheetReader.totalsIn(grid(input, once, settings), settings, names);
            }
        }
        return new SheetReader(grid(input, bytes, settings), settings, names, totals);
    }

    private static Grid grid(Input input, BoundedReader bytes, ReadSettings settings) throws IOException {
        return input.format() == Format.XLSX
                ? XlsxGrid.open(bytes, settings.sheet())
                : new CsvGrid(input, bytes, settings);
    }

    /** Text that throws {@link CharacterCodingException} rather than be garbled, without its byte order mark. */
    public static Reader text(InputStream bytes, Charset charset) throws IOException {
        PushbackReader text = new PushbackReader(new InputStreamReader(bytes, charset.newDecoder()));
        int first = text.read();
        if (first >= 0 && first != '\uFEFF') {
            text.unread(first);
        }
        return text;
    }

    public static String wrongBytes(Charset charset) {
        return "it is not text in " + charset + ". Name its encoding, such as --encoding GBK, windows-1252 or UTF-16";
    }
}

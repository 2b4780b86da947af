package dev.landfall.formats.read;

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

/** Opens the reader of an input's format. */
public final class Readers {

    private Readers() {}

    public static RecordReader open(Input input, ReadSettings settings, Names names) throws IOException {
        if (input.format() == Format.XLSX) {
            return new SheetReader(
                    XlsxGrid.open(new Metered(input.opener().open()), settings.sheet()), settings, names);
        }
        Metered bytes = new Metered(input.opener().open());
        try {
            Charset charset = Encodings.of(input, bytes, settings);
            return switch (input.format()) {
                case JSON -> JsonDocument.open(input, bytes, charset, settings, names);
                case JSONL -> new JsonLines(new Lines(bytes, charset), settings, names);
                case XML -> XmlDocument.open(input, bytes, settings, names);
                case LINES -> new LogLines(new Lines(bytes, charset), new LinePattern(settings, names));
                default -> new SheetReader(CsvGrid.open(bytes, charset, input.format(), settings), settings, names);
            };
        } catch (IOException | RuntimeException e) {
            bytes.close();
            throw e;
        }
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

    /** As {@link #text}, of bytes that are read to their end, and so can show that they are in another encoding. */
    static Reader wholeText(InputStream bytes, Charset charset) throws IOException {
        return text(MislabelledUtf8.refused(bytes, charset), charset);
    }

    public static String wrongBytes(Charset charset) {
        return "it is not text in " + charset + ". Name its encoding, such as --encoding GBK, windows-1252 or UTF-16";
    }
}

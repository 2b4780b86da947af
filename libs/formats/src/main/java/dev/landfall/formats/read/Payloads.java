package dev.landfall.formats.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.formats.model.Model;
import dev.landfall.formats.record.Arrangement;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.Input;
import dev.landfall.formats.record.Limits;
import dev.landfall.formats.record.Names;
import dev.landfall.formats.record.ReadSettings;
import dev.landfall.formats.record.RecordReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Reads the records of messages, one message after another. Not thread-safe. */
public final class Payloads {

    private interface Parser {
        void read(String text, Consumer<Cells> each) throws IOException;
    }

    private final ReadSettings settings;
    private final Charset charset;
    private final Parser parser;

    public Payloads(ReadSettings settings, Names names) {
        this.settings = settings;
        this.charset = requireNonNullElse(settings.encoding(), UTF_8);
        Format format = requireNonNullElse(settings.format(), settings.pattern() == null ? Format.JSON : Format.LINES);
        this.parser = switch (format) {
            case JSON, JSONL -> {
                JsonText json = new JsonText(settings, names);
                yield (text, each) -> json.read(text, 1, each);
            }
            case CSV, TSV -> csv(requireNonNullElse(settings.separator(), format == Format.TSV ? "\t" : ","), names);
            case LINES -> {
                LinePattern pattern = new LinePattern(settings, names);
                yield (text, each) ->
                        each.accept(Optional.ofNullable(pattern.match(1, text.replaceFirst("\\r?\\n\\z", "")))
                                .orElseThrow(() -> new BadInput("it does not match the pattern")));
            }
            case XML -> xml(new XmlFields(settings, names));
            case XLSX -> throw LandfallException.usage("Messages cannot be workbooks. Give another --format.");
            case PARQUET -> throw LandfallException.usage("Messages cannot be Parquet files. Give another --format.");
        };
    }

    /**
     * A message's records.
     *
     * @throws BadInput unless all of the message can be read
     */
    public List<Cells> read(byte[] payload) {
        if (payload.length > Limits.RECORD_BYTES) {
            throw new BadInput("it is larger than the limit of " + (Limits.RECORD_BYTES >> 20) + " MB");
        }
        try {
            String text = charset.newDecoder().decode(ByteBuffer.wrap(payload)).toString();
            List<Cells> records = new ArrayList<>(1);
            parser.read(text.startsWith("\uFEFF") ? text.substring(1) : text, cells -> {
                // All are held at once, and a short one takes a hundred times its bytes.
                if (records.size() == Limits.RECORDS_OF_A_MESSAGE) {
                    throw new BadInput(
                            "it has more than " + Limits.RECORDS_OF_A_MESSAGE + " records, which is the limit");
                }
                records.add(cells.copy());
            });
            return records;
        } catch (IOException e) {
            throw new BadInput(Readers.wrongBytes(charset));
        }
    }

    /** Lines have no header, so their fields go by their places. */
    private Parser csv(String separator, Names names) {
        List<String> header = settings.rows().columns().isEmpty()
                ? settings.declared().stream().map(Model.Field::field).toList()
                : settings.rows().columns();
        Map<Integer, Arrangement> byWidth = new HashMap<>();
        CsvParser parser = new CsvParser(separator, settings.quote(), new CsvRow(settings.nullTexts(), false));
        return (text, each) -> {
            boolean any = false;
            try {
                CsvParser.Rows rows = parser.parse(text);
                for (Cells row = rows.next(); row != null; row = rows.next()) {
                    if (!header.isEmpty() && row.width() != header.size()) {
                        throw new BadInput("a line has %s fields, not %s".formatted(row.width(), header.size()));
                    }
                    if (byWidth.size() > 16) {
                        byWidth.clear();
                    }
                    any = true;
                    each.accept(byWidth.computeIfAbsent(
                                    row.width(),
                                    width -> names.arrange(
                                            header.isEmpty()
                                                    ? IntStream.range(0, width)
                                                            .mapToObj(Names::unnamed)
                                                            .toList()
                                                    : header))
                            .apply(row));
                }
            } catch (CsvParser.Malformed e) {
                throw new BadInput("it has a quote that is never closed, or text after a closing one");
            }
            if (!any) {
                throw new BadInput("it is empty");
            }
        };
    }

    private Parser xml(XmlFields fields) {
        return (text, each) -> {
            Input input = new Input("", Format.XML, () -> new ByteArrayInputStream(text.getBytes(charset)), charset);
            try (RecordReader reader =
                    XmlDocument.open(input, new BoundedReader(input.opener().open()), settings, fields, true)) {
                Cells cells = reader.next();
                if (cells == null) {
                    throw new BadInput("it has no record");
                }
                for (; cells != null; cells = reader.next()) {
                    each.accept(cells);
                }
            }
        };
    }
}

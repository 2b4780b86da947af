package dev.landfall.formats.read;

import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Input;
import dev.landfall.formats.record.Names;
import dev.landfall.formats.record.ReadSettings;
import dev.landfall.formats.record.RecordReader;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.exc.JacksonIOException;

/** The records of one JSON document, of any size. */
final class JsonDocument implements RecordReader {

    private final JsonParser parser;
    private final JsonWalk walk;
    private final JsonFields fields;
    private final @Nullable String records;
    private final List<String> notes = new ArrayList<>();
    private boolean empty = true;

    private JsonDocument(BoundedReader bytes, Charset charset, List<String> steps, ReadSettings settings, Names names)
            throws IOException {
        this.parser = parser(bytes, charset);
        this.walk = new JsonWalk(parser, steps, () -> {
            empty = false;
            bytes.passed();
        });
        this.fields = new JsonFields(settings, names);
        this.records = settings.records();
    }

    static RecordReader open(Input input, BoundedReader bytes, ReadSettings settings, Names names) throws IOException {
        Charset charset = settings.charset(input);
        if (settings.records() != null) {
            return new JsonDocument(bytes, charset, JsonWalk.steps(settings.records()), settings, names);
        }
        JsonWrapper wrapper;
        try (JsonParser parser = parser(bytes, charset)) {
            wrapper = JsonWrapper.of(parser, bytes::passed, settings.declared());
        } catch (JacksonException e) {
            throw failure(e);
        }
        BoundedReader again = new BoundedReader(input.opener().open());
        if (wrapper.linewise()) {
            return new JsonLines(new Lines(again, charset), settings, names);
        }
        JsonDocument document = new JsonDocument(again, charset, wrapper.steps(), settings, names);
        if (!wrapper.steps().isEmpty()) {
            document.notes.add(
                    "The records are those of $." + String.join(".", wrapper.steps()) + "; --records names others.");
        } else if (!wrapper.lists().isEmpty()) {
            document.notes.add("The document is one row. For a row for each item of a list in it, give --records "
                    + wrapper.lists().get(0) + ".");
        }
        return document;
    }

    static JsonParser parser(BoundedReader bytes, Charset charset) throws IOException {
        return JsonFields.JSON.createParser(ObjectReadContext.empty(), Readers.text(bytes, charset));
    }

    @Override
    public @Nullable Cells next() throws IOException {
        try {
            if (walk.advance()) {
                return fields.read(parser, parser.currentTokenLocation().getLineNr());
            }
        } catch (JacksonException e) {
            throw failure(e);
        }
        if (!walk.found() && !empty && records != null) {
            throw new BadInput("it has nothing at --records " + records);
        }
        return null;
    }

    static BadInput failure(JacksonException e) throws IOException {
        if (e instanceof JacksonIOException io) {
            throw io.getCause();
        }
        return e.getLocation() == null || e.getLocation().getLineNr() < 1
                ? new BadInput(JsonFields.fault(e))
                : new BadInput(e.getLocation().getLineNr(), JsonFields.fault(e));
    }

    @Override
    public List<String> notes() {
        return notes;
    }

    @Override
    public void close() {
        parser.close();
    }
}

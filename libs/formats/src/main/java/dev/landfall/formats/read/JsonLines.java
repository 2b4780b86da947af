package dev.landfall.formats.read;

import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Names;
import dev.landfall.formats.record.ReadSettings;
import dev.landfall.formats.record.RecordReader;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** JSON Lines. A line that is not JSON spoils no other. */
final class JsonLines implements RecordReader {

    private final Lines lines;
    private final JsonText json;
    private Iterator<Cells> pending = Collections.emptyIterator();

    JsonLines(Lines lines, ReadSettings settings, Names names) {
        this.lines = lines;
        this.json = new JsonText(settings, names);
    }

    @Override
    public @Nullable Cells next() throws IOException {
        while (!pending.hasNext() && lines.advance()) {
            String line = lines.text();
            try {
                if (line == null) {
                    return lines.fault("");
                } else if (!line.isBlank()) {
                    pending = json.read(line, lines.number()).iterator();
                }
            } catch (BadInput e) {
                return lines.fault("The line cannot be read: " + e.what()
                        + (opensDocument(line) ? ". If the file is one JSON document, give --format json" : ""));
            }
        }
        return pending.hasNext() ? pending.next() : null;
    }

    private boolean opensDocument(@Nullable String line) {
        return lines.number() == 1 && line != null && line.strip().matches("[\\[{]");
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }
}

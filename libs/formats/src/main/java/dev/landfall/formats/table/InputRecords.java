package dev.landfall.formats.table;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.formats.read.Readers;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Input;
import dev.landfall.formats.record.Names;
import dev.landfall.formats.record.ReadSettings;
import dev.landfall.formats.record.RecordReader;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** An input's records, with its name in whatever goes wrong. */
final class InputRecords implements AutoCloseable {

    private final Input input;
    private final Charset charset;
    private final RecordReader reader;

    InputRecords(Input input, ReadSettings settings, Names names) {
        this.input = input;
        this.charset = settings.charset(input);
        try {
            this.reader = Readers.open(input, settings, names);
        } catch (IOException | BadInput e) {
            throw failure(e);
        }
    }

    RecordReader reader() {
        return reader;
    }

    @Nullable
    Cells next() {
        try {
            return reader.next();
        } catch (IOException | BadInput e) {
            throw failure(e);
        }
    }

    private LandfallException failure(Exception cause) {
        if (cause instanceof BadInput bad) {
            return bad.in(input.name());
        } else if (cause instanceof CharacterCodingException) {
            return new BadInput(Readers.wrongBytes(charset)).in(input.name());
        } else if (cause.getCause() instanceof LandfallException known) {
            return known;
        }
        return new BadInput(cause instanceof EOFException ? "it is cut short" : String.valueOf(cause.getMessage()))
                .in(input.name());
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }
}

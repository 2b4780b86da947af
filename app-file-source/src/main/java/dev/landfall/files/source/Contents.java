package dev.landfall.files.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.formats.record.Input;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** The inputs in a file, for as long as this is open: its own bytes, or the entries of an archive. */
interface Contents extends Closeable {

    List<Input> inputs();

    /** Called after the last record. Throws if what was read is not what the file was found to be. */
    default void confirm() {}

    @Override
    default void close() throws IOException {}

    /** Opens a file's contents, each time that they are gone through. */
    interface Opener {
        Contents open() throws IOException;
    }

    static LandfallException changed(String name) {
        return LandfallException.retryable(name + " has changed while it was being read.");
    }
}

package dev.landfall.filesystem;

import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Function;

/** An upload that is written under a temporary name, and renamed when it is whole. */
final class RenamedUpload implements Upload {
    /** One of the steps with which a store ends the upload. */
    interface Ending {
        void run() throws IOException;
    }

    private final OutputStream bytes;
    private final String part;
    private final Ending finish;
    private final Ending rename;
    private final Ending discard;
    private final Function<IOException, LandfallException> failure;
    private boolean over;

    /**
     * @param part the temporary file
     * @param finish ends the transfer
     * @param rename gives the file its name
     * @param discard gives up the transfer, and removes the temporary file
     */
    RenamedUpload(
            OutputStream bytes,
            String part,
            Ending finish,
            Ending rename,
            Ending discard,
            Function<IOException, LandfallException> failure) {
        this.bytes = bytes;
        this.part = part;
        this.finish = finish;
        this.rename = rename;
        this.discard = discard;
        this.failure = failure;
    }

    @Override
    public void write(byte[] from, int offset, int length) {
        try {
            bytes.write(from, offset, length);
        } catch (IOException e) {
            throw failure.apply(e);
        }
    }

    @Override
    public void publish() {
        try {
            finish.run();
            rename.run();
            over = true;
        } catch (IOException e) {
            throw failure.apply(e);
        }
    }

    @Override
    public String stage() {
        try {
            finish.run();
            over = true;
            return part;
        } catch (IOException e) {
            throw failure.apply(e);
        }
    }

    @Override
    public void close() {
        if (!over) {
            over = true;
            try {
                discard.run();
            } catch (IOException | LandfallException e) {
                // The next upload of this file clears what is left.
            }
        }
    }
}

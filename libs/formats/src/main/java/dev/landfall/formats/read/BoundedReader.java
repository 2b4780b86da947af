package dev.landfall.formats.read;

import dev.landfall.formats.record.Limits;
import java.io.BufferedInputStream;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** Refuses a record that has no end, whichever part of it a parser is gathering. */
final class BoundedReader extends ProxyInputStream {

    /** Parsers read ahead of the record that they are at. */
    private static final int READ_AHEAD = 1 << 20;

    private long sinceRecord;

    BoundedReader(InputStream bytes) {
        super(new BufferedInputStream(bytes, 1 << 16));
    }

    /** Nothing that has been read so far is held any longer. */
    void passed() {
        sinceRecord = 0;
    }

    @Override
    protected void afterRead(int count) {
        sinceRecord += Math.max(0, count);
        if (sinceRecord > Limits.RECORD_BYTES + READ_AHEAD) {
            throw Limits.recordTooLarge();
        }
    }
}

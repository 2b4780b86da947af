package dev.landfall.filesystem;

import java.time.Instant;

/**
 * A file or a folder in a store.
 *
 * @param version changes whenever the content may have
 */
public record Entry(String path, boolean folder, long size, Instant modified, String version) {
    /** One whose store knows nothing of its content but the size and the time. */
    static Entry of(String path, boolean folder, long size, Instant modified) {
        return new Entry(path, folder, size, modified, size + "@" + modified);
    }

    public String name() {
        return StorePath.name(path);
    }
}

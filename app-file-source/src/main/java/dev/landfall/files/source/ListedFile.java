package dev.landfall.files.source;

import dev.landfall.filesystem.Entry;
import dev.landfall.formats.record.ReadSettings;

/**
 * A file that a source has.
 *
 * @param name its path from the source's folder, by which the table and the position know it
 */
record ListedFile(String name, Entry entry) {

    FileName parts() {
        return FileName.of(name);
    }

    boolean isParquet(ReadSettings settings) {
        return parts().isParquet(settings);
    }
}

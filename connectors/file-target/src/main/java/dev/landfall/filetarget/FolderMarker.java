package dev.landfall.filetarget;

import java.util.List;

/**
 * What a table's folder records of itself, as JSON.
 *
 * @param format that of this marker
 * @param commits the names of the latest commits, the latest first
 * @param rows how many rows have been written since the table was last replaced
 */
record FolderMarker(int format, List<String> commits, Layout layout, long rows) {
    static final int FORMAT = 1;

    String lastCommit() {
        return commits.get(0);
    }
}

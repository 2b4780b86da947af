package dev.landfall.filetarget;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/**
 * What Landfall last wrote to a table that is one file. It is kept in Landfall's home, since a marker beside the file
 * would be one more file for whoever collects them. The fields after {@code contents} are missing in older records.
 *
 * @param format that of this record
 * @param owner tells the exported table from any other
 * @param version the file's in its store, or empty while it is being replaced
 * @param contents the checksums that the file may have, the latest last: more than one while it is being replaced
 * @param commits the names of the latest commits that have finished, the latest first
 */
record ExportRecord(
        int format,
        String owner,
        String version,
        List<String> contents,
        @Nullable List<String> commits,
        @Nullable FileFormat fileFormat,
        @Nullable Long rows) {
    static final int FORMAT = 1;

    static String checksum(long size, Checksum sum) {
        return size + ":" + Long.toHexString(sum.getValue());
    }

    List<String> finishedCommits() {
        return requireNonNullElse(commits, List.of());
    }
}

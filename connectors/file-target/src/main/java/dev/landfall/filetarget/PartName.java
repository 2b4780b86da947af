package dev.landfall.filetarget;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.name.Digest;
import dev.landfall.connector.target.CommitId;
import dev.landfall.filesystem.Entry;
import dev.landfall.filesystem.StorePath;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names of a folder's part files: {@code part-LOAD-TOKEN-SPLIT-NUMBER.csv}. They sort in the order in which their rows
 * were loaded, and no other program's names have this shape. A part with the rows of one source file has that file's digest
 * too, by which it is found when the source file changes.
 */
final class PartName {
    private static final Pattern PART = Pattern.compile(
            "part-\\d{10,}-\\p{Alnum}*-\\d{5,}-\\d{5,}(-f(?<source>[0-9a-f]{24}))?\\.(csv|tsv|jsonl|parquet|xlsx)(\\.gz)?");

    private PartName() {}

    /** @param source from {@link #digest}, or empty */
    static String of(CommitId id, int split, int number, String source, FileFormat format) {
        return String.format(Locale.ROOT, "%s%05d-%05d", start(id), split, number)
                + (source.isEmpty() ? "" : "-f" + source)
                + format.ending();
    }

    private static String start(CommitId id) {
        return String.format(Locale.ROOT, "part-%010d-%s-", id.number(), id.token());
    }

    static String digest(String sourceFile) {
        return Digest.of(sourceFile).substring(0, 24);
    }

    static boolean isPart(Entry entry) {
        return !entry.folder() && PART.matcher(entry.name()).matches();
    }

    static boolean isOf(CommitId id, String path) {
        return StorePath.name(path).startsWith(start(id));
    }

    /** The digest of a part's source file, or empty. */
    static String source(String path) {
        Matcher name = PART.matcher(StorePath.name(path));
        return name.matches() ? requireNonNullElse(name.group("source"), "") : "";
    }
}

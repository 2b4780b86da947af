package dev.landfall.filetarget;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.filesystem.Entry;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.StorePath;
import java.util.List;
import java.util.UUID;

/** Files that are named as DataX's are: they share the start of their name with others, and may take their place. */
final class PrefixedFiles {
    private static final int DIGITS = 32;

    /** A pattern for what follows the shared start. */
    static final String SUFFIX = "__[0-9a-f]{" + DIGITS + "}(\\.gz)?";

    private PrefixedFiles() {}

    /** The start that the names share, given the target's path. */
    static String start(String target) {
        return target.replaceFirst("(?i)\\.gz\\z", "");
    }

    /** A file that takes the place of others always has the same name, so that it replaces its last version in one step. */
    static String name(Store store, String target, ExportOptions.Prefixed rule) {
        if (store.local(target).isEmpty()) {
            throw LandfallException.usage(ExportOptions.PREFIXED + " is for files on this machine.");
        }
        String seed = rule == ExportOptions.Prefixed.ADD ? UUID.randomUUID().toString() : "";
        return start(target) + "__" + Digest.of(seed).substring(0, DIGITS)
                + (start(target).equals(target) ? "" : ".gz");
    }

    /** The paths of the files whose names start like this one's, which may be among them. */
    static List<String> sharing(SingleFile file) {
        String start = file.path().replaceFirst(SUFFIX + "\\z", "");
        return file.store().list(StorePath.parent(file.path())).stream()
                .filter(entry -> !entry.folder() && entry.path().startsWith(start))
                .map(Entry::path)
                .toList();
    }
}

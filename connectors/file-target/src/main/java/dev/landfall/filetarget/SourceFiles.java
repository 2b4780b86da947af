package dev.landfall.filetarget;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Glob;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.filesystem.Entry;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.StorePath;
import dev.landfall.filesystem.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Keeps a job whose source is files from writing among them. */
final class SourceFiles {
    private SourceFiles() {}

    /**
     * Fails if the source would read what the job writes, or if the target looks like a second source.
     *
     * @param tables the paths of the job's files, and of its folders with a slash at their end
     * @param ending that of the files in such a folder
     */
    static void checkApart(Options options, Store target, List<String> tables, String ending) {
        if (!options.has(EndpointOptions.SOURCE.url())) {
            return;
        }
        Endpoint endpoint = EndpointOptions.SOURCE.resolve(options);
        if (!endpoint.scheme().equals(EndpointOptions.TARGET.resolve(options).scheme())) {
            return;
        }
        try (Store source = Stores.open(endpoint, options)) {
            if (!source.identity().equals(target.identity())) {
                return;
            }
            String named = source.path();
            String pattern = source.stat(named).filter(Entry::folder).isPresent() ? StorePath.child(named, "*") : named;
            for (String table : tables) {
                String written = table.endsWith("/") ? table + "part-1" + ending : table;
                if (matches(steps(pattern), steps(written))
                        || matches(steps(withoutLinks(source, pattern)), steps(withoutLinks(target, written)))) {
                    throw LandfallException.usage(
                            table
                                    + " would be both written and read, since it is among the source's files. Write to another folder.");
                }
                if (looksExpanded(named, table, target)) {
                    throw LandfallException.usage(
                            "%s exists, and Landfall did not write it. To load several files, put their pattern in quotes, so that the shell leaves it alone. To overwrite this one, remove it first."
                                    .formatted(table));
                }
            }
        }
    }

    /** A shell turns {@code *.csv} into two names, and the second is then the target. Not even a replace may overwrite it. */
    private static boolean looksExpanded(String source, String table, Store store) {
        return table.equals(store.path())
                && store.local(table).isPresent()
                && !Glob.hasWildcard(source)
                && StorePath.parent(source).equals(StorePath.parent(table))
                && source.endsWith(
                        table.substring(FileFormat.withoutEnding(table).length()))
                && store.stat(table).isPresent()
                && new SingleFile(store, table, table).record().isEmpty();
    }

    /** Follows the symbolic links in a path on this machine, as far as the path exists. */
    private static String withoutLinks(Store store, String path) {
        Path whole = store.local(path).orElse(null);
        if (whole == null) {
            return path;
        }
        for (Path start = whole; start != null; start = start.getParent()) {
            try {
                return start.toRealPath().resolve(start.relativize(whole)).toString();
            } catch (IOException e) {
                // This step is a pattern or is still to be made, so the folder above it is tried.
            }
        }
        return path;
    }

    private static List<String> steps(String path) {
        return List.of(path.split("/", -1));
    }

    /** In a source's pattern, {@code **} stands for any number of folders. */
    private static boolean matches(List<String> pattern, List<String> path) {
        if (pattern.isEmpty() || path.isEmpty()) {
            return pattern.isEmpty() && path.isEmpty();
        }
        List<String> restOfPattern = pattern.subList(1, pattern.size());
        List<String> restOfPath = path.subList(1, path.size());
        if (pattern.get(0).equals("**")) {
            return restOfPattern.isEmpty() || matches(restOfPattern, path) || matches(pattern, restOfPath);
        }
        return Glob.of(pattern.get(0)).matches(path.get(0)) && matches(restOfPattern, restOfPath);
    }
}

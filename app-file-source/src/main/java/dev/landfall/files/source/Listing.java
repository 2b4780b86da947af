package dev.landfall.files.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Glob;
import dev.landfall.filesystem.Entry;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.StorePath;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.ReadSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the files that a path, a folder or a pattern means. */
final class Listing {

    private static final int DEEPEST = 20;

    /** Hidden files, an editor's locks, and uploads under their temporary names. */
    private static final Pattern NO_DATA = Pattern.compile(
            "(?i)([._]|~\\$).*|.*(~|\\.(part|partial|filepart|tmp|temp|crdownload|swp|lock|done|ok|md5|sha256))");

    /** A folder such as 2026-01-01, dt=20260101 or 2026/01/01 is a day of its parent. */
    private static final Pattern DAYS = Pattern.compile("(/(\\w+=)?(19|20)\\d\\d([-_./]?)\\d\\d\\4\\d\\d)$");

    /** Even where such a name leads to a file, it leads to another the next time. */
    private static final Pattern STREAM = Pattern.compile("/dev/stdin|/(dev|proc/\\w+)/fd/\\d+|.*/-");

    private static final Map<String, String> TABLE_LOGS = Map.of("_delta_log", "Delta Lake", ".hoodie", "Hudi");

    private final Store store;
    private final ReadSettings settings;
    private final String fixed;
    private final List<String> steps;
    private final String folder;
    private final boolean single;
    private final boolean wholeFolder;

    Listing(Store store, ReadSettings settings) {
        this.store = store;
        this.settings = settings;
        String path = store.path();
        if (store.local(path).isPresent() && STREAM.matcher(path).matches()) {
            throw notPlain(path);
        }
        Optional<Entry> named = store.stat(path);
        String above = path;
        while (named.isEmpty() && Glob.hasWildcard(above)) {
            above = StorePath.parent(above);
        }
        this.single = above.equals(path)
                && !named.map(Entry::folder)
                        .orElse(FileName.extension(StorePath.name(path)).isEmpty());
        this.fixed = single ? StorePath.parent(path) : above;
        this.wholeFolder = !single && above.equals(path);
        this.steps = wholeFolder
                ? List.of("*")
                : List.of(path.substring(fixed.length()).replaceFirst("^/", "").split("/"));
        this.folder = DAYS.matcher(fixed).replaceFirst("").transform(parent -> parent.isEmpty() ? "/" : parent);
    }

    /** The one that the files' names start from. */
    String folder() {
        return folder;
    }

    /** Whether the user has named one file. */
    boolean isSingle() {
        return single;
    }

    /** What a file's own name must match. */
    String namePattern() {
        return steps.get(steps.size() - 1);
    }

    List<ListedFile> files() {
        List<Entry> files = new ArrayList<>();
        if (single) {
            store.stat(store.path()).ifPresent(files::add);
        } else {
            walk(fixed, 0, 0, files);
        }
        return files.stream().distinct().map(this::found).toList();
    }

    private void walk(String at, int step, int depth, List<Entry> files) {
        String pattern = steps.get(step);
        boolean last = step == steps.size() - 1;
        boolean anyDepth = pattern.equals("**");
        if (anyDepth && !last) {
            walk(at, step + 1, depth, files);
        }
        Glob glob = Glob.of(pattern);
        List<Entry> entries = store.list(at);
        int before = files.size();
        for (Entry entry : entries) {
            boolean hidden = NO_DATA.matcher(entry.name()).matches()
                    && !NO_DATA.matcher(pattern).matches();
            if (hidden || !glob.matches(entry.name())) {
                continue;
            }
            if (!entry.folder() && last) {
                if (!wholeFolder || depth == 0 || found(entry).isParquet(settings)) {
                    files.add(entry);
                }
            } else if (entry.folder() && (anyDepth || !last || (wholeFolder && holdsParquetParts(entry.name())))) {
                if (depth == DEEPEST) {
                    throw LandfallException.usage(entry.path() + " is more than " + DEEPEST
                            + " folders deep, which is the limit. Look for a link that loops.");
                }
                walk(entry.path(), anyDepth || last ? step : step + 1, depth + 1, files);
            }
        }
        refuseTableFormats(at, entries, files.subList(before, files.size()));
    }

    /** A partition, or a folder that is named as a file, as Spark's orders.parquet is. */
    private static boolean holdsParquetParts(String folder) {
        return HivePartition.isFolder(folder) || FileName.of(folder).format() == Format.PARQUET;
    }

    /** Such a table keeps files whose rows have been updated or deleted, and only its log tells which those are. */
    private void refuseTableFormats(String at, List<Entry> entries, List<Entry> below) {
        for (Entry entry : entries) {
            String format = TABLE_LOGS.get(entry.name());
            if (format != null && below.stream().anyMatch(file -> found(file).isParquet(settings))) {
                throw LandfallException.usage(
                        "%s is a %s table, whose Parquet files also hold rows that have been changed or deleted. Export the table as plain Parquet."
                                .formatted(at, format));
            }
        }
    }

    /** The file of this name, whether or not the pattern means it. */
    Optional<ListedFile> find(String name) {
        return store.stat(StorePath.child(folder, name))
                .filter(entry -> !entry.folder())
                .map(this::found);
    }

    /** The files in the same folder as one that has been found. */
    List<ListedFile> beside(String name) {
        return store.list(StorePath.parent(StorePath.child(folder, name))).stream()
                .filter(entry -> !entry.folder())
                .map(this::found)
                .toList();
    }

    /** The names of the folders that hold a file, from the nearest to the source's own. One like region=eu is a part of its parent. */
    List<String> foldersAbove(ListedFile file) {
        List<String> names = new ArrayList<>(List.of(file.name().split("/")));
        names.remove(names.size() - 1);
        names.removeIf(name -> name.contains("="));
        Collections.reverse(names);
        names.add(StorePath.name(folder));
        return names;
    }

    /** Leaves out the links that lead to another of these files, such as one to the latest. */
    List<ListedFile> withoutAliases(List<ListedFile> files) {
        Optional<Path> root = realPath(folder);
        if (root.isEmpty() || files.size() < 2) {
            return files;
        }
        Set<String> own = files.stream()
                .map(file -> StorePath.child(root.get().toString(), file.name()))
                .collect(Collectors.toSet());
        return files.stream()
                .filter(file -> realPath(file.entry().path())
                        .map(Path::toString)
                        .filter(real -> own.contains(real)
                                && !real.equals(StorePath.child(root.get().toString(), file.name())))
                        .isEmpty())
                .toList();
    }

    private Optional<Path> realPath(String path) {
        Optional<Path> local = store.local(path);
        try {
            return local.isEmpty() ? local : Optional.of(local.get().toRealPath());
        } catch (IOException e) {
            // Whoever reads it will say what is wrong.
            return Optional.empty();
        }
    }

    /** Fails for what is listed as a file, but cannot be read as one. */
    void checkPlain(ListedFile file) {
        String path = file.entry().path();
        if (path.contains("\uFFFD") && store.stat(path).isEmpty()) {
            throw LandfallException.failed(
                    "The name of " + path + " is not text in this machine's encoding. Rename it.");
        }
        if (file.entry().size() == 0
                && store.local(path)
                        .filter(local -> Files.exists(local) && !Files.isRegularFile(local))
                        .isPresent()) {
            throw notPlain(path);
        }
    }

    private static LandfallException notPlain(String path) {
        return LandfallException.usage(
                path
                        + " is a pipe, a device or standard input. A file is read twice and is known by its name, so save the data as one first.");
    }

    private ListedFile found(Entry entry) {
        return new ListedFile(entry.path().substring(folder.length()).replaceFirst("^/", ""), entry);
    }
}

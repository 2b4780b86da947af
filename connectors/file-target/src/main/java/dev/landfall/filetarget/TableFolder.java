package dev.landfall.filetarget;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.CommitId;
import dev.landfall.filesystem.Entry;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.StorePath;
import dev.landfall.filesystem.Upload;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * A table that is a folder. Besides its part files it has a marker, and a staging folder for each unfinished load. Their
 * names start with an underscore, which Hive, Spark and Landfall ignore, and none has a format's ending for a pattern to match.
 */
record TableFolder(Store store, String path, TablePath name) {
    static final String MARKER = "_landfall_table";

    private static final String STAGING = "_landfall_staging-";
    private static final String PLAN = "plan";

    /**
     * What a load has recorded in its staging folder as it began. The load is unfinished for as long as this is there.
     *
     * @param follows the table's last commit then
     */
    record Plan(Layout layout, @Nullable String follows) {}

    String child(String relative) {
        return StorePath.child(path, relative);
    }

    Optional<FolderMarker> marker() {
        Optional<FolderMarker> marker = read(child(MARKER), FolderMarker.class);
        if (marker.isPresent() && marker.get().format() != FolderMarker.FORMAT) {
            throw LandfallException.usage(
                    name + " was written by a later Landfall. Upgrade Landfall, or choose another target.");
        }
        return marker;
    }

    void mark(FolderMarker marker) {
        write(store.create(child(MARKER)), marker);
    }

    /** A folder that has files but no marker is a table whose columns are unknown. */
    Optional<TableSchema> describe() {
        return marker().map(marker -> marker.layout().table().withPath(name))
                .or(() -> store.list(path).stream()
                        .filter(TableFolder::isVisible)
                        .findAny()
                        .map(any -> new TableSchema(name, List.of(), List.of(), null)));
    }

    private static boolean isVisible(Entry entry) {
        return isPartition(entry) || !entry.name().matches("(?s)[._].*");
    }

    private static boolean isPartition(Entry entry) {
        return entry.folder() && entry.name().contains("=");
    }

    /** All that readers see in the folder and in its partitions. A partition comes after what it holds. */
    List<Entry> entries() {
        List<Entry> found = new ArrayList<>();
        walk(path, found);
        return found;
    }

    private void walk(String folder, List<Entry> found) {
        for (Entry entry : store.list(folder)) {
            if (isPartition(entry)) {
                walk(entry.path(), found);
            }
            if (isVisible(entry)) {
                found.add(entry);
            }
        }
    }

    /** The paths of the part files that Landfall has written. */
    List<String> parts() {
        return entries().stream()
                .filter(PartName::isPart)
                .map(Entry::path)
                .sorted()
                .toList();
    }

    String staging(CommitId id) {
        return child(STAGING + id.name());
    }

    /** Removing a file that is not there shows early whether the login may remove any, which on S3 is a privilege of its own. */
    void begin(CommitId id, Plan plan) {
        store.delete(StorePath.child(staging(id), PLAN));
        write(store.create(StorePath.child(staging(id), PLAN)), plan);
    }

    Optional<Plan> plan(CommitId id) {
        return read(StorePath.child(staging(id), PLAN), Plan.class);
    }

    /**
     * Finds a partition that would share its folder with another, on a file system that ignores letter case.
     *
     * @param parts the paths of a load's files within the table's folder
     */
    Optional<String> clashingPartition(CommitId id, List<String> parts) {
        if (store.stat(StorePath.child(staging(id), PLAN.toUpperCase(Locale.ROOT)))
                .isEmpty()) {
            return Optional.empty();
        }
        Map<String, String> spellings = new HashMap<>();
        return Stream.concat(
                        entries().stream().filter(Entry::folder).map(Entry::path),
                        parts.stream()
                                .flatMap(part -> Stream.iterate(
                                        StorePath.parent(child(part)),
                                        above -> above.length() > path.length(),
                                        StorePath::parent)))
                .filter(partition -> !spellings
                        .computeIfAbsent(partition.toLowerCase(Locale.ROOT), folded -> partition)
                        .equals(partition))
                .findFirst();
    }

    /** The size of each staged file, by its name. */
    Map<String, Long> stagedFiles(CommitId id) {
        return store.list(staging(id)).stream().collect(Collectors.toMap(Entry::name, Entry::size));
    }

    /** Removes what a load has staged, and the table's folder if that is all that it had. */
    void discard(CommitId id) {
        store.discardUploads(staging(id), List.of());
        store.discardUploads(StorePath.child(staging(id), PLAN), List.of());
        removeStaging(staging(id));
        store.deleteIfEmpty(path);
    }

    /** Removes the staging folders of other loads, which a lost ledger has forgotten. */
    void removeStagingExcept(CommitId id) {
        store.list(path).stream()
                .filter(entry ->
                        entry.name().startsWith(STAGING) && !entry.path().equals(staging(id)))
                .forEach(entry -> removeStaging(entry.path()));
    }

    /** The plan goes last. */
    void removeStaging(String staging) {
        store.list(staging).stream()
                .sorted(Comparator.comparing(entry -> entry.name().equals(PLAN)))
                .forEach(entry -> store.delete(entry.path()));
        store.deleteIfEmpty(staging);
    }

    private <T> Optional<T> read(String file, Class<T> type) {
        if (store.stat(file).isEmpty()) {
            return Optional.empty();
        }
        try (InputStream in = store.open(file, 0)) {
            return Optional.of(Stored.parse(new String(in.readAllBytes(), UTF_8), type));
        } catch (IOException | JacksonException e) {
            throw new LandfallException(
                    LandfallException.Kind.FAILED,
                    "%s is damaged. Remove it, and load the table anew with %s replace."
                            .formatted(file, WriteOptions.MODE),
                    e);
        }
    }

    private static void write(Upload upload, Object value) {
        try (upload) {
            byte[] json = Stored.json(value).getBytes(UTF_8);
            upload.write(json, 0, json.length);
            upload.publish();
        }
    }
}

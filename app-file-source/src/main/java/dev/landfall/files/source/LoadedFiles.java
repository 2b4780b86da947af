package dev.landfall.files.source;

import static java.util.Objects.requireNonNull;

import dev.landfall.filesystem.Store;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that a table has had whole, and whether a file that is found now brings anything else. */
final class LoadedFiles {
    private final Store store;
    private final Map<String, FilePosition.Loaded> files;

    LoadedFiles(Store store, FilePosition before) {
        this.store = store;
        this.files = new LinkedHashMap<>(before.files());
    }

    /** By name, in the order in which they were loaded. */
    Map<String, FilePosition.Loaded> all() {
        return Collections.unmodifiableMap(files);
    }

    /** The names of those that have given rows, in that order. */
    Stream<String> withRows() {
        return files.keySet().stream().filter(this::hasRows);
    }

    boolean hasRows(String name) {
        FilePosition.Loaded known = files.get(name);
        return known != null && !known.empty();
    }

    boolean hasName(String name) {
        return files.containsKey(name);
    }

    /** Whether a replace has seen a file, and taken others. */
    boolean wasPassedOver(String name) {
        FilePosition.Loaded known = files.get(name);
        return known != null && known.digest().isEmpty();
    }

    boolean isUnchanged(ListedFile file) {
        FilePosition.Loaded known = files.get(file.name());
        return known != null && known.version().equals(file.entry().version());
    }

    /** A file that was copied here again has a new time and the same bytes. Its new time is noted. */
    boolean isOnlyTouched(ListedFile file) {
        FilePosition.Loaded known = files.get(file.name());
        if (known == null
                || known.size() != file.entry().size()
                || !known.digest().equals(digest(file))) {
            return false;
        }
        put(file, known.digest(), known.empty());
        return true;
    }

    /** A file that has only been packed, unpacked or saved again has no rows of its own. It is noted as one that has none. */
    List<ListedFile> withoutCopies(List<ListedFile> due, Consumer<String> notes) {
        Map<String, ListedFile> kept = new LinkedHashMap<>();
        for (ListedFile file : due) {
            Optional<String> original = hasRows(file.name())
                    ? Optional.empty()
                    : FileName.otherPackings(file.name()).stream()
                            .filter(name -> digestOfRows(name, kept)
                                    .filter(theirs -> theirs.equals(digest(file)))
                                    .isPresent())
                            .findFirst()
                            .or(() -> sameAsSavedBefore(file, kept));
            if (original.isPresent()) {
                notes.accept(file.name() + " is a copy of " + original.get() + ", and was left out.");
                put(file, digest(file), true);
            } else {
                kept.put(file.name(), file);
            }
        }
        return List.copyOf(kept.values());
    }

    /** Only the one just before it counts, which may be a copy too. After a different one, the old rows are news. */
    private Optional<String> sameAsSavedBefore(ListedFile file, Map<String, ListedFile> due) {
        return FileName.savedBefore(file.name()).stream()
                .filter(name -> due.containsKey(name) || hasName(name))
                .findFirst()
                .filter(name -> digest(file)
                        .equals(
                                due.containsKey(name)
                                        ? digest(due.get(name))
                                        : requireNonNull(files.get(name)).digest()));
    }

    /** Of the file that has given rows under this name, or is about to. */
    private Optional<String> digestOfRows(String name, Map<String, ListedFile> due) {
        return Optional.ofNullable(due.get(name))
                .map(this::digest)
                .or(() -> Optional.ofNullable(files.get(name))
                        .filter(known -> !known.empty())
                        .map(FilePosition.Loaded::digest));
    }

    /** Forgets all, and notes these as passed over for those that replace the table. */
    void passOver(List<ListedFile> found) {
        files.clear();
        found.forEach(file -> put(file, "", true));
    }

    /**
     * Notes a file as the latest.
     *
     * @param digest null if reading it has given none
     */
    void add(ListedFile file, @Nullable String digest, boolean empty) {
        files.remove(file.name());
        put(file, digest == null ? digest(file) : digest, empty);
    }

    private void put(ListedFile file, String digest, boolean empty) {
        files.put(
                file.name(),
                new FilePosition.Loaded(file.entry().version(), file.entry().size(), digest, empty));
    }

    private String digest(ListedFile file) {
        return FileContents.digest(store, file);
    }
}

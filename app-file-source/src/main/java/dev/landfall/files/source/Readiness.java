package dev.landfall.files.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Glob;
import dev.landfall.filesystem.Entry;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.StorePath;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells the files that are complete from those that may still be written. */
final class Readiness {

    /** Another machine's clock or zone may be wrong by this much. */
    private static final Duration SKEW = Duration.ofDays(1);

    private final Store store;
    private final @Nullable String marker;
    private final Duration settle;

    Readiness(Store store, FileSettings job) {
        this.store = store;
        this.marker = job.doneMarker();
        this.settle = job.settle();
    }

    boolean isMarker(ListedFile file) {
        return marker != null
                && Glob.of(marker.replaceAll("\\{\\w+}", "*"))
                        .matches(file.entry().name());
    }

    /** The files that can be loaded. Of each of the others, the notes are told why not. */
    List<ListedFile> ready(List<ListedFile> files, Consumer<String> notes) {
        List<ListedFile> marked =
                files.stream().filter(file -> isMarked(file, notes)).toList();
        Map<ListedFile, Duration> young = new HashMap<>();
        marked.stream()
                .filter(file -> unsettled(file).compareTo(Duration.ZERO) > 0)
                .forEach(file -> young.put(file, unsettled(file)));
        young.values().stream().max(Comparator.naturalOrder()).ifPresent(Readiness::pause);
        return marked.stream()
                .filter(file -> {
                    boolean still = !young.containsKey(file) || isUnchanged(store, file);
                    if (!still) {
                        notes.accept(file.name() + " is still being written, and waits.");
                    }
                    return still;
                })
                .toList();
    }

    /** How much longer it must stay as it is. */
    private Duration unsettled(ListedFile file) {
        Duration age = Duration.between(file.entry().modified(), Instant.now());
        if (store.local(file.entry().path()).isPresent() && !age.isNegative()) {
            return settle.minus(age);
        }
        return age.compareTo(SKEW.plus(settle)) > 0 ? Duration.ZERO : settle;
    }

    static boolean isUnchanged(Store store, ListedFile file) {
        return store.stat(file.entry().path())
                .map(Entry::version)
                .equals(Optional.of(file.entry().version()));
    }

    private boolean isMarked(ListedFile file, Consumer<String> notes) {
        if (marker == null) {
            return true;
        }
        String own = file.entry().name();
        String unpacked = file.parts().packing() == FileName.Packing.NONE ? own : FileName.bare(own);
        String name = marker.replace("{date}", file.parts().spelledDate())
                .replace("{name}", FileName.bare(unpacked))
                .replace("{file}", own);
        Optional<Entry> found =
                store.stat(StorePath.child(StorePath.parent(file.entry().path()), name));
        // Yesterday's marker vouches for nothing that was written since.
        boolean marked = found.filter(
                        entry -> !entry.modified().isBefore(file.entry().modified()))
                .isPresent();
        if (!marked) {
            notes.accept(file.name() + " waits for " + (found.isPresent() ? "a newer " : "") + name + ".");
        }
        return marked;
    }

    static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis() + 1);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw LandfallException.failed("The run was stopped.");
        }
    }
}

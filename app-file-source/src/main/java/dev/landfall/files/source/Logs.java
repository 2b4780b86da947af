package dev.landfall.files.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.source.Scan;
import dev.landfall.filesystem.Entry;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.StorePath;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.Input;
import dev.landfall.formats.record.ReadSettings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the lines that logs have gained. A log is known by its bytes, so it is followed through renaming, copying and packing. */
final class Logs {

    /** A last line that has had no line end for this long will get none. */
    private static final Duration ABANDONED = Duration.ofMinutes(10);

    private static final int MOST_GONE = 1000;

    private final Store store;
    private final Listing listing;
    private final ReadSettings settings;
    private final IncrementBuilder draft;
    private final List<FilePosition.Tail> tails;

    /** The tails that no file has been seen to continue. */
    private final Set<FilePosition.Tail> unseen;

    /** The logs of which a rotated file has been recognized. Files are read oldest first, so later ones are new. */
    private final Set<String> rotated = new HashSet<>();

    Logs(Store store, Listing listing, ReadSettings settings, IncrementBuilder draft) {
        this.store = store;
        this.listing = listing;
        this.settings = settings;
        this.draft = draft;
        this.tails = new ArrayList<>(draft.before().tails());
        this.unseen = new HashSet<>(tails);
    }

    Scan next(List<ListedFile> matched) {
        draft.begin(false, true);
        Map<String, ListedFile> files = new HashMap<>();
        matched.forEach(file -> files.put(file.name(), file));
        Set<String> asked = Set.copyOf(files.keySet());
        for (FilePosition.Tail tail : tails) {
            ListedFile file = files.get(tail.name());
            if (file == null
                    ? listing.isSingle() && tails.indexOf(tail) >= tails.size() - 2
                    : !tail.version().equals(file.entry().version())) {
                // The last lines before a rotation may be in a file that the pattern does not match.
                listing.beside(tail.name()).stream()
                        .filter(other -> other.parts()
                                        .stem()
                                        .equals(FileName.of(tail.name()).stem())
                                && other.parts().packing() != FileName.Packing.ZIP)
                        .forEach(other -> files.putIfAbsent(other.name(), other));
            }
        }
        for (ListedFile file : files.values().stream()
                .sorted(Comparator.<ListedFile, Instant>comparing(
                                found -> found.entry().modified())
                        .thenComparing(found -> FileName.counted(found.name()), Comparator.reverseOrder()))
                .toList()) {
            try {
                Optional<String> log =
                        asked.stream().filter(name -> isRotationOf(name, file)).findFirst();
                boolean wanted = asked.contains(file.name())
                        || log.filter(rotated::contains).isPresent();
                if (read(new LogFile(store, file), wanted, files)) {
                    log.ifPresent(rotated::add);
                }
            } catch (IOException | BadInput e) {
                // A rotated file may be half packed.
                if (asked.contains(file.name())) {
                    throw FileIncrement.failure(file.name(), e);
                }
            }
        }
        tails.removeAll(tails.stream()
                .filter(unseen::contains)
                .limit(Math.max(0, unseen.size() - MOST_GONE))
                .toList());
        return draft.finish(Scan.Scope.ADDED, List.of(), shape -> new FilePosition(shape, Map.of(), null, tails));
    }

    private static boolean isRotationOf(String log, ListedFile file) {
        return file.name().startsWith(log)
                && file.name().substring(log.length()).matches("[-_.][\\d_.-]+(gz|bz2)?");
    }

    /** Tells whether the file is one that was read before, under any name. */
    private boolean read(LogFile log, boolean asked, Map<String, ListedFile> files) throws IOException {
        Entry entry = log.found().entry();
        Optional<FilePosition.Tail> unchanged = tails.stream()
                .filter(tail -> tail.name().equals(log.name()) && tail.version().equals(entry.version()))
                .findFirst();
        if (unchanged.isPresent() || entry.size() == 0) {
            unchanged.ifPresent(unseen::remove);
            return unchanged.isPresent();
        }
        FilePosition.Tail earlier = null;
        for (FilePosition.Tail tail : List.copyOf(tails)) {
            if (mayBecome(tail, log, files) && log.startsAs(tail)) {
                if (log.reaches(tail)) {
                    earlier = earlier == null || tail.offset() > earlier.offset() ? tail : earlier;
                } else if (!tail.name().equals(log.name()) && log.isShorterThan(tail)) {
                    // It is a copy, taken before the lines that have been read since.
                    return true;
                }
            }
        }
        if (earlier == null && !asked) {
            return false;
        }
        long from = earlier == null ? 0 : earlier.offset();
        long lines = earlier == null ? 0 : earlier.lines();
        boolean closed = log.found().parts().packing() != FileName.Packing.NONE
                || (store.local(entry.path()).isPresent() ? ABANDONED : ABANDONED.plusDays(1))
                                .compareTo(Duration.between(entry.modified(), Instant.now()))
                        < 0;
        LogFile.Stretch stretch = log.stretch(from, closed);
        if (stretch.unfinished()) {
            draft.note("The last line of " + log.name() + " has no line end yet, and waits.");
        }
        if (from + stretch.length() > 0) {
            FilePosition.Tail reached =
                    log.tail(from + stretch.length(), lines + stretch.lines(), stretch.unfinished());
            // Marks that were taken from a file that has been rotated since would be another's.
            if (earlier != null && !(log.startsAs(earlier) && log.reaches(earlier))) {
                throw Contents.changed(log.name());
            }
            tails.remove(earlier);
            unseen.remove(earlier);
            tails.add(reached);
        }
        if (stretch.length() > 0) {
            Input input = new Input(
                    log.name(),
                    format(log),
                    () -> Checksum.of(log.open(from, stretch.length()), digest -> {
                        if (!digest.equals(stretch.digest())) {
                            throw Contents.changed(log.name());
                        }
                    }),
                    null,
                    lines);
            draft.add(log.found(), stretch.length(), () -> () -> List.of(input));
        }
        return earlier != null;
    }

    /** Two logs can start alike, so one takes another's place only as its rotated file, or once that one is no longer it. */
    private boolean mayBecome(FilePosition.Tail tail, LogFile log, Map<String, ListedFile> files) throws IOException {
        if (log.name().startsWith(tail.name()) || tail.name().startsWith(log.name())) {
            return true;
        }
        Optional<ListedFile> holder =
                Optional.ofNullable(files.get(tail.name())).or(() -> listing.find(tail.name()));
        return StorePath.parent("/" + tail.name()).equals(StorePath.parent("/" + log.name()))
                && (holder.isEmpty()
                        || (!holder.get().entry().version().equals(tail.version())
                                && !new LogFile(store, holder.get()).startsAs(tail)));
    }

    private Format format(LogFile log) {
        Format format = log.found().parts().format(settings).orElse(Format.LINES);
        boolean wide = settings.encoding() != null && "\n\n".getBytes(settings.encoding()).length > 2;
        if (wide
                || !Set.of(Format.LINES, Format.JSONL, Format.JSON).contains(format)
                || log.found().parts().packing() == FileName.Packing.ZIP) {
            throw LandfallException.usage(
                    "Only lines and JSON Lines can be tailed, and not in UTF-16 or a zip archive. Load %s whole with %s."
                            .formatted(log.name(), FileOptions.NO_TAIL));
        }
        return format == Format.JSON ? Format.JSONL : format;
    }
}

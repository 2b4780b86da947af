package dev.landfall.files.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.source.Scan;
import dev.landfall.filesystem.Store;
import dev.landfall.formats.record.ReadSettings;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses among files that are each loaded whole. */
final class WholeFiles {

    private static final String AGAIN = " To read again, as with other options, give " + FileOptions.RELOAD + ".";

    private final Store store;
    private final Listing listing;
    private final Readiness readiness;
    private final FileSettings job;
    private final ReadSettings settings;
    private final IncrementBuilder draft;
    private final LoadedFiles loaded;
    private final List<ListedFile> files;
    private final FileOrder inOrder;

    WholeFiles(
            Store store,
            Listing listing,
            Readiness readiness,
            FileSettings job,
            ReadSettings settings,
            IncrementBuilder draft,
            List<ListedFile> files) {
        this.store = store;
        this.listing = listing;
        this.readiness = readiness;
        this.job = job;
        this.settings = settings;
        this.draft = draft;
        this.loaded = new LoadedFiles(store, draft.before());
        this.files = files;
        this.inOrder = FileOrder.of(
                Stream.concat(files.stream().map(ListedFile::name), loaded.all().keySet().stream()),
                settings.dateOrder());
    }

    /** The files that are new or have changed. */
    Scan added(boolean keyed) {
        if (keyed) {
            inOrder.requireCertain();
        }
        List<ListedFile> due = loaded.withoutCopies(due(files), draft::note);
        if (due.size() < files.size() && !job.following() && !job.reloads()) {
            long unchanged = files.stream().filter(loaded::isUnchanged).count();
            if (unchanged > 0) {
                draft.note(
                        "Skipped " + Plurals.counted(unchanged, "unchanged file") + "." + (due.isEmpty() ? AGAIN : ""));
            }
        }

        List<String> changed =
                due.stream().map(ListedFile::name).filter(loaded::hasName).toList();
        if (!changed.isEmpty()) {
            draft.note((job.reloads() ? "Loaded" : "Changed, so loaded") + " in place of the earlier rows: "
                    + IncrementBuilder.some(changed) + ".");
        }
        if (!keyed
                && due.stream()
                        .anyMatch(file -> file.isParquet(settings)
                                && DataSet.of(file.name()).isPresent())) {
            checkNotRewritten();
        }
        List<ListedFile> chosen = keyed && !due.isEmpty() ? withOvertaken(due, !changed.isEmpty()) : due;
        List<String> superseded = chosen.stream()
                .map(ListedFile::name)
                .filter(name -> draft.isFirst() || loaded.hasName(name))
                .toList();
        load(chosen);
        return draft.finish(
                Scan.Scope.ADDED,
                superseded,
                shape -> new FilePosition(
                        shape, loaded.all(), chosen.isEmpty() ? draft.before().newest() : null, List.of()));
    }

    /**
     * Parts that are gone may have been moved away once they were loaded, or a program may have written the data set anew
     * under other names. The two look the same, so the user must say which it is.
     */
    private void checkNotRewritten() {
        Set<String> here = files.stream().map(ListedFile::name).collect(Collectors.toSet());
        Set<String> folders = here.stream().map(WholeFiles::folderOf).collect(Collectors.toSet());
        long gone = loaded.withRows()
                .filter(name -> !here.contains(name) && folders.contains(folderOf(name)))
                .count();
        if (gone > 0 && job.mode() == null) {
            throw LandfallException.failed(
                    "The data set has new files, and has lost %s that it had when it was loaded. If it was written anew, give %s replace. If loaded files are moved away, give %2$s append."
                            .formatted(Plurals.counted(gone, "file"), WriteOptions.MODE));
        }
    }

    private static String folderOf(String name) {
        return name.substring(0, name.lastIndexOf('/') + 1);
    }

    /** The newest snapshot, unless it has replaced the table already. */
    Scan newest() {
        inOrder.requireCertain();
        String current = draft.before().newest();
        List<ListedFile> due = new Snapshot(files, inOrder, loaded, job, settings, current)
                .due(listing.isSingle(), readiness, draft::note);
        if (due.isEmpty()) {
            if (current != null && !job.following()) {
                draft.note(current + " has been loaded, and no newer file is ready." + AGAIN);
            }
            return draft.finish(
                    Scan.Scope.NOTHING,
                    List.of(),
                    shape -> new FilePosition(
                            shape, loaded.all(), current, draft.before().tails()));
        }
        String name = due.get(due.size() - 1).name();
        if (files.size() > due.size()) {
            draft.note("Loaded only the newest of " + files.size() + " files: "
                    + IncrementBuilder.some(due.stream().map(ListedFile::name).toList()) + ".");
        }
        loaded.passOver(files);
        load(due);
        return draft.finish(
                Scan.Scope.WHOLE, List.of(), shape -> new FilePosition(shape, loaded.all(), name, List.of()));
    }

    private List<ListedFile> due(List<ListedFile> among) {
        boolean all = job.reloads();
        List<ListedFile> unseen = among.stream()
                .filter(file -> all || !loaded.isUnchanged(file))
                .sorted(Comparator.comparing(ListedFile::name, inOrder))
                .toList();
        return readiness.ready(unseen, draft::note).stream()
                .filter(file -> all || !loaded.isOnlyTouched(file))
                .toList();
    }

    /**
     * Under a key each row must end as the latest file has it. So the files after a late one are loaded again, and a
     * changed one, which may have lost a row that an earlier file has, takes those before it along too.
     */
    private List<ListedFile> withOvertaken(List<ListedFile> due, boolean anyChanged) {
        Map<String, ListedFile> fresh = due.stream().collect(Collectors.toMap(ListedFile::name, file -> file));
        List<String> order = Stream.concat(
                        loaded.withRows().filter(name -> !fresh.containsKey(name)),
                        due.stream().map(ListedFile::name))
                .sorted((one, other) ->
                        inOrder.isDated(one) || inOrder.isDated(other) ? inOrder.compare(one, other) : 0)
                .toList();
        Deque<ListedFile> chosen = new ArrayDeque<>();
        int left = due.size();
        for (int i = order.size() - 1; i >= 0 && (left > 0 || anyChanged); i--) {
            String name = order.get(i);
            Optional<ListedFile> file = Optional.ofNullable(fresh.get(name))
                    .or(() -> listing.find(name)
                            .filter(found -> loaded.isUnchanged(found) || loaded.isOnlyTouched(found)));
            if (file.isEmpty() && left > 0) {
                throw LandfallException.failed(
                        ("%s comes before %s, which has been loaded and is no longer here as it was, so older rows could overwrite newer ones."
                                        + " Put that file back, or give this one a later date.")
                                .formatted(due.get(0).name(), name));
            } else if (file.isEmpty()) {
                break;
            }
            chosen.addFirst(file.get());
            left -= fresh.containsKey(name) ? 1 : 0;
        }
        if (chosen.size() > due.size()) {
            draft.note("Read " + Plurals.counted(chosen.size() - due.size(), "other file")
                    + " again, so that each key has its latest row.");
        }
        return List.copyOf(chosen);
    }

    private void load(List<ListedFile> chosen) {
        if (chosen.isEmpty()) {
            return;
        }
        draft.begin(
                Stream.concat(chosen.stream().map(ListedFile::name), loaded.all().keySet().stream())
                        .anyMatch(name -> FileName.of(name).date() != null),
                false);
        for (ListedFile file : chosen) {
            if (file.isParquet(settings) != chosen.get(0).isParquet(settings)) {
                throw LandfallException.failed(
                        "%s and %s are for one table, but Parquet files cannot be loaded in one run with files of other formats. Load them in turn, with a pattern for each format."
                                .formatted(chosen.get(0).name(), file.name()));
            }
            AtomicReference<String> digest = new AtomicReference<>();
            boolean empty = file.isParquet(settings)
                    ? !draft.add(new ParquetSource(store, file))
                    : !draft.add(
                            file,
                            file.entry().size(),
                            () -> FileContents.open(store, file, settings, job.zipEntry(), digest));
            if (!loaded.hasName(file.name())
                    && draft.lastIsApart()
                    && job.targetTable() == null
                    && loaded.withRows().findAny().isPresent()) {
                throw LandfallException.failed(
                        ("%s has no column in common with the other files of its table. If it lacks a header, add one."
                                        + " If it is another table, rename it; if not, name the table with %s.")
                                .formatted(file.name(), SyncOptions.TARGET_TABLE));
            } else if (empty && loaded.hasRows(file.name()) && !job.allowsEmpty()) {
                throw LandfallException.failed(
                        "%s has no records now, so its earlier rows were left as they are. To remove them, give %s."
                                .formatted(file.name(), WriteOptions.ALLOW_EMPTY));
            } else if (empty) {
                draft.note(file.name() + " has no records.");
            }
            loaded.add(file, digest.get(), empty);
        }
    }
}

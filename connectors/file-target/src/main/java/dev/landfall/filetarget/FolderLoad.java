package dev.landfall.filetarget;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.target.Commit;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.CommitResult;
import dev.landfall.connector.target.Committable;
import dev.landfall.connector.target.LoadSpec;
import dev.landfall.connector.target.SplitWriter;
import dev.landfall.connector.target.TableLoad;
import dev.landfall.filesystem.Entry;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.StorePath;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Replaces or adds to a table that is a folder of part files.
 *
 * <p>Each split writes its files into the load's staging folder, and its committable has their final names. The commit
 * then writes the table's marker, moves each file to its name, removes the files that these replace, and at last removes
 * the staging folder. Once the marker names the commit there is no way back, and a repeat does whatever steps are left.
 */
final class FolderLoad implements TableLoad {
    /** @param path the file's final one, within the table's folder */
    record Part(String staged, String path, long size, long rows) {}

    /** The committable of one split. */
    record Staged(List<Part> parts, long guarded) {}

    private final TableFolder folder;
    private final Store store;
    private final LoadSpec spec;
    private final FileFormat format;
    private final Options options;
    private volatile @Nullable Layout layout;

    FolderLoad(TableFolder folder, LoadSpec spec, FileFormat format, Options options) {
        this.folder = folder;
        this.store = folder.store();
        this.spec = spec;
        this.format = format;
        this.options = options;
    }

    /** The table's layout after this load. Fails if new files could not be read together with those that stay. */
    private Layout layout() {
        Layout known = layout;
        if (known == null) {
            Layout kept = spec.plan().replacesAll()
                    ? null
                    : folder.marker().map(FolderMarker::layout).orElse(null);
            known = LayoutRules.after(spec, kept, format, options.all(ExportOptions.PARTITION_BY));
            layout = known;
        }
        return known;
    }

    @Override
    public void check() {
        format.check(layout().fileSchema());
        if (replacesByDefault()) {
            // The targets orders.csv and orders.parquet both lead to the folder orders.
            folder.marker()
                    .map(marker -> marker.layout().format())
                    .filter(earlier -> earlier.kind() != format.kind())
                    .ifPresent(earlier -> {
                        throw LandfallException.usage(
                                "%s has %s files, which this run would remove. Choose another folder, or give %s replace."
                                        .formatted(spec.path(), earlier.ending(), WriteOptions.MODE));
                    });
        }
    }

    /** Whether the load replaces the table although the user has not said so. */
    private boolean replacesByDefault() {
        return spec.plan().replacesAll() && !options.has(WriteOptions.MODE);
    }

    /** A query may have an order, which the files' names then keep. */
    @Override
    public Splitting splitting() {
        return options.has(SourceOptions.QUERY) ? Splitting.IN_ORDER : Splitting.ANY;
    }

    @Override
    public OptionalLong rowsToReplace() {
        return OptionalLong.of(
                spec.plan().replacesAll()
                        ? folder.marker().map(FolderMarker::rows).orElse(0L)
                        : 0);
    }

    private TableFolder.Plan plan() {
        return new TableFolder.Plan(
                layout(), folder.marker().map(FolderMarker::lastCommit).orElse(null));
    }

    @Override
    public void begin(CommitId id) {
        folder.begin(id, plan());
    }

    @Override
    public boolean canResume(CommitId id, List<Committable> staged) {
        Map<String, Long> sizes = folder.stagedFiles(id);
        return folder.plan(id).equals(Optional.of(plan()))
                && parts(Stored.parseAll(staged, Staged.class)).stream().allMatch(part -> isWaiting(part, sizes));
    }

    /** Clears the uploads that the interruption cut short. */
    @Override
    public void resume(CommitId id) {
        store.discardUploads(folder.staging(id), List.of());
    }

    private static List<Part> parts(List<Staged> splits) {
        return splits.stream().flatMap(split -> split.parts().stream()).toList();
    }

    private static boolean isWaiting(Part part, Map<String, Long> sizes) {
        return Long.valueOf(part.size()).equals(sizes.get(part.staged()));
    }

    @Override
    public SplitWriter writer(CommitId id, Split split) {
        return new FolderWriter(
                spec.staged(),
                layout(),
                new RollingFiles(folder, id, split.number(), layout(), options.value(ExportOptions.ROLL_SIZE)));
    }

    @Override
    public boolean isCommitted(CommitId id) {
        return folder.marker()
                        .filter(marker -> marker.commits().contains(id.name()))
                        .isPresent()
                && store.stat(folder.staging(id)).isEmpty();
    }

    @Override
    public CommitResult commit(Commit commit) {
        CommitId id = commit.id();
        FolderMarker marker = folder.marker().orElse(null);
        TableFolder.Plan plan = folder.plan(id).orElse(null);
        int age = marker == null ? -1 : marker.commits().indexOf(id.name());
        if (age > 0 || (age == 0 && plan == null)) {
            folder.removeStaging(folder.staging(id));
            return commit.done();
        }
        List<Staged> splits = Stored.parseAll(commit.committables(), Staged.class);
        List<Part> parts = parts(splits);
        Map<String, Long> sizes = folder.stagedFiles(id);
        if (plan == null) {
            return commit.refused(stagedRowsAreGone());
        }
        LandfallException obstacle = age < 0 ? obstacle(id, plan, marker, parts, sizes) : null;
        if (obstacle != null) {
            return commit.refused(obstacle);
        }

        List<Entry> present =
                spec.plan().replacesAll() || !spec.plan().superseded().isEmpty() ? folder.entries() : List.of();
        List<String> outdated = outdated(id, present);
        if (age < 0) {
            long rows = keptRows(marker, outdated)
                    + parts.stream().mapToLong(Part::rows).sum();
            List<String> commits = Stored.withCommit(id, marker == null ? List.of() : marker.commits());
            folder.mark(new FolderMarker(FolderMarker.FORMAT, commits, plan.layout(), rows));
        }
        for (Part part : parts) {
            if (sizes.containsKey(part.staged())) {
                store.move(StorePath.child(folder.staging(id), part.staged()), folder.child(part.path()));
            }
        }
        if (spec.plan().replacesAll()) {
            if (parts.isEmpty() && plan.layout().partitionBy().isEmpty()) {
                writeEmptyPart(id, plan.layout());
            }
            folder.removeStagingExcept(id);
        }
        outdated.forEach(store::delete);
        present.stream().filter(Entry::folder).map(Entry::path).forEach(store::deleteIfEmpty);
        folder.removeStaging(folder.staging(id));
        return commit.done().withNotes(notes(splits, present));
    }

    /** Why a commit that has changed nothing yet must not be made, if it must not. */
    private @Nullable LandfallException obstacle(
            CommitId id,
            TableFolder.Plan plan,
            @Nullable FolderMarker marker,
            List<Part> parts,
            Map<String, Long> sizes) {
        if (!parts.stream().allMatch(part -> isWaiting(part, sizes) || isMoved(part))) {
            return stagedRowsAreGone();
        } else if (marker != null && !marker.lastCommit().equals(plan.follows())) {
            return LandfallException.failed(
                    "A run with another ledger has loaded %s meanwhile. Give all of its jobs the same %s."
                            .formatted(spec.path(), EndpointOptions.LEDGER.url()));
        } else if (plan.layout().partitionBy().isEmpty()) {
            return null;
        } else if (marker != null
                && marker.layout().partitionBy().equals(plan.layout().partitionBy())
                && wouldRemoveOtherPartitions(parts)) {
            return LandfallException.usage(
                    "This run would remove all the partitions that %s has, since its rows belong to others. To keep them, give %s append; to remove them, %s replace."
                            .formatted(spec.path(), WriteOptions.MODE, WriteOptions.MODE));
        }
        return folder.clashingPartition(id, parts.stream().map(Part::path).toList())
                .map(
                        partition -> LandfallException.failed(
                                partition
                                        + " differs from another partition only in letter case, which this file system ignores. Partition by another column, or write to another disk."))
                .orElse(null);
    }

    /** A job that selects another day's rows in each run is more likely meant to add that partition than to remove all the others. */
    private boolean wouldRemoveOtherPartitions(List<Part> parts) {
        boolean selectsRows = options.has(SyncOptions.WHERE) || options.has(SourceOptions.QUERY);
        if (!replacesByDefault() || !selectsRows || parts.isEmpty()) {
            return false;
        }
        Set<String> earlier = folder.parts().stream().map(StorePath::parent).collect(Collectors.toSet());
        return !earlier.isEmpty()
                && parts.stream().noneMatch(part -> earlier.contains(StorePath.parent(folder.child(part.path()))));
    }

    private LandfallException stagedRowsAreGone() {
        return LandfallException.failed(
                "The rows that were staged for " + spec.path() + " are gone. Run the job again.");
    }

    private boolean isMoved(Part part) {
        return store.stat(folder.child(part.path())).isPresent();
    }

    /** The earlier parts whose rows this load replaces. */
    private List<String> outdated(CommitId id, List<Entry> present) {
        Set<String> sources =
                spec.plan().superseded().stream().map(PartName::digest).collect(Collectors.toSet());
        return present.stream()
                .filter(PartName::isPart)
                .map(Entry::path)
                .filter(path -> !PartName.isOf(id, path))
                .filter(path -> spec.plan().replacesAll() || sources.contains(PartName.source(path)))
                .toList();
    }

    private long keptRows(@Nullable FolderMarker marker, List<String> outdated) {
        if (marker == null || spec.plan().replacesAll()) {
            return 0;
        }
        Layout before = marker.layout();
        long removed = outdated.stream()
                .mapToLong(path -> FileScan.countRows(store, path, before.format(), before.fileSchema()))
                .sum();
        return Math.max(0, marker.rows() - removed);
    }

    /** Readers learn an empty table's columns from it, and many fail on a folder with no files. */
    private void writeEmptyPart(CommitId id, Layout empty) {
        String path = folder.child(PartName.of(id, 0, 0, "", empty.format()));
        try (UploadStream out = new UploadStream(store.create(path));
                RowEncoder file = new RowEncoder(out, empty.format(), empty.fileSchema())) {
            file.finish().publish();
        }
    }

    private List<String> notes(List<Staged> splits, List<Entry> present) {
        List<String> notes = new ArrayList<>(
                RowEncoder.guardNotes(splits.stream().mapToLong(Staged::guarded).sum()));
        List<Entry> others = present.stream()
                .filter(entry -> !entry.folder() && !PartName.isPart(entry))
                .toList();
        if (spec.plan().replacesAll() && !others.isEmpty()) {
            notes.add(
                    "The folder still has %s that Landfall did not write, such as %s. Readers may take such files for a part of the table."
                            .formatted(
                                    Plurals.counted(others.size(), "file"),
                                    others.get(0).name()));
        }
        return notes;
    }
}

package dev.landfall.filetarget;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.target.Commit;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.CommitResult;
import dev.landfall.connector.target.Committable;
import dev.landfall.connector.target.LoadSpec;
import dev.landfall.connector.target.SplitWriter;
import dev.landfall.connector.target.TableLoad;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.Upload;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * Replaces a table that is one file, which appears whole or not at all.
 *
 * <p>A load of one split is written straight to an upload, and its commit publishes that. Several splits are each written
 * to {@link SplitFiles a file on this machine}, where they outlast a crash, and the commit joins them in their order.
 */
final class SingleFileLoad implements TableLoad {
    /**
     * The committable of one split.
     *
     * @param whole whether the handle is that of an upload of the whole file, rather than the name of a split's file
     */
    record Staged(
            FileFormat format, boolean whole, String handle, long size, String checksum, long rows, long guarded) {}

    private final SingleFile file;
    private final Store store;
    private final LoadSpec spec;
    private final FileFormat format;
    private final Options options;
    private final String owner;
    private final Map<CommitId, String> uploads;

    /** @param uploads takes the handle of a staged upload, until that is published */
    SingleFileLoad(SingleFile file, LoadSpec spec, FileFormat format, Options options, Map<CommitId, String> uploads) {
        this.file = file;
        this.store = file.store();
        this.spec = spec;
        this.format = format;
        this.options = options;
        this.owner = requireNonNullElse(spec.plan().origin(), "");
        this.uploads = uploads;
    }

    @Override
    public void check() {
        if (!spec.plan().replacesAll() && options.has(SyncOptions.KEY)) {
            throw LandfallException.usage("%s is one file, whose rows cannot be matched by a key. Leave out %s."
                    .formatted(file.name(), SyncOptions.KEY));
        } else if (!spec.plan().replacesAll()) {
            throw LandfallException.usage(
                    file.name()
                            + " is one file, which is only ever written whole. Mend the rows at their source, and export the table again.");
        }
        format.check(spec.written());
        checkMayOverwrite();
        if (options.is(ExportOptions.PREFIXED, ExportOptions.Prefixed.REFUSE)) {
            PrefixedFiles.sharing(file).stream().findFirst().ifPresent(other -> {
                throw LandfallException.usage(
                        other
                                + " exists, and no file's name may start like the target's. Remove it, or choose another name.");
            });
        }
    }

    private void checkMayOverwrite() {
        if (!options.is(WriteOptions.MODE, WriteOptions.Mode.REPLACE) && !options.has(ExportOptions.PREFIXED)) {
            file.checkIsOwn(owner);
        }
    }

    /** Splits for a server would need room on this machine, and some formats gain nothing by them. So the user must ask for those. */
    @Override
    public Splitting splitting() {
        boolean worthwhile = store.local(file.path()).isPresent() && SplitFiles.joinsUndecoded(format);
        return worthwhile || options.has(SyncOptions.SPLITS) ? Splitting.IN_ORDER : Splitting.NONE;
    }

    @Override
    public Optional<List<String>> ddl() {
        return Optional.of(List.of());
    }

    @Override
    public OptionalLong rowsToReplace() {
        return OptionalLong.of(file.knownRows()
                .orElseGet(() -> store.stat(file.path()).isEmpty()
                        ? 0
                        : FileScan.countRows(store, file.path(), file.format().orElse(format), spec.written())));
    }

    /** Clears what a run with another ledger has left. */
    @Override
    public void begin(CommitId id) {
        file.splitFiles().remove("");
    }

    @Override
    public boolean canResume(CommitId id, List<Committable> staged) {
        return Stored.parseAll(staged, Staged.class).stream()
                .allMatch(split -> split.format().equals(format) && isWaiting(split));
    }

    private boolean isWaiting(Staged split) {
        return !split.whole() && file.splitFiles().has(split.handle(), split.size());
    }

    @Override
    public SplitWriter onlyWriter(CommitId id, Split split) {
        return new Writer(
                new RowEncoder(new UploadStream(store.create(file.path())), format, spec.written()), true, upload -> {
                    String handle = upload.stage();
                    uploads.put(id, handle);
                    return handle;
                });
    }

    @Override
    public SplitWriter writer(CommitId id, Split split) {
        String name = SplitFiles.newName(id, split);
        return new Writer(file.splitFiles().create(name, format, spec.written()), false, upload -> {
            upload.publish();
            return name;
        });
    }

    private final class Writer implements SplitWriter {
        private final RowEncoder encoder;
        private final boolean whole;
        private final Function<Upload, String> keep;

        /** @param keep makes the finished upload durable, and returns its handle */
        Writer(RowEncoder encoder, boolean whole, Function<Upload, String> keep) {
            this.encoder = encoder;
            this.whole = whole;
            this.keep = keep;
        }

        @Override
        public List<Reject> write(RowBatch batch) {
            return encoder.write(batch);
        }

        @Override
        public Committable prepare() {
            String handle = keep.apply(encoder.finish());
            UploadStream out = encoder.out();
            return new Committable(Stored.json(new Staged(
                    format, whole, handle, out.size(), out.checksum(), encoder.rows(), encoder.guardedValues())));
        }

        @Override
        public void close() {
            try (encoder) {
                encoder.out().close();
            }
        }
    }

    @Override
    public boolean isCommitted(CommitId id) {
        return file.hasCommitted(id) && file.splitFiles().list(id.name()).isEmpty();
    }

    @Override
    public CommitResult commit(Commit commit) {
        CommitId id = commit.id();
        if (file.hasCommitted(id)) {
            file.splitFiles().remove(id.name());
            return commit.done();
        }
        List<Staged> splits = Stored.parseAll(commit.committables(), Staged.class);
        Staged published;
        try {
            published = splits.size() == 1 && splits.get(0).whole() ? publish(splits.get(0)) : join(splits);
        } catch (LandfallException e) {
            if (e.kind() == LandfallException.Kind.TRANSIENT) {
                throw e;
            }
            return commit.refused(e);
        }
        uploads.remove(id);
        file.confirm(id, owner, published.checksum(), published.format(), published.rows());
        file.splitFiles().remove(id.name());
        return removeOthers(commit).withNotes(RowEncoder.guardNotes(published.guarded()));
    }

    private Staged publish(Staged whole) {
        checkMayOverwrite();
        file.expect(owner, whole.checksum());
        try {
            store.publish(file.path(), whole.handle());
        } catch (LandfallException e) {
            // The upload is gone if another run has cleared it, and also if an earlier attempt has published it.
            boolean gone = e.kind() == LandfallException.Kind.ALREADY_RUNNING;
            if (!gone || store.stat(file.path()).isEmpty() || !file.checksum().equals(whole.checksum())) {
                throw e;
            }
        }
        return whole;
    }

    /** The splits are read in the format in which they were staged, which the job that finishes a commit need not have. */
    private Staged join(List<Staged> splits) {
        if (!splits.stream().allMatch(this::isWaiting)) {
            throw LandfallException.failed(
                    "The rows that were staged for " + file.name() + " are gone. Run the job again.");
        }
        FileFormat staged = splits.isEmpty() ? format : splits.get(0).format();
        try (UploadStream out = new UploadStream(store.create(file.path()))) {
            long guarded =
                    file.splitFiles().join(splits.stream().map(Staged::handle).toList(), staged, spec.written(), out)
                            + splits.stream().mapToLong(Staged::guarded).sum();
            checkMayOverwrite();
            file.expect(owner, out.checksum());
            out.finish().publish();
            return new Staged(
                    staged,
                    true,
                    "",
                    out.size(),
                    out.checksum(),
                    splits.stream().mapToLong(Staged::rows).sum(),
                    guarded);
        } catch (IOException e) {
            throw LandfallException.from(e);
        }
    }

    private CommitResult removeOthers(Commit commit) {
        try {
            if (options.is(ExportOptions.PREFIXED, ExportOptions.Prefixed.REPLACE)) {
                PrefixedFiles.sharing(file).stream()
                        .filter(other -> !other.equals(file.path()))
                        .forEach(store::delete);
            }
            return commit.done();
        } catch (LandfallException e) {
            return new CommitResult(
                    true,
                    commit.counts(),
                    LandfallException.failed(file.name() + " has been written. " + e.getMessage()));
        }
    }
}

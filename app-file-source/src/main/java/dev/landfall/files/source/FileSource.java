package dev.landfall.files.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.filesystem.Store;
import dev.landfall.formats.option.FormatOptions;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.ReadSettings;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Files as tables: those whose names differ only in a date or a number make one. */
public final class FileSource implements Source {

    private static final Duration LOOK_AGAIN = Duration.ofMillis(500);

    private static final Pattern DATA = Pattern.compile("(?i)\\.(xls|xlsb|ods|orc|avro|txt|dat|7z|rar|xz|zst)$");

    private final Store store;
    private final Options options;
    private final FileSettings job;
    private final ReadSettings settings;
    private final Listing listing;
    private final Readiness readiness;
    private final long deadline;
    private volatile Map<TablePath, List<ListedFile>> tables = Map.of();
    private volatile List<String> unknown = List.of();
    private volatile List<ListedFile> unreadableData = List.of();

    FileSource(Store store, Options options, FileSettings job, ReadSettings settings) {
        this.store = store;
        this.options = options;
        this.job = job;
        this.settings = settings;
        this.listing = new Listing(store, settings);
        this.readiness = new Readiness(store, job);
        this.deadline = System.nanoTime()
                + requireNonNullElse(job.timeout(), Duration.ZERO).toNanos();
    }

    @Override
    public String identity() {
        return store.identity() + listing.folder();
    }

    @Override
    public List<SourceTable> tables() {
        list();
        while (tables.isEmpty() && waitsOn()) {
            list();
        }
        if (tables.isEmpty() && !job.following()) {
            String what = !unknown.isEmpty()
                    ? "The format of %s cannot be told from its name. Give it with %s; or, if it is none of those, such as .xls, save it as CSV."
                            .formatted(unknown.get(0), FormatOptions.FORMAT)
                    : (listing.isSingle() ? "There is no file " : "No file matches ") + store.path() + ".";
            throw job.expectsNew() ? LandfallException.failed(what) : LandfallException.usage(what);
        }
        return tables.keySet().stream()
                .map(path -> new SourceTable(path, SourceTable.Kind.TABLE))
                .toList();
    }

    private synchronized void list() {
        Map<Boolean, List<ListedFile>> readable = listing.files().stream()
                .filter(file -> !readiness.isMarker(file))
                .collect(Collectors.partitioningBy(this::isReadable));
        unknown = requireNonNull(readable.get(false)).stream()
                .map(ListedFile::name)
                .sorted()
                .toList();
        unreadableData = requireNonNull(readable.get(false)).stream()
                .filter(file -> DATA.matcher(file.name()).find())
                .toList();
        tables = requireNonNull(readable.get(true)).stream()
                .collect(Collectors.groupingBy(
                        file -> TableName.of(file, listing, job),
                        TreeMap::new,
                        Collectors.collectingAndThen(Collectors.toList(), listing::withoutAliases)));
    }

    /** A text file counts as CSV only where the user has asked for its extension: a folder often has a README.txt. */
    private boolean isReadable(ListedFile file) {
        return file.parts().format(settings).isPresent()
                || file.parts().packing() == FileName.Packing.ZIP
                || listing.namePattern().matches("(?i).*\\.(txt|dat|psv|tbl)(\\.(gz|bz2))?");
    }

    @Override
    public Scan scan(SourceTable table, Selection selection, @Nullable String position) {
        TableSchema existing = selection.targetTable();
        Scan increment = look(table.path(), position, existing);
        while (!hasRecords(increment) && waitsOn()) {
            list();
            increment = look(table.path(), position, existing);
        }
        boolean come = hasRecords(increment) || (job.allowsEmpty() && increment.scope() != Scan.Scope.NOTHING);
        if (job.expectsNew() && !come) {
            throw LandfallException.failed("No new file with records has come for %s, though %s was given. %s"
                    .formatted(table.path(), FileOptions.EXPECT_NEW, String.join(" ", increment.notes()))
                    .strip());
        }
        return increment;
    }

    private static boolean hasRecords(Scan increment) {
        return increment.split(new SplitHints(1, null, null)).estimatedRows() > 0;
    }

    private Scan look(TablePath table, @Nullable String position, @Nullable TableSchema existing) {
        IncrementBuilder draft = new IncrementBuilder(options, settings, table, position, existing);
        List<ListedFile> found = tables.getOrDefault(table, List.of());
        List<ListedFile> files =
                listing.namePattern().endsWith("*") ? ParquetTwins.without(found, settings, draft) : found;
        files.forEach(listing::checkPlain);
        if (!unknown.isEmpty() && tables.keySet().stream().findFirst().equals(Optional.of(table))) {
            draft.note("Left out, since %s would be needed: %s."
                    .formatted(FormatOptions.FORMAT, IncrementBuilder.some(unknown)));
        }
        boolean replacing = job.mode() == WriteOptions.Mode.REPLACE;
        refuseUnreadableDays(files, draft.before(), replacing);
        boolean usual = !draft.before().tails().isEmpty()
                || (draft.before().files().isEmpty() && files.stream().allMatch(this::isLog));
        boolean logs = job.tail() || (usual && !replacing && !job.noTail());
        if (logs
                ? !draft.before().files().isEmpty()
                : !replacing && !draft.before().tails().isEmpty()) {
            throw LandfallException.usage(
                    "%s has been loaded %s, and its rows would be doubled. Leave out %s, or load into another table."
                            .formatted(
                                    table,
                                    logs ? "file by file" : "as a log",
                                    logs ? FileOptions.TAIL : FileOptions.NO_TAIL));
        }
        if (logs && replacing) {
            throw LandfallException.usage(
                    FileOptions.TAIL + " adds lines, so it cannot go with " + WriteOptions.MODE + " replace.");
        }
        if (logs && job.reloads()) {
            throw LandfallException.usage(
                    FileOptions.RELOAD + " is not for logs. To read them from their start, drop the table.");
        }
        if (logs) {
            return new Logs(store, listing, settings, draft).next(files);
        }
        WholeFiles whole = new WholeFiles(store, listing, readiness, job, settings, draft, files);
        return replacing ? whole.newest() : whole.added(isKeyed());
    }

    /** A dated file that is named as a table's others are belongs to the table, unless it is there in another format too. */
    private void refuseUnreadableDays(List<ListedFile> files, FilePosition before, boolean replacing) {
        for (ListedFile file : unreadableData) {
            FileName name = FileName.of(DATA.matcher(file.name()).replaceFirst(""));
            LocalDate day = name.date();
            List<LocalDate> days = Stream.concat(files.stream().map(ListedFile::name), before.files().keySet().stream())
                    .map(FileName::of)
                    .filter(other -> other.stem().equals(name.stem()))
                    .flatMap(other -> Stream.ofNullable(other.date()))
                    .toList();
            if (day != null
                    && !days.isEmpty()
                    && !days.contains(day)
                    && !(replacing && Collections.max(days).isAfter(day))) {
                throw LandfallException.failed(
                        "%s is named as the table's other files are, but its format cannot be read. Save it as CSV, or give a pattern that leaves it out."
                                .formatted(file.name()));
            }
        }
    }

    /** Whether rows take the place of those with their keys. A table of the user's has its own key. */
    private boolean isKeyed() {
        return job.mode() != null
                ? job.mode() == WriteOptions.Mode.UPSERT
                : job.keyed()
                        || (settings.model() != null && !settings.model().key().isEmpty());
    }

    private boolean isLog(ListedFile file) {
        return file.parts().packing() != FileName.Packing.ZIP
                && (file.parts().format() == Format.LINES
                        || file.parts().format(settings).equals(Optional.of(Format.LINES)));
    }

    /** Pauses, unless the time to wait is over. */
    private boolean waitsOn() {
        boolean waits = System.nanoTime() - deadline < 0;
        if (waits) {
            Readiness.pause(LOOK_AGAIN);
        }
        return waits;
    }

    @Override
    public void close() {
        store.close();
    }
}

package dev.landfall.filetarget;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.LoadSpec;
import dev.landfall.connector.target.Rolling;
import dev.landfall.connector.target.TableLoad;
import dev.landfall.connector.target.Target;
import dev.landfall.filesystem.Store;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The tables of a store. A table is either one file, which {@link SingleFileLoad} replaces whole, or a folder of part
 * files, which {@link FolderLoad} replaces or adds to. {@link TableNames} decides which.
 */
final class FileTarget implements Target {
    private final Store store;
    private final TableNames names;
    private final Options options;

    /** The uploads that this process has staged and not yet published. A login that may not list could not find them again. */
    private final Map<CommitId, String> uploads = new ConcurrentHashMap<>();

    FileTarget(Store store, TableNames names, Options options) {
        this.store = store;
        this.names = names;
        this.options = options;
    }

    @Override
    public String identity() {
        return store.identity();
    }

    @Override
    public List<TablePath> nameTables(List<SourceName> sources, boolean growing) {
        return names.name(sources, growing);
    }

    @Override
    public boolean isWrittenWhole(TablePath path) {
        return !TableNames.isFolder(path);
    }

    @Override
    public boolean contains(TablePath path) {
        return names.contains(path);
    }

    @Override
    public String location() {
        return names.location();
    }

    @Override
    public Optional<Rolling> rolling() {
        return Optional.of(new Rolling(
                options.value(ExportOptions.ROLL_SIZE),
                options.value(ExportOptions.ROLL_INTERVAL),
                options.has(ExportOptions.ROLL_INTERVAL)));
    }

    private SingleFile file(TablePath path) {
        return new SingleFile(store, TableNames.pathOf(path), path.name());
    }

    private TableFolder folder(TablePath path) {
        return new TableFolder(store, TableNames.pathOf(path), path);
    }

    @Override
    public Optional<TableSchema> describe(TablePath path) {
        return isWrittenWhole(path)
                ? store.stat(TableNames.pathOf(path)).map(file -> new TableSchema(path, List.of(), List.of(), null))
                : folder(path).describe();
    }

    @Override
    public Optional<CommitId> lastCommit(TablePath path) {
        return isWrittenWhole(path)
                ? Optional.empty()
                : folder(path).marker().map(marker -> CommitId.parse(path, marker.lastCommit()));
    }

    /** One file gets none of the columns that tell where a row came from, since no later load will look for its rows. */
    @Override
    public TableSchema storedSchema(TableSchema model) {
        FileFormat format = formatToWrite(model.path());
        return model.withColumns(model.columns().stream()
                .filter(column -> !(isWrittenWhole(model.path()) && ControlColumns.isOrigin(column)))
                .map(column ->
                        column.withType(format.storedType(column, options)).withNullable(true))
                .toList());
    }

    @Override
    public OptionalInt decimalPrecision(TablePath path) {
        return formatToWrite(path).kind() == ExportOptions.Format.PARQUET
                ? OptionalInt.of(ParquetFiles.DECIMAL_PRECISION)
                : OptionalInt.empty();
    }

    /** A table keeps the format that it has, unless a job asks for another. So a replay or a verification needs no options for it. */
    private FileFormat formatToWrite(TablePath path) {
        if (isWrittenWhole(path)) {
            return names.format().orElseGet(() -> file(path).format().orElseThrow(FileFormat::unknown));
        }
        return folder(path)
                .marker()
                .map(marker -> marker.layout().format())
                .filter(names::allows)
                .or(names::format)
                .orElseThrow(FileFormat::unknown);
    }

    @Override
    public TableLoad newLoad(LoadSpec spec) {
        FileFormat format = formatToWrite(spec.path());
        return isWrittenWhole(spec.path())
                ? new SingleFileLoad(file(spec.path()), spec, format, options, uploads)
                : new FolderLoad(folder(spec.path()), spec, format, options);
    }

    @Override
    public void abort(CommitId id) {
        if (isWrittenWhole(id.table())) {
            file(id.table()).discard(id, Stream.ofNullable(uploads.remove(id)).toList());
        } else {
            folder(id.table()).discard(id);
        }
    }

    /** A folder's count is that of the rows written to it, since whoever collects its files does not empty the table. */
    @Override
    public OptionalLong countRows(TablePath path, long limit) {
        Optional<Long> rows = isWrittenWhole(path)
                ? file(path).knownRows()
                : folder(path).marker().map(FolderMarker::rows);
        return rows.map(count -> OptionalLong.of(Math.min(count, limit))).orElseGet(OptionalLong::empty);
    }

    @Override
    public Scan scan(TableSchema table) {
        TablePath path = table.path();
        if (isWrittenWhole(path)) {
            SingleFile file = file(path);
            FileFormat format = file.format().orElseGet(() -> formatToWrite(path));
            return new FileScan(
                    store,
                    table,
                    new Layout(table, format, List.of()),
                    List.of(file.path()),
                    file.knownRows().orElse(0L));
        }
        TableFolder folder = folder(path);
        FolderMarker marker = folder.marker()
                .orElseThrow(() -> LandfallException.failed(
                        "%s cannot be read back, since its file %s is gone.".formatted(path, TableFolder.MARKER)));
        return new FileScan(store, table, marker.layout(), folder.parts(), marker.rows());
    }

    @Override
    public void close() {
        store.close();
    }
}

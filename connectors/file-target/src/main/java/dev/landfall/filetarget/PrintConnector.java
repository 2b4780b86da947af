package dev.landfall.filetarget;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.target.Commit;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.CommitResult;
import dev.landfall.connector.target.Committable;
import dev.landfall.connector.target.LoadSpec;
import dev.landfall.connector.target.SplitWriter;
import dev.landfall.connector.target.TableLoad;
import dev.landfall.connector.target.Target;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.TargetCapabilities.Feature;
import dev.landfall.connector.target.TargetCapabilities.Guarantee;
import dev.landfall.connector.target.TargetCapabilities.WriteMode;
import dev.landfall.connector.target.TargetConnector;
import java.io.PrintStream;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code print://} shows the rows, and {@code discard://} only counts them. */
public final class PrintConnector implements TargetConnector {
    /** What could steer a terminal. */
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\t\\n]]");

    @Override
    public List<String> schemes() {
        return List.of("print", "discard");
    }

    @Override
    public String description() {
        return "Prints the rows, or only counts them.";
    }

    @Override
    public String example() {
        return "postgresql://reader@db1/shop print:// --table orders";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(ExportOptions.SEPARATOR, ExportOptions.NULL_TEXT);
    }

    @Override
    public TargetCapabilities capabilities() {
        return TargetCapabilities.of(Guarantee.AT_LEAST_ONCE, WriteMode.REPLACE, WriteMode.APPEND)
                .withSchemaChanges(SchemaChange.Kind.ADD_COLUMN, SchemaChange.Kind.WIDEN_COLUMN)
                .withFeatures(Feature.NAMES_TABLES, Feature.REPLACES_COLUMNS);
    }

    @Override
    public String check(Endpoint endpoint, Options options) {
        return "It keeps no rows.";
    }

    @Override
    public Target open(Endpoint endpoint, Options options, int channels) {
        // With --json, standard output is the summary's alone.
        PrintStream stream = options.isOn(SyncOptions.JSON) ? System.err : System.out;
        return new Printer(
                endpoint.scheme() + "://",
                endpoint.scheme().equals("print") ? stream : null,
                options.get(ExportOptions.SEPARATOR).orElse('\t').toString(),
                options.get(ExportOptions.NULL_TEXT).orElse("null"),
                ConcurrentHashMap.newKeySet());
    }

    /** @param loaded the tables, which last only as long as this target is open */
    private record Printer(
            String identity, @Nullable PrintStream stream, String separator, String nullText, Set<TablePath> loaded)
            implements Target, TableLoad, SplitWriter {

        /** The name of a table that is added to ends in a slash, as a folder's does. */
        @Override
        public List<TablePath> nameTables(List<SourceName> sources, boolean growing) {
            return sources.stream()
                    .map(source -> new TablePath("", identity + source + (growing ? "/" : "")))
                    .toList();
        }

        @Override
        public boolean isWrittenWhole(TablePath path) {
            return !TableNames.isFolder(path);
        }

        /** A table that is added to has a position in the ledger, which two runs cannot share. */
        @Override
        public Optional<TablePath> spareName(TablePath path, int number) {
            return isWrittenWhole(path) ? Optional.of(new TablePath("", path.name() + "#" + number)) : Optional.empty();
        }

        @Override
        public Optional<TableSchema> describe(TablePath path) {
            return Optional.of(new TableSchema(path, List.of(), List.of(), null))
                    .filter(table -> loaded.contains(path));
        }

        @Override
        public TableLoad newLoad(LoadSpec spec) {
            return this;
        }

        @Override
        public Splitting splitting() {
            return stream == null ? Splitting.ANY : Splitting.NONE;
        }

        @Override
        public Optional<List<String>> ddl() {
            return Optional.of(List.of());
        }

        @Override
        public SplitWriter writer(CommitId id, Split split) {
            return this;
        }

        @Override
        public List<Reject> write(RowBatch rows) {
            if (stream != null) {
                StringBuilder lines = new StringBuilder();
                for (RowCursor row = rows.cursor(); row.next(); ) {
                    for (int i = 0; i < row.size(); i++) {
                        lines.append(row.isNull(i) ? nullText : printable(row.getString(i)))
                                .append(i + 1 < row.size() ? separator : "\n");
                    }
                }
                stream.writeBytes(lines.toString().getBytes(UTF_8));
                stream.flush();
            }
            return List.of();
        }

        private static String printable(String text) {
            return CONTROL.matcher(text)
                    .replaceAll(
                            found -> "\\\\x%02x".formatted((int) found.group().charAt(0)));
        }

        @Override
        public Committable prepare() {
            return Committable.NONE;
        }

        @Override
        public CommitResult commit(Commit commit) {
            loaded.add(commit.id().table());
            return commit.done();
        }

        @Override
        public boolean isCommitted(CommitId id) {
            return true;
        }

        @Override
        public void abort(CommitId id) {}

        @Override
        public void close() {}
    }
}

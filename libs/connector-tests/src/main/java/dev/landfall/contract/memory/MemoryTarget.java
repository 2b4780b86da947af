package dev.landfall.contract.memory;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Scan;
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
import dev.landfall.connector.target.Write;
import dev.landfall.modelsync.ModelSync;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** A target that keeps its tables in memory, and can do all that a target with no SQL can. */
public final class MemoryTarget implements Target {
    public static final String SCHEME = "memory";

    /** All tests of a JVM share this target, and so one ledger. */
    public static final String URL = SCHEME + "://" + UUID.randomUUID();

    private static final Map<String, MemoryTarget> BY_URL = new ConcurrentHashMap<>();

    private final String url;
    private final Map<TablePath, SampleTable> tables = new HashMap<>();
    private final Map<TablePath, CommitId> last = new HashMap<>();
    private final Set<CommitId> committed = new HashSet<>();
    private final Map<String, List<Map<String, String>>> staged = new ConcurrentHashMap<>();

    private MemoryTarget(String url) {
        this.url = url;
    }

    @Override
    public String identity() {
        return url;
    }

    @Override
    public synchronized Optional<TableSchema> describe(TablePath path) {
        return Optional.ofNullable(tables.get(path)).map(SampleTable::schema);
    }

    @Override
    public synchronized Optional<CommitId> lastCommit(TablePath path) {
        return Optional.ofNullable(last.get(path));
    }

    @Override
    public synchronized OptionalLong countRows(TablePath path, long limit) {
        return tables.containsKey(path)
                ? OptionalLong.of(tables.get(path).rows().size())
                : OptionalLong.empty();
    }

    @Override
    public synchronized Scan scan(TableSchema table) {
        return new MemoryScan(
                new SampleTable(table, requireNonNull(tables.get(table.path())).rows()));
    }

    @Override
    public void abort(CommitId id) {
        staged.keySet().removeIf(name -> name.startsWith(id.name() + "/"));
    }

    @Override
    public synchronized void apply(TablePath path, SchemaChange change) {
        SampleTable table = tables.get(path);
        if (table == null || (change instanceof SchemaChange.RenameTable rename && tables.containsKey(rename.to()))) {
            return;
        } else if (change instanceof SchemaChange.RenameTable || change instanceof SchemaChange.DropTable) {
            tables.remove(path);
            CommitId commit = requireNonNull(last.remove(path));
            if (change instanceof SchemaChange.RenameTable rename) {
                tables.put(rename.to(), new SampleTable(table.schema().withPath(rename.to()), table.rows()));
                last.put(rename.to(), CommitId.parse(rename.to(), commit.name()));
            }
            return;
        }
        TableSchema after = ModelSync.schemaAfter(table.schema(), change);
        List<Map<String, String>> rows = new ArrayList<>();
        for (Map<String, String> before : table.rows()) {
            Map<String, String> row = new HashMap<>(before);
            if (change instanceof SchemaChange.RenameColumn rename
                    && !after.equals(table.schema())
                    && row.containsKey(rename.from())) {
                row.put(rename.to(), row.get(rename.from()));
            }
            row.keySet().retainAll(after.columnNames());
            rows.add(row);
        }
        tables.put(path, new SampleTable(after, rows));
    }

    @Override
    public TableLoad newLoad(LoadSpec spec) {
        return new TableLoad() {
            @Override
            public SplitWriter writer(CommitId id, Split split) {
                return new Writer(id.name() + "/" + split.number());
            }

            @Override
            public boolean canResume(CommitId id, List<Committable> splits) {
                return splits.stream().map(Committable::value).allMatch(staged::containsKey);
            }

            @Override
            public boolean isCommitted(CommitId id) {
                return lastCommit(id.table()).equals(Optional.of(id));
            }

            @Override
            public CommitResult commit(Commit commit) {
                return publish(spec, commit);
            }
        };
    }

    private synchronized CommitResult publish(LoadSpec spec, Commit commit) {
        if (committed.contains(commit.id())) {
            return commit.done();
        }
        List<Map<String, String>> incoming = new ArrayList<>();
        commit.committables().forEach(split -> incoming.addAll(requireNonNull(staged.get(split.value()))));
        SampleTable old = tables.get(spec.path());
        List<Map<String, String>> rows = new ArrayList<>(old == null ? List.of() : old.rows());
        rows.removeIf(
                row -> spec.plan().superseded().contains(row.getOrDefault(ControlColumns.SOURCE_FILE.name(), "")));
        int filtered = apply(spec, incoming, rows);
        tables.put(spec.path(), new SampleTable(ModelSync.schemaAfter(spec), List.copyOf(rows)));
        last.put(spec.path(), commit.id());
        committed.add(commit.id());
        abort(commit.id());
        RowCounts counts = commit.counts();
        return new CommitResult(
                true, RowCounts.of(counts.read(), counts.rejected(), counts.filtered() + filtered, counts.zeroDates()));
    }

    /** Returns how many of the incoming rows were there already. */
    private static int apply(LoadSpec spec, List<Map<String, String>> incoming, List<Map<String, String>> rows) {
        Write write = spec.write();
        if (write instanceof Write.Replace || (write instanceof Write.Changes changes && changes.whole())) {
            rows.clear();
        }
        List<Map<String, String>> known = new ArrayList<>(write.mode() == WriteMode.APPEND_NEW ? rows : List.of());
        int filtered = 0;
        for (Map<String, String> change : incoming) {
            Map<String, String> row = new HashMap<>(change);
            boolean delete = Boolean.parseBoolean(row.remove(ControlColumns.DELETE.name()));
            if (!write.key().isEmpty()) {
                rows.removeIf(other -> write.key().stream()
                        .allMatch(column -> requireNonNull(row.get(column)).equals(other.get(column))));
            } else if (delete) {
                rows.remove(row);
            }
            if (known.remove(row)) {
                filtered++;
            } else if (!delete) {
                rows.add(row);
            }
        }
        return filtered;
    }

    private final class Writer implements SplitWriter {
        private final String name;
        private final List<Map<String, String>> rows = new ArrayList<>();

        Writer(String name) {
            this.name = name;
        }

        @Override
        public List<Reject> write(RowBatch batch) {
            rows.addAll(SampleTable.rowsOf(batch));
            return List.of();
        }

        @Override
        public Committable prepare() {
            staged.put(name, rows);
            return new Committable(name);
        }
    }

    /** Opens a target of its own for each URL. */
    public static class Opener implements TargetConnector {
        @Override
        public List<String> schemes() {
            return List.of(SCHEME);
        }

        @Override
        public TargetCapabilities capabilities() {
            return TargetCapabilities.of(
                            Guarantee.ATOMIC,
                            WriteMode.REPLACE,
                            WriteMode.APPEND,
                            WriteMode.APPEND_NEW,
                            WriteMode.UPSERT,
                            WriteMode.CHANGES,
                            WriteMode.SUPERSEDE_FILES)
                    .withSchemaChanges(
                            SchemaChange.Kind.ADD_COLUMN,
                            SchemaChange.Kind.WIDEN_COLUMN,
                            SchemaChange.Kind.CHANGE_KEY,
                            SchemaChange.Kind.SET_COMMENT,
                            SchemaChange.Kind.RENAME_COLUMN,
                            SchemaChange.Kind.DROP_COLUMN,
                            SchemaChange.Kind.RENAME_TABLE,
                            SchemaChange.Kind.DROP_TABLE)
                    .withFeatures(Feature.READS_BACK);
        }

        @Override
        public Target open(Endpoint endpoint, Options options, int channels) {
            return BY_URL.computeIfAbsent(endpoint.url(), MemoryTarget::new);
        }
    }
}

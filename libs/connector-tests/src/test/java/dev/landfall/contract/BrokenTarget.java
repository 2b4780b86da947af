package dev.landfall.contract;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitReader;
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
import dev.landfall.contract.memory.SampleTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** A target of one table that appends, with the one flaw that its URL names. */
public final class BrokenTarget implements TargetConnector {
    enum Flaw {
        NONE,
        REPEATS_A_COMMIT,
        KNOWS_ONLY_ITS_LAST_COMMIT,
        KNOWS_COMMITS_BY_NUMBER,
        COMMITS_SPLIT_BY_SPLIT,
        SHOWS_STAGED_ROWS,
        ROUNDS_A_NUMBER,
        TAKES_EMPTY_TEXT_FOR_NULL,
        DROPS_A_ROW
    }

    private static final Map<String, Store> STORES = new ConcurrentHashMap<>();

    static String url(Flaw flaw) {
        String url = "broken://" + UUID.randomUUID();
        STORES.put(url, new Store(flaw));
        return url;
    }

    @Override
    public List<String> schemes() {
        return List.of("broken");
    }

    @Override
    public TargetCapabilities capabilities() {
        return TargetCapabilities.of(Guarantee.ATOMIC, WriteMode.APPEND).withFeatures(Feature.READS_BACK);
    }

    @Override
    public Target open(Endpoint endpoint, Options options, int channels) {
        return STORES.get(endpoint.url());
    }

    private static final class Store implements Target, TableLoad {
        private final Flaw flaw;
        private final List<Map<String, String>> rows = new ArrayList<>();
        private final Map<String, List<Map<String, String>>> staged = new ConcurrentHashMap<>();
        private final List<CommitId> commits = new ArrayList<>();

        Store(Flaw flaw) {
            this.flaw = flaw;
        }

        /** The stores share one ledger, since making one takes longer than a test. */
        @Override
        public String identity() {
            return "broken";
        }

        @Override
        public Optional<TableSchema> describe(TablePath path) {
            return Optional.of(new TableSchema(path, List.of(), List.of(), null))
                    .filter(table -> !rows.isEmpty());
        }

        @Override
        public TableLoad newLoad(LoadSpec spec) {
            return this;
        }

        @Override
        public void abort(CommitId id) {}

        @Override
        public Scan scan(TableSchema table) {
            return new Scan() {
                @Override
                public TableSchema schema() {
                    return table;
                }

                @Override
                public SplitReader open(Split split) {
                    return new SampleTable(table, rows).reader();
                }
            };
        }

        @Override
        public SplitWriter writer(CommitId id, Split split) {
            String name = id.name() + "/" + split.number();
            staged.put(name, new ArrayList<>());
            return new SplitWriter() {
                @Override
                public List<Reject> write(RowBatch batch) {
                    List<Map<String, String>> written = SampleTable.rowsOf(batch);
                    written.forEach(Store.this::spoil);
                    written.removeIf(row -> flaw == Flaw.DROPS_A_ROW && row.containsValue("NaN"));
                    (flaw == Flaw.SHOWS_STAGED_ROWS ? rows : staged.get(name)).addAll(written);
                    return List.of();
                }

                @Override
                public Committable prepare() {
                    return new Committable(name);
                }
            };
        }

        private void spoil(Map<String, String> row) {
            if (flaw == Flaw.ROUNDS_A_NUMBER) {
                row.computeIfPresent("large", (column, value) -> Long.toString((long) Double.parseDouble(value)));
            } else if (flaw == Flaw.TAKES_EMPTY_TEXT_FOR_NULL) {
                row.values().removeIf(String::isEmpty);
            }
        }

        @Override
        public boolean isCommitted(CommitId id) {
            return switch (flaw) {
                case KNOWS_ONLY_ITS_LAST_COMMIT -> commits.indexOf(id) == commits.size() - 1 && !commits.isEmpty();
                case KNOWS_COMMITS_BY_NUMBER -> commits.stream().anyMatch(made -> made.number() == id.number());
                default -> commits.contains(id);
            };
        }

        @Override
        public CommitResult commit(Commit commit) {
            if (flaw == Flaw.REPEATS_A_COMMIT || !isCommitted(commit.id())) {
                List<Map<String, String>> added = new ArrayList<>();
                for (Committable split : commit.committables()) {
                    (flaw == Flaw.COMMITS_SPLIT_BY_SPLIT ? rows : added).addAll(staged.get(split.value()));
                }
                rows.addAll(added);
                commits.add(commit.id());
            }
            return commit.done();
        }
    }
}

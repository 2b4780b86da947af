package dev.landfall.contract.engine;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.Connectors;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.target.Target;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.TargetCapabilities.Feature;
import dev.landfall.connector.target.TargetConnector;
import dev.landfall.contract.memory.MemoryTarget;
import dev.landfall.contract.memory.SampleTable;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.RejectQuery;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TcpProxy;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import dev.landfall.verify.Verification;
import dev.landfall.verify.VerifyReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A sync command, which can be run any number of times. A target that holds no ledger gets one in a real PostgreSQL. */
public final class Sync {
    private final Map<String, List<String>> typed;
    private final @Nullable TestDatabase ownLedger;

    private static final class SharedLedger {
        static final TestDatabase DATABASE = TestServer.postgres().newDatabase("ledger");
    }

    private Sync(Map<String, List<String>> typed, @Nullable TestDatabase ownLedger) {
        this.typed = typed;
        this.ownLedger = ownLedger;
    }

    public static Sync into(String target) {
        return new Sync(Map.of("target", List.of(target)), null);
    }

    public Sync from(String source) {
        return with("source", source);
    }

    /** This command with one more option, whose name is given without its dashes. */
    public Sync with(String option, String... values) {
        Map<String, List<String>> more = new HashMap<>(typed);
        more.put(option, List.of(values));
        return new Sync(more, ownLedger);
    }

    public Sync with(Map<String, String> options) {
        Map<String, List<String>> more = new HashMap<>(typed);
        options.forEach((name, value) -> more.put(name, List.of(value)));
        return new Sync(more, ownLedger);
    }

    /** This command with a ledger that no other test uses. */
    public Sync withLedger(TestDatabase ledger) {
        return new Sync(typed, ledger);
    }

    public Options options() {
        return Options.restore(typed);
    }

    public TargetCapabilities capabilities() {
        return connector().capabilities();
    }

    /** Runs a sync that ends. A server may take a moment to notice that a crashed run's sessions are gone, so it waits for that. */
    public Outcome run() {
        AtomicReference<Outcome> last = new AtomicReference<>();
        Await.until("no other run holds the table", () -> {
            Outcome outcome = start(null).awaitEnd();
            last.set(outcome);
            return outcome.report().exitCode() != LandfallException.Kind.ALREADY_RUNNING.exitCode();
        });
        return requireNonNull(last.get());
    }

    /** Runs a sync that ends, on one channel, until it crashes. It runs to its end if it never reaches that moment. */
    public Outcome crash(Crash crash) {
        return with("channels", "1").start(crash).awaitEnd();
    }

    /** Starts the sync on a thread of its own. A run that is to crash reaches its ledger through a proxy, which the crash closes. */
    public RunningSync start(@Nullable Crash crash) {
        TestDatabase ledger = ledger();
        TcpProxy proxy = ledger == null || crash == null ? null : new TcpProxy(ledger.port());
        Runnable cutLedger = proxy == null ? () -> {} : proxy::close;
        return new RunningSync(
                optionsWith(ledger == null || proxy == null ? ledger : ledger.through(proxy)),
                new TargetWatcher(connector(), crash, cutLedger),
                cutLedger);
    }

    public VerifyReport verify() {
        return withEngine(options -> new Verification(options).run());
    }

    public int exitCodeOfVerify() {
        try {
            return verify().exitCode();
        } catch (LandfallException e) {
            return e.kind().exitCode();
        }
    }

    /** All rows that the table of a run has now, in a target that can describe its tables. */
    public List<Map<String, String>> landed(Outcome outcome) {
        return readBack(describe(new TableSchema(outcome.table(), List.of(), List.of(), null))
                .orElseThrow(() -> new AssertionError(outcome.table() + " does not exist.")));
    }

    /** The open rejects that the ledger has for a table. */
    public List<Reject> rejects(TablePath table) {
        return withEngine(options -> {
            List<Reject> rejects = new ArrayList<>();
            try (ManagedTarget target = ManagedTarget.open(options, 1)) {
                target.ledger()
                        .rejects(
                                new RejectQuery(List.of(table), false, Integer.MAX_VALUE),
                                stored -> rejects.add(stored.reject()));
            }
            return rejects;
        });
    }

    /** Opens the target with no engine in between. */
    public Target openTarget() {
        return connector().open(endpoint(), options(), 1);
    }

    /**
     * A table as the target describes it, if it exists.
     *
     * @param committed the table's columns, for a target that cannot tell them
     */
    public Optional<TableSchema> describe(TableSchema committed) {
        try (Target target = openTarget()) {
            return target.describe(committed.path())
                    .map(table -> table.columns().isEmpty() ? committed : table);
        }
    }

    /** Reads a table that exists as {@code verify} does: with the target's own scan, or a database's source connector. */
    public List<Map<String, String>> readBack(TableSchema table) {
        if (capabilities().has(Feature.READS_BACK)) {
            try (Target target = openTarget()) {
                return SampleTable.rowsOf(target.scan(table));
            }
        }
        SourceConnector reader = Connectors.serving(SourceConnector.class, endpoint())
                .filter(unused -> capabilities().has(Feature.SQL))
                .orElseThrow(
                        () -> new AssertionError(
                                "The suite cannot read this target's rows. Implement Target.scan, or override read in the test."));
        try (Source source = reader.open(endpoint(), Options.NONE)) {
            SourceTable listed = source.tables().stream()
                    .filter(candidate ->
                            candidate.path().name().equals(table.path().name()))
                    .findFirst()
                    .orElseThrow();
            return SampleTable.rowsOf(source.scan(listed, Selection.ALL));
        }
    }

    private Endpoint endpoint() {
        return EndpointOptions.TARGET.resolve(options());
    }

    private TargetConnector connector() {
        Endpoint target = endpoint();
        return target.scheme().equals(MemoryTarget.SCHEME)
                ? new MemoryTarget.Opener()
                : Connectors.find(TargetConnector.class, target);
    }

    private @Nullable TestDatabase ledger() {
        if (capabilities().has(Feature.HOLDS_LEDGER)) {
            return null;
        }
        return ownLedger == null ? SharedLedger.DATABASE : ownLedger;
    }

    private Options optionsWith(@Nullable TestDatabase ledger) {
        return (ledger == null ? this : with("ledger", ledger.url())).options();
    }

    private <T> T withEngine(Function<Options, T> work) {
        return new SuiteClassLoader(new TargetWatcher(connector(), null, () -> {}))
                .run(() -> work.apply(optionsWith(ledger())));
    }
}

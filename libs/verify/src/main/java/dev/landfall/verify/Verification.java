package dev.landfall.verify;

import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.source.Source;
import dev.landfall.engine.plan.TargetReaders;
import dev.landfall.engine.report.TableProgress;
import dev.landfall.engine.run.MaintenanceRun;
import dev.landfall.engine.run.SourceAndTarget;
import dev.landfall.engine.target.ManagedTarget;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/**
 * Runs {@code landfall verify}, which compares the tables that a source has loaded with that source. It finds the
 * tables with {@link Scope}, and runs a {@link TableCheck} for one table at a time, each on all channels. With
 * {@code --repair} it first claims the tables in the ledger.
 */
public final class Verification {
    public static final Option<Boolean> REPAIR = Option.flag(
            "repair", "Mend the rows that differ, deleting those that the source has lost, and check again.");

    /** A key under suspicion takes about a quarter of this, which leaves the rest of the heap to rows in passing. */
    private static final int HEAP_BYTES_PER_KEY = 640;

    private final Options options;
    private final long rowsAtOnce;
    private final List<ProgressCounter> counters = new CopyOnWriteArrayList<>();

    public Verification(Options options) {
        this(options, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_KEY);
    }

    /** @param rowsAtOnce how many rows' keys may be held while differences are named */
    public Verification(Options options, long rowsAtOnce) {
        this.options = options;
        this.rowsAtOnce = rowsAtOnce;
    }

    /** Any thread may ask. */
    public List<TableProgress> progress() {
        return counters.stream().map(ProgressCounter::progress).toList();
    }

    public VerifyReport run() {
        long start = System.nanoTime();
        try (SourceAndTarget opened = SourceAndTarget.open(options);
                Source warehouse = TargetReaders.open(options, opened.target(), null)) {
            Readers shared = new Readers(opened.source(), warehouse);
            Scope scope = Scope.of(options, opened.source(), opened.target().ledger());
            scope.tables().forEach(table -> counters.add(new ProgressCounter(table.target())));
            List<TableCheck> checks = IntStream.range(0, counters.size())
                    .mapToObj(i -> new TableCheck(
                            options, opened.target(), shared, scope.tables().get(i), rowsAtOnce, counters.get(i)))
                    .toList();
            List<TableVerdict> verdicts = new ArrayList<>(
                    options.isOn(REPAIR)
                            ? repair(opened.target(), scope, checks)
                            : checks.stream().map(check -> check.check(null)).toList());
            verdicts.addAll(scope.others());
            return new VerifyReport(verdicts, Duration.ofNanos(System.nanoTime() - start));
        }
    }

    private List<TableVerdict> repair(ManagedTarget target, Scope scope, List<TableCheck> checks) {
        String source = EndpointOptions.SOURCE.resolve(options).recorded();
        return new MaintenanceRun(
                        target,
                        source,
                        scope.tables().stream().map(Scope.Table::target).toList())
                .run(
                        run -> checks.stream().map(check -> check.check(run)).toList(),
                        verdicts -> verdicts.stream().allMatch(verdict -> verdict.failure() == null));
    }
}

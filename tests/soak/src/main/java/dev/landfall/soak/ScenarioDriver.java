package dev.landfall.soak;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a scenario going: writes to the source, reads the target, and starts each process again when it ends, as a
 * scheduler would. An exit that no fault excuses is a finding.
 */
final class ScenarioDriver implements AutoCloseable {
    private static final int PATIENCE_SECONDS = 150;

    private final Scenario scenario;
    private final ScenarioServers site;
    private final Journal journal;
    private final Workload workload;
    private final TargetReader reader;
    private final Launcher launcher;
    private final Map<Fault.Place, Child> running = new EnumMap<>(Fault.Place.class);
    private final Object writing = new Object();
    private volatile long written;
    private volatile boolean closed;
    private long lastSeq;
    private long writtenAtStart;
    private int comparisons;
    private @Nullable Child excused;

    ScenarioDriver(Scenario scenario, ScenarioServers site, Journal journal, Random random) throws IOException {
        this.scenario = scenario;
        this.site = site;
        this.journal = journal;
        DatabaseProduct source = scenario.source();
        this.workload = source == null
                ? new FileWorkload(site.drops(), random)
                : new TableWorkload(
                        scenario.job(), source, site.end(Fault.Place.SOURCE).database(), random);
        this.reader = scenario.folder()
                ? new FileCollector(site.exports(), workload.tables())
                : new Reader(
                        scenario.target(), site.end(Fault.Place.TARGET).database(), workload.tables(), journal::found);
        this.launcher = new Launcher(scenario, site, journal);
    }

    void start() throws IOException {
        restart(Fault.Place.LANDFALL);
        if (scenario.runner() == Scenario.Runner.STREAM) {
            restart(Fault.Place.SINK);
        }
        Clock.inBackground(() -> {
            while (pause(200)) {
                reader.read();
            }
        });
        // A replaced table changes between runs instead, since the next run would hide what this one got wrong.
        if (scenario.job() != Job.REPLACE) {
            Clock.inBackground(() -> {
                while (pause(scenario.job() == Job.FILES ? 1000 : 200)) {
                    write();
                }
            });
        }
    }

    private boolean pause(long millis) {
        Clock.sleep(millis);
        return !closed;
    }

    private void write() {
        synchronized (writing) {
            try {
                workload.write(++lastSeq);
                written = lastSeq;
            } catch (IOException | SQLException e) {
                journal.note("write " + lastSeq + " failed: "
                        + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
            }
        }
    }

    /** Starts the role's next process, whatever became of its last. */
    void restart(Fault.Place role) throws IOException {
        writtenAtStart = written;
        running.put(role, launcher.start(role));
    }

    Child process(Fault.Place role) {
        return requireNonNull(running.get(role));
    }

    /** Failing is the right answer to the fault that this process has met. */
    void excuseFailure(Child child) {
        excused = child;
    }

    /** Whether the target lacks rows that a running process has to land. A fault must not hide one that has just ended. */
    boolean hasWorkLeft() {
        // A task whose files have appeared has yet to record that in its ledger.
        boolean task = scenario.runner() == Scenario.Runner.TASK && !scenario.folder();
        return running.values().stream().noneMatch(Child::hasEnded) && !reader.shows(task ? writtenAtStart : written);
    }

    /** Waits until a task has done what it was started for, or any other runner has landed a later write. */
    void awaitProgress() throws IOException {
        awaitWrite(scenario.runner() == Scenario.Runner.TASK ? writtenAtStart : written + 1);
    }

    /** Waits until the target has rows that a process frozen now knows nothing of. */
    void awaitNewerRows() throws IOException {
        awaitWrite(written + 1);
    }

    private void awaitWrite(long seq) throws IOException {
        await("write " + seq + " has landed", () -> reader.shows(seq));
    }

    /** Stops writing until the last write has landed, and compares every row. */
    void settle() throws IOException {
        if (scenario.job() == Job.REPLACE) {
            int before = comparisons;
            await("a run has finished", () -> comparisons > before);
            return;
        }
        synchronized (writing) {
            // A write that lost its reply may have been made all the same.
            write();
            awaitWrite(written);
            // The last write's rows need not land in one transaction.
            compare(15);
        }
    }

    /** Settles, and makes sure that the reader was not silent merely because it could not read. */
    void finish() throws IOException {
        settle();
        long before = reader.passes();
        await("the reader has read every table", () -> reader.passes() > before);
    }

    private void compare(int graceSeconds) throws IOException {
        long start = System.nanoTime();
        while (true) {
            List<String> differences = reader.differences(workload);
            if (differences.isEmpty()) {
                break;
            } else if (Clock.secondsSince(start) >= graceSeconds) {
                throw new IllegalStateException("source and target differ. " + String.join("; ", differences));
            }
            Clock.sleep(500);
            tend();
        }
        comparisons++;
        journal.note("equal at write " + written);
    }

    void await(String what, BooleanSupplier condition) throws IOException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (Clock.secondsSince(start) > PATIENCE_SECONDS) {
                launcher.dumpThreads();
                throw new IllegalStateException("waited " + PATIENCE_SECONDS + " s in vain until " + what);
            }
            // In this order, so that a successor is not credited with what came true as its predecessor ended.
            tend();
            Clock.sleep(150);
        }
    }

    private void tend() throws IOException {
        for (Fault.Place role : List.copyOf(running.keySet())) {
            Child child = process(role);
            if (!child.hasEnded()) {
                continue;
            }
            if (scenario.runner() == Scenario.Runner.TASK && child.process().exitValue() == 0) {
                if (scenario.job() == Job.REPLACE) {
                    compare(0);
                    write();
                }
            } else if (child.equals(excused) && child.process().exitValue() == 1) {
                journal.note("as expected, " + child.ending());
            } else {
                journal.found(child.ending());
            }
            if (journal.findings().size() >= 4) {
                throw new IllegalStateException("the scenario is given up");
            }
            site.rewindTraps();
            restart(role);
        }
    }

    int comparisons() {
        return comparisons;
    }

    long reads() {
        return reader.reads();
    }

    @Override
    public void close() {
        closed = true;
        launcher.close();
    }
}

package dev.landfall.contract;

import static dev.landfall.contract.memory.SampleTable.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.TableLoad;
import dev.landfall.connector.target.Target;
import dev.landfall.connector.target.TargetCapabilities.Feature;
import dev.landfall.connector.target.TargetCapabilities.Guarantee;
import dev.landfall.connector.target.TargetCapabilities.WriteMode;
import dev.landfall.contract.engine.Crash;
import dev.landfall.contract.engine.Crash.Step;
import dev.landfall.contract.engine.Outcome;
import dev.landfall.contract.engine.Sync;
import dev.landfall.contract.engine.TargetWatcher.Committed;
import dev.landfall.contract.engine.TargetWatcher.Staged;
import dev.landfall.contract.memory.SampleTable;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A target keeps its guarantee when a run dies at any step of a load, and when its ledger is lost or out of date. */
class CommitTests {
    private static final int SPLITS = 3;
    private static final int ROWS = 12;

    private final TargetTable table;

    /** What the table should hold, by the loads that have ended. */
    private final List<Map<String, String>> expected = new ArrayList<>();

    private int loads;

    CommitTests(TargetTable table) {
        this.table = table;
    }

    private Guarantee guarantee() {
        return table.capabilities().guarantee();
    }

    /** Gives the source rows that no earlier load had, and returns the command that loads them. */
    private Sync next(WriteMode mode) {
        List<Map<String, String>> rows = range(loads * ROWS + 1, (loads + 1) * ROWS, "load " + loads);
        loads++;
        if (mode == WriteMode.REPLACE) {
            expected.clear();
        }
        expected.addAll(rows);
        // A key would hide rows that are appended twice.
        SampleTable source = mode == WriteMode.UPSERT ? table.source : table.source.withKey();
        Sync sync = table.sync(source.with(rows), mode).with("splits", Integer.toString(SPLITS));
        return table.capabilities().has(Feature.SQL) ? sync.with("post-sql", "delete from @table where id < 0") : sync;
    }

    private void assertExact(String when) {
        if (guarantee() == Guarantee.AT_LEAST_ONCE) {
            assertThat(Set.copyOf(SampleTable.plain(table.rows())))
                    .as("the table's rows %s", when)
                    .isEqualTo(Set.copyOf(expected));
        } else {
            table.assertHas(when, expected);
        }
    }

    /** Crashes a load, checks what readers see, and finishes it with the same command. Returns whether it did crash. */
    private boolean crashAndRerun(WriteMode mode, Crash crash) {
        List<Map<String, String>> before = List.copyOf(expected);
        Sync sync = next(mode);
        try (Outcome crashed = table.note(sync.crash(crash))) {
            if (!crashed.target().hasCrashed()) {
                crashed.succeeded();
                return false;
            }
            if (guarantee() == Guarantee.ATOMIC) {
                boolean visible = crash.step() == Step.AFTER_COMMIT
                        || (crash.step() == Step.INSIDE_COMMIT
                                && SampleTable.plain(table.rows()).containsAll(expected));
                table.assertHas("after " + crash, visible ? expected : before);
            }
            table.load(sync);
            assertExact("after " + crash + " and a rerun");
        }
        return true;
    }

    private void crashAt(Step step, WriteMode mode) {
        if (step != Step.INSIDE_COMMIT) {
            // The third batch, and the second committable, are of the second split.
            int occurrence = step == Step.STAGING ? 3 : step == Step.AFTER_PREPARE ? 2 : 1;
            assertThat(crashAndRerun(mode, new Crash(step, occurrence)))
                    .as("whether the load reached %s", step)
                    .isTrue();
            return;
        }
        int occurrence = 1;
        while (crashAndRerun(mode, new Crash(step, occurrence))) {
            occurrence++;
        }
        assumeTrue(occurrence > 1, "This commit reads no committable, so the suite cannot stop it halfway.");
    }

    /** The load that crashes is the table's first. */
    @ParameterizedTest
    @EnumSource
    void aCrashIsFinishedByTheSameCommand(Step step) {
        crashAt(step, table.firstOf(WriteMode.APPEND, WriteMode.REPLACE).orElse(WriteMode.UPSERT));
    }

    @ParameterizedTest
    @EnumSource
    void aCrashLeavesTheEarlierRowsOrTheNewOnes(Step step) {
        WriteMode mode = table.firstOf(WriteMode.REPLACE).orElseGet(table::anyMode);
        table.load(next(mode));
        crashAt(step, mode);
    }

    @Test
    void aLoadResumesWithTheSplitsThatTheTargetHasKept() {
        Sync sync = next(table.anyMode());
        try (Outcome crashed = table.note(sync.crash(new Crash(Step.STAGING, 2 * SPLITS)))) {
            assumeTrue(crashed.target().writers().size() == SPLITS, "The target takes a load as one split.");
            Staged staged = crashed.target().writers().get(0);
            boolean kept;
            try (Target target = sync.openTarget()) {
                kept = target.newLoad(staged.spec())
                        .canResume(staged.id(), crashed.target().prepared());
            }

            Outcome rerun = table.load(sync);

            assertThat(rerun.target().writers())
                    .as("the splits that were copied again")
                    .hasSize(kept ? 1 : SPLITS);
            assertThat(rerun.counts().written()).isEqualTo(ROWS);
            assertExact("after the load was resumed");
        }
    }

    @Test
    void anAbortRemovesTheStagedRowsAndCanBeRepeated() {
        WriteMode mode = table.anyMode();
        table.load(next(mode));
        List<Map<String, String>> before = List.copyOf(expected);
        Sync sync = next(mode);
        try (Outcome crashed = table.note(sync.crash(new Crash(Step.AFTER_PREPARE, SPLITS)));
                Target target = sync.openTarget()) {
            assumeTrue(crashed.target().hasCrashed(), "The target takes a load as one split.");
            Staged staged = crashed.target().writers().get(0);

            target.abort(staged.id());
            target.abort(staged.id());
            target.abort(new CommitId(
                    table.path(), staged.id().number() + 1000, staged.id().token()));

            assertThat(target.newLoad(staged.spec())
                            .canResume(staged.id(), crashed.target().prepared()))
                    .as("whether an aborted load can be resumed")
                    .isFalse();
            if (guarantee() == Guarantee.ATOMIC) {
                table.assertHas("after the abort", before);
            }
            table.load(sync);
            assertExact("after the aborted load was run again");
        }
    }

    private void assumeTwoPhases() {
        assumeFalse(
                table.capabilities().has(Feature.HOLDS_LEDGER),
                "The target commits its rows and its ledger in one transaction.");
    }

    private Committed commit(Sync sync) {
        return table.load(sync).target().commits().get(0);
    }

    @Test
    void aRepeatedCommitChangesNothing() {
        assumeTwoPhases();
        Sync sync = next(table.anyMode());
        Committed made = commit(sync);

        try (Target target = sync.openTarget()) {
            TableLoad load = target.newLoad(made.spec());
            assertThat(load.commit(made.commit()).published())
                    .as("the outcome of the repeated commit")
                    .isTrue();
            if (guarantee() != Guarantee.AT_LEAST_ONCE) {
                assertThat(load.isCommitted(made.commit().id()))
                        .as("isCommitted, of the last commit")
                        .isTrue();
            }
        }

        assertExact("after a commit was repeated");
    }

    /** A process that everyone took for dead can wake up and send its commit again. */
    @ParameterizedTest
    @EnumSource(names = {"APPEND", "REPLACE"})
    void aStaleCommitChangesNothing(WriteMode mode) {
        assumeTwoPhases();
        assumeTrue(table.can(mode), "The target lacks this mode.");
        Committed stale = commit(next(mode));
        Sync later = next(mode);
        table.load(later);

        try (Target target = later.openTarget()) {
            target.newLoad(stale.spec()).commit(stale.commit());
        }

        assertExact("after an earlier commit was repeated");
        table.load(next(mode));
        assertExact("after the next load");
    }

    private boolean hasMarker(Sync sync) {
        try (Target target = sync.openTarget()) {
            return target.lastCommit(table.path()).isPresent();
        }
    }

    /** A new ledger numbers its loads from the start again, so a target must tell commits apart by their tokens too. */
    @Test
    void aLostLedgerCausesNoDoubleLoadAndLosesNoRows() {
        assumeTwoPhases();
        WriteMode mode = table.anyMode();
        Sync sync = next(mode).withLedger(TestServer.postgres().newDatabase("lost"));
        table.load(sync);
        TestDatabase fresh = TestServer.postgres().newDatabase("fresh");

        if (hasMarker(sync) && mode != WriteMode.REPLACE) {
            table.run(sync.withLedger(fresh)).wasRefused();
            assertExact("after a load with another ledger was refused");
        }
        table.load(next(mode).withLedger(fresh).with("take-over", "true"));

        assertExact("after a load with a new ledger");
    }

    @Test
    void aRestoredLedgerIsNoticed() {
        assumeTwoPhases();
        WriteMode mode = table.anyMode();
        TestDatabase ledger = TestServer.postgres().newDatabase("restored");
        Sync first = next(mode).withLedger(ledger);
        table.load(first);
        assumeTrue(
                hasMarker(first) && mode != WriteMode.REPLACE, "The target stores no last commit, or only replaces.");
        TestDatabase backup = copyOf(ledger);
        Sync second = next(mode);
        table.load(second.withLedger(ledger));

        assertThat(table.run(second.withLedger(backup)).wasRefused().errors()).contains("ledger");

        assertExact("after a load with an old copy of the ledger was refused");
    }

    private static TestDatabase copyOf(TestDatabase ledger) {
        TestDatabase server = TestServer.postgres().database("postgres");
        String sessions = "pg_stat_activity where datname = '" + ledger.name() + "'";
        Await.until("the ledger's sessions have ended", () -> server.count(sessions) == 0);
        server.execute("create database %s_backup template %<s".formatted(ledger.name()));
        return TestServer.postgres().database(ledger.name() + "_backup");
    }
}

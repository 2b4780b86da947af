package dev.landfall.contract;

import static dev.landfall.contract.memory.SampleTable.ID;
import static dev.landfall.contract.memory.SampleTable.plain;
import static dev.landfall.contract.memory.SampleTable.range;
import static dev.landfall.contract.memory.SampleTable.rowsOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.contract.engine.Crash;
import dev.landfall.contract.engine.Outcome;
import dev.landfall.contract.engine.Sync;
import dev.landfall.contract.memory.MemoryTarget;
import dev.landfall.contract.memory.SampleTable;
import dev.landfall.verify.VerifyReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What every source whose reads end must do. Extend this class and implement {@link #url} and {@link #seed}. The source's
 * declared capabilities choose the tests: it must do what it declares, and anything else must be refused.
 *
 * <p>The environment variable {@code LANDFALL_URL_} followed by the subclass's simple name takes the place of {@link #url}.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class SourceContract {
    private @Nullable String url;

    /** The URL of a system in which the tests may create tables. It is asked for once. */
    protected abstract String url() throws Exception;

    /** Creates the table if it does not exist, and adds the rows to it. */
    protected abstract void seed(String source, SampleTable table) throws Exception;

    /** The options of a sync that reads just this table, by their names without dashes. */
    protected Map<String, String> options(String source, String table) {
        return Map.of("source", source, "table", table);
    }

    /** Whether the system can hold a value, which is given in its text form. The tests seed no other. */
    protected boolean canHold(DataType type, String value) {
        return true;
    }

    /** Seeds a table, and returns the command that copies it into a target. */
    public final Sync seeded(SampleTable table, Sync target) throws Exception {
        if (url == null) {
            url = ServerUrl.of(getClass(), this::url);
        }
        seed(url, table);
        return target.with(options(url, table.name()));
    }

    private Sync seeded(SampleTable table) throws Exception {
        return seeded(table, Sync.into(MemoryTarget.URL));
    }

    private static boolean can(Sync sync, Feature feature) {
        return SourceConnector.of(sync.options()).capabilities().has(feature);
    }

    private static Source open(Sync sync) {
        Options options = sync.options();
        return SourceConnector.of(options).open(EndpointOptions.SOURCE.resolve(options), options);
    }

    private static Scan scan(Source source, SampleTable table) {
        List<SourceTable> tables = source.tables();
        return source.scan(
                tables.stream()
                        .filter(listed -> listed.path().name().equalsIgnoreCase(table.name()))
                        .findFirst()
                        .orElseThrow(() -> new AssertionError(table.name() + " is not among " + tables)),
                Selection.ALL);
    }

    /** Runs a sync that must succeed, and returns all rows that its table then has. */
    private static List<Map<String, String>> load(Sync sync) {
        return sync.landed(sync.run().succeeded());
    }

    @Test
    void everyValueArrivesUnchangedOrItsRowIsRejected() throws Exception {
        HardValues values = new HardValues(this::canHold);
        Sync sync = seeded(values.table()).with("max-rejects", "100%");

        Outcome outcome = sync.run().succeeded();

        values.assertArrived(sync.landed(outcome), sync.rejects(outcome.table()));
        assertThat(outcome.counts().read()).isEqualTo(values.table().rows().size());
    }

    @Test
    void itsIdentityIsStableAndHoldsNoPassword() throws Exception {
        Sync sync = seeded(SampleTable.empty().with(range(1, 1, "a")));
        String password = EndpointOptions.SOURCE.resolve(sync.options()).password();
        try (Source one = open(sync);
                Source other = open(sync)) {
            assertThat(one.identity()).isNotEmpty().isEqualTo(other.identity());
            if (password != null && !password.isEmpty()) {
                assertThat(one.identity()).doesNotContain(password);
            }
        }
    }

    @Test
    void eachRowIsInExactlyOneSplit() throws Exception {
        SampleTable table = SampleTable.empty();
        for (int part = 0; part < 2; part++) {
            seeded(table.with(range(part * 100 + 1, part * 100 + 100, "a")));
        }
        Sync sync = seeded(table.with(range(201, 300, "a")));
        try (Source source = open(sync)) {
            Scan scan = scan(source, table);
            SplitPlan plan = scan.split(new SplitHints(3, 3, null));

            assertThat(plan.splits().stream().map(Split::number)).doesNotHaveDuplicates();
            assertThat(plan.splits().size() > 1 && !can(sync, Feature.PARALLEL_SPLITS))
                    .as("whether it makes several splits without declaring PARALLEL_SPLITS")
                    .isFalse();
            assertThat(plain(plan.splits().stream()
                            .flatMap(split -> rowsOf(scan, split).stream())
                            .toList()))
                    .containsExactlyInAnyOrderElementsOf(range(1, 300, "a"));
            if (plan.resumable() && can(sync, Feature.RESUMABLE_SPLITS)) {
                assertThat(plain(readElsewhere(sync, table, plan)))
                        .as("the rows of the splits, each read by a source of its own")
                        .containsExactlyInAnyOrderElementsOf(range(1, 300, "a"));
            }
        }
        assertThat(plain(load(sync.with("channels", "3")))).containsExactlyInAnyOrderElementsOf(range(1, 300, "a"));
    }

    private static List<Map<String, String>> readElsewhere(Sync sync, SampleTable table, SplitPlan plan) {
        List<Map<String, String>> rows = new ArrayList<>();
        for (Split split : plan.splits()) {
            try (Source later = open(sync)) {
                rows.addAll(rowsOf(scan(later, table), split));
            }
        }
        return rows;
    }

    @Test
    void aReaderThatIsClosedEarlyHarmsNoLaterRead() throws Exception {
        SampleTable table = SampleTable.empty().with(range(1, 5, "a"));
        try (Source source = open(seeded(table))) {
            Scan scan = scan(source, table);
            SplitReader unread =
                    scan.open(scan.split(new SplitHints(1, 1, null)).splits().get(0));
            unread.close();
            source.release();

            assertThat(plain(rowsOf(scan(source, table)))).containsExactlyInAnyOrderElementsOf(table.rows());
        }
    }

    @Test
    void laterRunsLeaveEachRowThereOnce() throws Exception {
        SampleTable table = SampleTable.empty();
        Sync sync = seeded(table.with(range(1, 3, "first")));
        load(sync);
        assertThat(plain(load(sync))).containsExactlyInAnyOrderElementsOf(range(1, 3, "first"));

        seeded(table.with(range(4, 5, "later")));

        assertThat(plain(load(sync)))
                .containsExactlyInAnyOrderElementsOf(
                        table.with(range(1, 3, "first"), range(4, 5, "later")).rows());
    }

    @ParameterizedTest
    @EnumSource(names = {"AFTER_PREPARE", "AFTER_INTENT", "AFTER_COMMIT"})
    void aCrashIsFinishedByTheSameCommand(Crash.Step step) throws Exception {
        SampleTable table = SampleTable.empty().with(range(1, 5, "a"));
        Sync sync = seeded(table);
        try (Outcome crashed = sync.crash(new Crash(step, 1))) {
            assertThat(crashed.target().hasCrashed())
                    .as("whether the load began. %s", crashed.errors())
                    .isTrue();
        }

        assertThat(plain(load(sync))).containsExactlyInAnyOrderElementsOf(table.rows());
    }

    @Test
    void aCursorReadsOnlyWhatIsNewOrIsRefused() throws Exception {
        SampleTable table = SampleTable.empty();
        Sync sync = seeded(table.with(range(1, 50, "a"))).with("cursor", ID);
        if (!can(sync, Feature.CURSOR)) {
            sync.run().wasRefused();
            return;
        }
        load(sync);
        seeded(table.with(range(51, 53, "a")));

        Outcome next = sync.run().succeeded();

        assertThat(plain(sync.landed(next))).containsExactlyInAnyOrderElementsOf(range(1, 53, "a"));
        assertThat(next.target().commits().get(0).spec().plan().replacesAll()).isFalse();
    }

    @Test
    void aConditionIsAppliedOrRefused() throws Exception {
        Sync sync = seeded(SampleTable.empty().with(range(1, 5, "a"))).with("where", "id > 3");
        if (can(sync, Feature.SQL)) {
            assertThat(plain(load(sync))).containsExactlyInAnyOrderElementsOf(range(4, 5, "a"));
        } else {
            sync.run().wasRefused();
        }
    }

    @Test
    void verifyFindsANewRowOrIsRefused() throws Exception {
        SampleTable table = SampleTable.empty();
        Sync sync = seeded(table.with(range(1, 3, "a")));
        load(sync);
        if (!can(sync, Feature.REREAD)) {
            assertThat(sync.exitCodeOfVerify()).isEqualTo(LandfallException.Kind.USAGE.exitCode());
            return;
        }
        assertThat(sync.exitCodeOfVerify()).isZero();

        seeded(table.with(range(4, 4, "a")));

        assertThat(sync.exitCodeOfVerify()).isEqualTo(VerifyReport.DIFFERS);
    }
}

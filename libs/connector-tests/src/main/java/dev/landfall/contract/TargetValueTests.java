package dev.landfall.contract;

import static dev.landfall.contract.memory.SampleTable.ID;
import static dev.landfall.contract.memory.SampleTable.NAME;
import static dev.landfall.contract.memory.SampleTable.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.target.TargetCapabilities.Feature;
import dev.landfall.connector.target.TargetCapabilities.Guarantee;
import dev.landfall.connector.target.TargetCapabilities.WriteMode;
import dev.landfall.contract.engine.Outcome;
import dev.landfall.contract.engine.Sync;
import dev.landfall.contract.memory.MemorySource;
import dev.landfall.contract.memory.SampleTable;
import dev.landfall.verify.VerifyReport;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;

/** A target keeps values exactly, accounts for every row, and can be verified if it says so. */
class TargetValueTests {
    private static final List<Map<String, String>> BAD_ROW = List.of(Map.of(ID, "not a number", NAME, "bad"));

    private final TargetTable table;
    private final BiPredicate<DataType, String> knownToChange;

    TargetValueTests(TargetTable table, BiPredicate<DataType, String> knownToChange) {
        this.table = table;
        this.knownToChange = knownToChange;
    }

    private boolean readsBack() {
        return table.capabilities().has(Feature.READS_BACK)
                || table.capabilities().has(Feature.SQL);
    }

    @Test
    void everyValueArrivesUnchangedOrItsRowIsRejected() {
        HardValues values = new HardValues(knownToChange.negate());
        WriteMode mode = table.firstOf(WriteMode.REPLACE).orElseGet(table::anyMode);
        Sync sync = table.sync(values.table(), mode).with("max-rejects", "100%");

        RowCounts counts = table.load(sync).counts();

        List<Map<String, String>> landed = table.rows();
        values.assertArrived(landed, sync.rejects(table.path()));
        assertThat(counts.read())
                .as("rows read")
                .isEqualTo(values.table().rows().size());
        assertThat(counts.written()).as("rows written").isEqualTo(landed.size());
        if (readsBack()) {
            VerifyReport report = sync.verify();
            assertThat(report.exitCode())
                    .as("verify's exit code, with %s", report.toJson())
                    .isZero();
        }
    }

    @Test
    void rejectsAndFilteredRowsAreCountedAndLeftOut() {
        Sync sync = table.sync(table.source.with(range(1, 2, "a"), BAD_ROW, range(3, 5, "a")), table.anyMode())
                .with("max-rejects", "1")
                .with("transform", "filter(id != 5)");

        assertThat(table.load(sync).counts()).isEqualTo(new RowCounts(6, 4, 1, 1, 0));

        table.assertHas("without the reject", range(1, 4, "a"));
        assertThat(sync.rejects(table.path()))
                .singleElement()
                .satisfies(reject -> assertThat(reject.row()).contains("not a number", "bad"));
    }

    @Test
    void aLoadWithTooManyRejectsIsAborted() {
        WriteMode mode = table.anyMode();
        table.load(table.sync(range(1, 2, "old"), mode));

        Outcome failed = table.run(table.sync(table.source.with(range(3, 6, "aborted"), BAD_ROW), mode)
                .with("splits", "2"));

        assertThat(failed.report().exitCode()).isEqualTo(LandfallException.Kind.REJECT_LIMIT.exitCode());
        if (table.capabilities().guarantee() == Guarantee.ATOMIC) {
            table.assertHas("after the abort", range(1, 2, "old"));
            table.load(table.sync(range(7, 8, "new"), mode));
            table.assertHas(
                    "after the next load",
                    mode == WriteMode.REPLACE ? List.of() : range(1, 2, "old"),
                    range(7, 8, "new"));
        }
    }

    @Test
    void splitsAreWrittenInParallel() {
        Sync sync = table.sync(range(1, 200, "a"), table.anyMode()).with(Map.of("splits", "8", "channels", "4"));

        assertThat(table.load(sync).counts().written()).isEqualTo(200);

        table.assertHas("after a load of several splits", range(1, 200, "a"));
    }

    @Test
    void verifyFindsADifferenceOrIsRefused() {
        WriteMode mode = table.firstOf(WriteMode.REPLACE, WriteMode.UPSERT).orElse(WriteMode.APPEND);
        Sync sync = table.sync(range(1, 3, "a"), mode);
        table.load(sync);
        if (!readsBack()) {
            assertThat(sync.exitCodeOfVerify()).isEqualTo(LandfallException.Kind.USAGE.exitCode());
            return;
        }
        assertThat(sync.exitCodeOfVerify())
                .as("verify's exit code for equal tables")
                .isZero();

        SampleTable changed = table.source.with(range(1, 2, "a"), range(3, 3, "changed"));
        MemorySource.table(changed);

        assertThat(sync.exitCodeOfVerify()).isEqualTo(VerifyReport.DIFFERS);
    }
}

package dev.landfall.contract.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.report.SyncReport;

/** What a run reported, and what it asked of its target. */
public record Outcome(SyncReport report, TargetWatcher target) implements AutoCloseable {
    /** Asserts that the run succeeded, and that it accounts for every row. */
    public Outcome succeeded() {
        if (!report.failures().isEmpty()) {
            throw new AssertionError(
                    "The sync failed: " + errors(), report.failures().get(0));
        }
        RowCounts counts = counts();
        assertThat(counts.written() + counts.rejected() + counts.filtered())
                .as("written + rejected + filtered, of %s", counts)
                .isEqualTo(counts.read());
        return this;
    }

    /** Asserts that the run was refused with a reason, before any row reached the target. */
    public Outcome wasRefused() {
        assertThat(report.failures())
                .as("the failures of a sync that should be refused")
                .isNotEmpty();
        assertThat(errors()).as("the refusal").doesNotContain("Unexpected error");
        assertThat(report.failures()).noneMatch(failure -> failure.kind() == LandfallException.Kind.TRANSIENT);
        assertThat(target.writers())
                .as("the writers that were opened before the refusal")
                .isEmpty();
        return this;
    }

    /** The target table of a run that had one. */
    public TablePath table() {
        assertThat(report.tables()).as("the run's tables").hasSize(1);
        return report.tables().get(0).target();
    }

    public RowCounts counts() {
        return report.total();
    }

    public String errors() {
        return report.failures().stream().map(LandfallException::getMessage).collect(joining(" "));
    }

    /** Frees what a run that crashed has left open. */
    @Override
    public void close() {
        target.closeWriters();
    }
}

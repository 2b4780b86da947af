package dev.landfall.verify;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The result of checking one table.
 *
 * @param target null for a table of the source that has no target
 * @param findings null if the rows were not compared; after a repair, the findings of the check that followed it
 * @param problems what fails the check apart from rows, each as a sentence
 * @param notes remarks that do not fail the check, each as a sentence
 */
public record TableVerdict(
        TablePath source,
        @Nullable TablePath target,
        @Nullable Findings findings,
        @Nullable Repaired repaired,
        List<String> problems,
        List<String> notes,
        @Nullable LandfallException failure) {

    /** The changes that a repair sent, and how many of them the target refused. */
    public record Repaired(long upserted, long deleted, long rejected) {}

    public enum Status {
        CLEAN,
        DIFFERS,
        SKIPPED,
        FAILED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static TableVerdict skipped(TablePath source, @Nullable TablePath target, String why) {
        return new TableVerdict(source, target, null, null, List.of(), List.of(why), null);
    }

    static TableVerdict wrong(TablePath source, @Nullable TablePath target, String problem) {
        return new TableVerdict(source, target, null, null, List.of(problem), List.of(), null);
    }

    public Status status() {
        if (failure != null) {
            return Status.FAILED;
        } else if (!problems.isEmpty() || (findings != null && findings.differ())) {
            return Status.DIFFERS;
        }
        return findings == null ? Status.SKIPPED : Status.CLEAN;
    }
}

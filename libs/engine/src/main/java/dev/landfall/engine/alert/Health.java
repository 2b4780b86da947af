package dev.landfall.engine.alert;

import dev.landfall.core.ledger.TableStatus;
import dev.landfall.core.schema.TablePath;
import dev.landfall.engine.report.SyncReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What {@code status --check} finds wrong. */
public final class Health {
    private static final String NEVER_LOADED =
            " It has never been loaded; if it is not wanted, 'landfall prune --rejects' forgets it once that run is old enough.";

    private Health() {}

    /**
     * One thing that is wrong.
     *
     * @param target null if it is no one table's
     * @param cause in a word, for programs
     */
    public record Problem(@Nullable TablePath target, String cause, String message) {}

    /** With no greatest age, no table is stale. */
    public static List<Problem> check(
            List<TableStatus> tables, Predicate<TablePath> exists, @Nullable Duration maxAge) {
        if (tables.isEmpty()) {
            return List.of(new Problem(null, "empty", "Nothing has been synced into this target yet."));
        }
        List<Problem> problems = new ArrayList<>();
        for (TableStatus table : tables) {
            BiConsumer<String, String> found =
                    (cause, words) -> problems.add(new Problem(table.target(), cause, table.target() + " " + words));
            switch (table.state()) {
                case FAILED ->
                    found.accept(
                            "failed",
                            "failed in run " + table.runId() + ": " + table.message()
                                    + (table.syncedAt() == null ? NEVER_LOADED : ""));
                case HELD -> found.accept("held", "is held: " + table.message());
                case INTERRUPTED ->
                    found.accept("interrupted", "was interrupted in run " + table.runId() + ". Run its sync again.");
                case PUBLISHED, RUNNING -> {}
            }
            if (table.syncedAt() != null && !exists.test(table.target())) {
                found.accept(
                        "missing", "is no longer in the target. Sync it again, or leave it out with --exclude-table.");
            }
            if (table.onlyRejects()) {
                found.accept(
                        "only-rejects",
                        "only rejects: its latest load wrote nothing, and it has "
                                + SyncReport.counted(table.openRejects(), "open reject")
                                + ". See 'landfall rejects list'.");
            }
            if (maxAge != null && table.age().compareTo(maxAge) > 0) {
                found.accept(
                        "stale",
                        "is stale: " + (table.syncedAt() == null ? "never synced, and last tried " : "last synced ")
                                + spoken(table.age()) + " ago.");
            }
        }
        return problems;
    }

    private static String spoken(Duration age) {
        if (age.toDays() >= 3) {
            return age.toDays() + " days";
        }
        return age.toHours() > 0
                ? age.toHours() + " h " + age.toMinutesPart() + " min"
                : age.toMinutes() + " min " + age.toSecondsPart() + " s";
    }
}

package dev.landfall.engine.plan;

import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.engine.options.RunOptions;
import dev.landfall.engine.target.ManagedLoad;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.TableRecord;
import dev.landfall.ledger.UnfinishedLoad;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a table's interrupted load goes on or starts over, and gives the user the reason.
 *
 * @param resumed the load, if it goes on
 * @param abandoned the load, if it starts over
 */
public record Resumption(
        @Nullable UnfinishedLoad resumed, @Nullable UnfinishedLoad abandoned, List<String> notes) {

    static final Resumption NONE = new Resumption(null, null, List.of());

    static Resumption of(Options options, @Nullable UnfinishedLoad load, String fingerprint, ManagedLoad table) {
        if (load == null) {
            return NONE;
        }
        String obstacle;
        if (load.finished().isEmpty()) {
            obstacle = "no split had finished";
        } else if (!load.plan().resumable()) {
            obstacle = "its splits were not whole ranges of the primary key";
        } else if (!load.fingerprint().equals(fingerprint)) {
            obstacle = "the job or a table's model has changed";
        } else if (!isRecent(options, load.idle())) {
            obstacle = "it was longer ago than " + RunOptions.RESUME_WITHIN;
        } else if (!table.canResume(load)) {
            obstacle = "the staged rows are gone";
        } else {
            return new Resumption(
                    load,
                    null,
                    List.of("Resumed after an interruption: %s of %s splits were kept."
                            .formatted(
                                    load.finished().size(), load.plan().splits().size())));
        }
        return startingOver(load, obstacle);
    }

    static Resumption startingOver(UnfinishedLoad load, String obstacle) {
        return new Resumption(null, load, List.of("Started over after an interruption: " + obstacle + "."));
    }

    /** The load by which a run appended this job's rows and then died, so that doing it again would double them. */
    public static TableRecord.@Nullable Published appendedBeforeDying(
            Options options, Assignment assignment, ManagedTarget target) {
        if (!options.is(WriteOptions.MODE, WriteOptions.Mode.APPEND)
                || options.has(CursorOptions.CURSOR)
                || options.has(SyncOptions.ONCE)) {
            return null;
        }
        return target.ledger()
                .lastPublished(assignment.target(), assignment.job())
                .filter(load -> !load.runEnded() && isRecent(options, load.age()))
                .filter(load -> target.describe(assignment.target()).isPresent())
                .orElse(null);
    }

    private static boolean isRecent(Options options, Duration ago) {
        return ago.compareTo(options.value(RunOptions.RESUME_WITHIN)) < 0;
    }
}

package dev.landfall.connector.change;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.SourceName;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source whose rows keep coming. Only {@link #run} is required. */
public interface ChangeSource {
    /** How often a job that never ends reports that it is alive. The engine does this, so a source need not. */
    Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(3);

    /** Receives a change source's state, for the log, the metrics and {@code landfall status}. */
    interface Listener {
        /** Tells the operator something that is not a failure. */
        void notice(String text);

        /** Reports that everything which the source had at the given time has been sent. */
        void caughtUp(Instant asOf);

        /**
         * Takes the place of {@link #caughtUp} for a change source that reads its tables one by one.
         *
         * @param tables the tables that have been read
         * @param all whether no table has failed
         */
        default void polled(Set<SourceName> tables, Instant asOf, boolean all) {
            if (all) {
                caughtUp(asOf);
            }
        }

        /** Reports why nothing can be read for now, or null when reading works again. */
        void problem(@Nullable String why);

        /** Reports a problem that only the user can end. It may recur whenever the source reaches the same point. */
        default void refused(LandfallException why) {
            problem(why.getMessage());
        }

        /** Reports how many messages are waiting at the source. */
        default void backlog(long messages) {}

        /** Reports how many bytes of its log the source is keeping only for this job. */
        default void retained(long bytes) {}
    }

    /**
     * Sends rows and commits them until the thread is interrupted, {@link #finish} is called, or the collector throws
     * {@link Collector.Lost}. In the last case the engine calls this method again with a new collector. An outage of
     * the source must not end it: it reports the outage to the listener, and keeps trying.
     *
     * @throws LandfallException if the options are wrong
     */
    void run(Collector collector, Listener listener) throws InterruptedException;

    /**
     * Asks {@link #run} to commit what it has received and then return. If it is not running, this applies to its next
     * call. The engine interrupts it if ten seconds pass without a commit. Any thread may call this method, and it must
     * not wait.
     *
     * @return false if this source never has anything to finish, so that its thread may be interrupted at once
     */
    default boolean finish() {
        return false;
    }

    /** How many uncommitted messages this source holds that their sender would not send again. Any thread may ask. */
    default long messagesAtRisk() {
        return 0;
    }

    /**
     * Frees whatever the source keeps from one {@link #run} to the next. It is called after the last run, on the same
     * thread.
     */
    default void close() {}

    /** Whether the source applies the job's transforms itself. Otherwise the engine applies them to what it sends. */
    default boolean transformsAsItReads() {
        return false;
    }
}

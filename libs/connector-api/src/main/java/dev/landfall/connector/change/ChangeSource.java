package dev.landfall.connector.change;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.SourceName;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source without end. */
public interface ChangeSource {
    /** Hears how a change source is doing. */
    interface Listener {
        /** Something that an operator should know. */
        void notice(String text);

        /** Everything that the source had at that time has been sent. */
        void caughtUp(Instant asOf);

        /**
         * In place of {@link #caughtUp}, for a change source that reads its tables one by one.
         *
         * @param all whether none has failed
         */
        default void polled(Set<SourceName> tables, Instant asOf, boolean all) {
            if (all) {
                caughtUp(asOf);
            }
        }

        /** Why nothing can be read for now; null once it can again. */
        void trouble(@Nullable String why);

        /** A trouble that only the user can end. It may come back each time that the change source gets as far again. */
        default void refused(LandfallException why) {
            trouble(why.getMessage());
        }

        /** How many messages wait at the source, if it tells. */
        default void backlog(long messages) {}

        /** How many bytes of its log the source keeps for this job alone, if it does. */
        default void retained(long bytes) {}
    }

    /**
     * Sends until the thread is interrupted or the collector is lost, and outlasts the source's outages.
     *
     * @throws LandfallException if the options are wrong
     */
    void run(Collector collector, Listener listener) throws InterruptedException;

    /**
     * Asks {@link #run} to commit what it has taken in and then return, now or when it is next called; it is interrupted
     * if ten seconds pass without a commit. Any thread may call this, and it does not wait.
     *
     * @return false if there is never anything to finish, and the thread may be interrupted at once
     */
    default boolean finish() {
        return false;
    }

    /** How many messages it holds that their source would not send again. Any thread may ask. */
    default long perishable() {
        return 0;
    }

    /** Lets go of whatever it has kept from one {@link #run} to the next. It is called after the last, on the same thread. */
    default void close() {}

    /** Whether it applies the job's transforms itself. Otherwise its collector does. */
    default boolean transformsAsItReads() {
        return false;
    }
}

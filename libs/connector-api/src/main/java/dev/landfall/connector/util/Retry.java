package dev.landfall.connector.util;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * A retry policy: how long to pause after each failure, and when to give up. A policy is immutable, and has no limit
 * unless it is given one.
 *
 * <p>Use {@link #until} or {@link #untilPresent} where an attempt simply succeeds or does not. Use {@link #start} in a
 * loop that must also tell failures apart, report them, or stop when it is asked to.
 */
public final class Retry {
    /** For a server that is down or overloaded. The pause is one second at first, and doubles up to 30 seconds. */
    public static final Retry OUTAGE =
            withoutLimit(earlier -> Duration.ofSeconds(Math.min(1L << Math.min(earlier, 5), 30)));

    private static final long UNLIMITED = Long.MAX_VALUE;

    private final IntFunction<Duration> pauses;
    private final long maxRetries;
    private final long timeoutNanos;

    private Retry(IntFunction<Duration> pauses, long maxRetries, long timeoutNanos) {
        this.pauses = pauses;
        this.maxRetries = maxRetries;
        this.timeoutNanos = timeoutNanos;
    }

    private static Retry withoutLimit(IntFunction<Duration> pauses) {
        return new Retry(pauses, UNLIMITED, UNLIMITED);
    }

    /** Pauses for the same time after every failure. */
    public static Retry every(Duration pause) {
        return withoutLimit(earlier -> pause);
    }

    /** Pauses for one step after the first failure, for two after the second, and so on up to the longest pause. */
    public static Retry linear(Duration step, Duration longest) {
        return withoutLimit(earlier -> {
            Duration pause = step.multipliedBy(earlier + 1L);
            return pause.compareTo(longest) < 0 ? pause : longest;
        });
    }

    /** Gives up after this many attempts, the first one included. */
    public Retry maxAttempts(long attempts) {
        return new Retry(pauses, attempts - 1, timeoutNanos);
    }

    /** Gives up at the first failure that comes more than this long after the start. */
    public Retry within(Duration timeout) {
        return new Retry(pauses, maxRetries, TimeUnit.NANOSECONDS.convert(timeout));
    }

    /** The pause that follows a failure, given how many others came directly before that failure. */
    public Duration pauseAfter(int earlierFailures) {
        return pauses.apply(earlierFailures);
    }

    /** Repeats an attempt until it returns true, and returns whether it did so before the policy gave up. */
    public boolean until(BooleanSupplier attempt) {
        return untilPresent(() -> attempt.getAsBoolean() ? Optional.of(true) : Optional.empty())
                .isPresent();
    }

    /**
     * Repeats an attempt until it gives a value, or until the policy gives up. An exception ends the attempts. An
     * interrupt cuts the pauses short and stays set, so a policy that is used here should have a limit.
     */
    public <T> Optional<T> untilPresent(Supplier<Optional<T>> attempt) {
        Attempts attempts = start();
        Optional<T> result = attempt.get();
        while (result.isEmpty() && attempts.canRetry()) {
            LockSupport.parkNanos(attempts.countFailure().toNanos());
            result = attempt.get();
        }
        return result;
    }

    /** Starts counting the failures of one piece of work. */
    public Attempts start() {
        return new Attempts();
    }

    /** The consecutive failures of one piece of work. One thread at a time uses it. */
    public final class Attempts {
        private long startedAt = System.nanoTime();
        private int failures;

        private Attempts() {}

        /** Whether the policy allows another attempt after the one that has just failed, which is not yet counted. */
        public boolean canRetry() {
            return failures < maxRetries && System.nanoTime() - startedAt <= timeoutNanos;
        }

        /** Counts a failure, and returns the pause that should follow it. This is for a caller that does its own waiting. */
        public Duration countFailure() {
            return pauseAfter(failures++);
        }

        /** How many failures have been counted since the start or the last {@link #reset}. */
        public int failures() {
            return failures;
        }

        /** Counts a failure and pauses. Returns false, without a pause, if the policy allows no further attempt. */
        public boolean awaitNext() throws InterruptedException {
            return awaitNext(new CountDownLatch(1));
        }

        /** Does as {@link #awaitNext()}, and also returns false as soon as the latch is released. */
        public boolean awaitNext(CountDownLatch stop) throws InterruptedException {
            return canRetry() && !stop.await(countFailure().toNanos(), TimeUnit.NANOSECONDS);
        }

        /** Starts over after a success. */
        public void reset() {
            startedAt = System.nanoTime();
            failures = 0;
        }
    }
}

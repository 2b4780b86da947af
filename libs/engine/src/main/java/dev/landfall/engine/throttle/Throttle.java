package dev.landfall.engine.throttle;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.connector.util.RateLimit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets rows pass in small slices, each once its time has gone by, so there is no burst at the start or after a pause.
 * One serves all the channels and tables of a job. Thread-safe.
 */
public final class Throttle {
    private static final double SLICE_SECONDS = 0.02;

    /** Time spent on the last slice counts towards the next, up to this much. */
    private static final long CREDIT = TimeUnit.MILLISECONDS.toNanos(80);

    /** Leaves room for a slice and the credit, so that no three seconds pass the rate limit. */
    private static final double PACE = 0.96;

    private static final long NAP = TimeUnit.MILLISECONDS.toNanos(200);

    /** The time, in nanoseconds. */
    interface Timer {
        long now();

        void sleep(long nanos) throws InterruptedException;
    }

    private final RateLimit whole;
    private volatile RateLimit rateLimit;
    private final Timer timer;
    private @Nullable Long paidUntil;

    public Throttle(RateLimit rateLimit) {
        this(rateLimit, new Timer() {
            @Override
            public long now() {
                return System.nanoTime();
            }

            @Override
            public void sleep(long nanos) throws InterruptedException {
                TimeUnit.NANOSECONDS.sleep(nanos);
            }
        });
    }

    Throttle(RateLimit rateLimit, Timer timer) {
        this.whole = rateLimit;
        this.rateLimit = rateLimit;
        this.timer = timer;
    }

    /** From now on keeps to an equal share of the rate limit, of which other processes have the rest. */
    public void shareAmong(int concurrentSplits) {
        rateLimit = new RateLimit(whole.bytes() / concurrentSplits, whole.rows() / concurrentSplits);
    }

    /**
     * The same rows, no faster than the rate limit; the reader itself if there is none.
     *
     * @param abandoned whether the rows are no longer wanted, which ends a wait
     */
    public SplitReader pace(SplitReader reader, BooleanSupplier abandoned) {
        return rateLimit.isNone()
                ? reader
                : new SplitReader() {
                    private Iterator<RowBatch> slices = Collections.emptyIterator();

                    @Override
                    public @Nullable RowBatch next() {
                        if (!slices.hasNext()) {
                            RowBatch batch = reader.next();
                            if (batch == null) {
                                return null;
                            }
                            slices = slices(batch).iterator();
                        }
                        RowBatch slice = slices.next();
                        await(slice, abandoned);
                        return slice;
                    }

                    @Override
                    public void close() {
                        reader.close();
                    }
                };
    }

    /** At least one slice. The rejects follow the rows that came before them. */
    public List<RowBatch> slices(RowBatch batch) {
        List<RowBatch> slices = new ArrayList<>();
        List<Reject> rejects = batch.rejects();
        int row = 0;
        int reject = 0;
        do {
            int firstRow = row;
            int firstReject = reject;
            long bytes = 0;
            for (int count = 1; row < batch.size() || reject < rejects.size(); count++) {
                boolean good = reject == rejects.size()
                        || (row < batch.size()
                                && batch.position(row) < rejects.get(reject).position());
                bytes += good ? batch.byteSize(row) : rejects.get(reject).row().length();
                if (count > 1 && rateLimit.seconds(bytes, count) > SLICE_SECONDS) {
                    break;
                } else if (good) {
                    row++;
                } else {
                    reject++;
                }
            }
            RowBatch slice = batch.slice(firstRow, row, rejects.subList(firstReject, reject));
            slices.add(slices.isEmpty() ? slice.withCounts(batch.zeroDates(), batch.filtered()) : slice);
        } while (row < batch.size() || reject < rejects.size());
        return slices;
    }

    /** Waits until these rows may pass. */
    public void await(RowBatch rows, BooleanSupplier abandoned) {
        long bytes = rows.byteSize()
                + rows.rejects().stream()
                        .mapToLong(reject -> reject.row().length())
                        .sum();
        long due = reserve((long) Math.ceil(rateLimit.seconds(bytes, rows.read()) / PACE * 1e9));
        try {
            for (long left = due - timer.now(); left > 0 && !abandoned.getAsBoolean(); left = due - timer.now()) {
                timer.sleep(Math.min(left, NAP));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw LandfallException.retryable("The run was stopped.");
        }
    }

    private synchronized long reserve(long nanos) {
        long now = timer.now();
        long due = now + (paidUntil == null ? 0 : Math.max(paidUntil - now, -CREDIT)) + nanos;
        paidUntil = due;
        return due;
    }
}

package dev.landfall.reader.table;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.SplitReader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One query whose batches go to whichever split asks next. The rows that a split took cannot be read again, so once a
 * split is abandoned or opened twice, every split fails instead of ending.
 */
final class SharedStream {
    private final TablePath table;
    private final Supplier<SplitReader> query;
    private final Set<Integer> opened = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable LandfallException> failure = new AtomicReference<>();
    private final ReentrantLock lock = new ReentrantLock();
    private @Nullable SplitReader reader;

    SharedStream(TablePath table, Supplier<SplitReader> query) {
        this.table = table;
        this.query = query;
    }

    static LandfallException interrupted(TablePath table) {
        return LandfallException.retryable(
                "The one read that the splits of %s share was broken off, so the table must be read again."
                        .formatted(table));
    }

    SplitReader open(int share) {
        if (!opened.add(share)) {
            breakOff(interrupted(table));
        }
        requireWhole();
        return new SplitReader() {
            private boolean ended;

            @Override
            public @Nullable RowBatch next() {
                RowBatch batch = take();
                ended = batch == null;
                return batch;
            }

            @Override
            public void close() {
                if (!ended) {
                    breakOff(interrupted(table));
                }
            }
        };
    }

    private @Nullable RowBatch take() {
        lock.lock();
        try {
            requireWhole();
            if (reader == null) {
                reader = query.get();
            }
            RowBatch batch = reader.next();
            requireWhole();
            return batch;
        } catch (RuntimeException | Error e) {
            breakOff(LandfallException.from(e));
            throw e;
        } finally {
            lock.unlock();
        }
    }

    private void requireWhole() {
        LandfallException first = failure.get();
        if (first != null) {
            throw new LandfallException(first.kind(), first.getMessage(), first);
        }
    }

    /** Does not wait for a share that is reading: that one comes here too, when it fails or is closed. */
    private void breakOff(LandfallException cause) {
        failure.compareAndSet(null, cause);
        if (lock.tryLock()) {
            try {
                if (reader != null) {
                    reader.close();
                }
            } finally {
                lock.unlock();
            }
        }
    }
}

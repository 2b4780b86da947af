package dev.landfall.verify;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.report.TableProgress;
import java.util.concurrent.atomic.AtomicLong;

/** How far one table's check has come, in rows read on both sides. Thread-safe. */
final class ProgressCounter {
    private final TablePath target;
    private final AtomicLong read = new AtomicLong();
    private final AtomicLong expected = new AtomicLong();
    private volatile TableProgress.Phase phase = TableProgress.Phase.WAITING;

    ProgressCounter(TablePath target) {
        this.target = target;
    }

    void expect(long rows) {
        expected.addAndGet(rows);
        phase = TableProgress.Phase.COPYING;
    }

    void count(long rows) {
        read.addAndGet(rows);
    }

    void end() {
        phase = TableProgress.Phase.DONE;
    }

    TableProgress progress() {
        return new TableProgress(target, phase, read.get(), expected.get());
    }
}

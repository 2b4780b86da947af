package dev.landfall.cdc.flow;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One copy of one table. The channels read its splits, and the capture's own thread sends the batches. */
final class TableCopy<S extends LogSchema> {
    private final CapturedTable<S> table;
    private final SourceLog.CopyPlan<S> copyPlan;
    private final int attempt;
    private final boolean resumed;
    private final CopyScheduler<S> copies;
    private final ChangeSender sender;
    private final CaptureEvent.Step step;
    private final BatchHeader header;
    private boolean begun;
    private boolean resumable = true;
    private @Nullable List<Split> left;
    private @Nullable BooleanSupplier overtaken;
    private volatile boolean closed;

    TableCopy(CopyScheduler<S> copies, ChangeSender sender, CapturedTable<S> table, SourceLog.CopyPlan<S> copyPlan) {
        this.copies = copies;
        this.sender = sender;
        this.table = table;
        this.copyPlan = copyPlan;
        this.attempt = table.copy().attempt();
        this.resumed = table.copy().isUnderWay();
        this.step = copyPlan.part() ? CaptureEvent.Step.PART_COPY : CaptureEvent.Step.COPY;
        this.header = sender.header(copyPlan.logSchema().schema(), false, CaptureEvent.of(step));
    }

    /**
     * Takes the next step that is due, and returns whether the copy is over. Call this only between two of the log's
     * transactions.
     */
    boolean advance(Tables<S> tables, SplitHints hints) {
        if (!isWanted()) {
            return true;
        }
        if (!begun && resumed) {
            begun = true;
            tables.notice("The copy of " + table.path() + " goes on where it was broken off.");
            read(new SplitPlan(requireNonNull(table.copy().splitsLeft()), true, 0));
        } else if (!begun && copyPlan.reached().getAsBoolean()) {
            begun = true;
            if (copyPlan.part()) {
                tables.notice("The new partitions of " + table.path() + " are copied.");
            }
            table.beginCopy(copyPlan.logSchema(), copyPlan.sameColumns(), step);
            tables.history().event(table.path(), Instant.now(), "copy");
            inChannel(() -> {
                SplitPlan plan = copyPlan.splitter().apply(hints);
                report(() -> read(plan));
            });
        }
        // The copy ends only once the log has caught up with it. By then, any DDL that ran during the copy has
        // cancelled it.
        if (left != null && left.isEmpty() && overtaken == null) {
            overtaken = tables.log().now();
        }
        if (overtaken != null && overtaken.getAsBoolean()) {
            table.endCopy(resumed && !copyPlan.part() ? CaptureEvent.Step.RESUMED_COPY : step);
            return true;
        }
        return false;
    }

    private void read(SplitPlan plan) {
        resumable = plan.resumable() && !header.schema().key().isEmpty() && sender.mayStoreKeys(header.schema());
        leave(plan.splits());
        plan.splits()
                .forEach(split -> inChannel(() -> {
                    try (SplitReader reader = copyPlan.reader().apply(split)) {
                        for (RowBatch batch = reader.next(); batch != null && !closed; batch = reader.next()) {
                            ChangeBatch piece = new ChangeBatch(header, ChangeBatch.Piece.MIDDLE, batch);
                            report(() -> sender.send(piece));
                        }
                    }
                    report(() -> leave(requireNonNull(left).stream()
                            .filter(other -> !other.equals(split))
                            .toList()));
                }));
    }

    private void leave(List<Split> splits) {
        left = splits;
        if (resumable) {
            table.copy().leave(splits);
        }
    }

    private void inChannel(Runnable work) {
        copies.execute(() -> {
            try {
                if (!closed) {
                    work.run();
                }
            } catch (RuntimeException | OutOfMemoryError e) {
                report(() -> {
                    close();
                    copies.failed(table, LandfallException.from(e));
                });
            }
        });
    }

    private void report(Runnable action) {
        copies.report(() -> {
            if (isWanted()) {
                action.run();
            }
        });
    }

    private boolean isWanted() {
        return !closed && attempt == table.copy().attempt();
    }

    void close() {
        if (!closed) {
            closed = true;
            copyPlan.release().run();
        }
    }
}

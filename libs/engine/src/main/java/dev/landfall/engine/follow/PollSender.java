package dev.landfall.engine.follow;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowChecksum;
import dev.landfall.connector.source.CursorRange;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.connector.util.Channels;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one table for one poll of a {@link CursorPoll}, and sends its rows. Several splits are read at the same time.
 */
final class PollSender {
    private final Options options;
    private final Collector collector;
    private final BatchHeader header;
    private final String name;
    private final SeenRows earlier;
    private final int channels;

    /**
     * @param name the name of the table's checkpoint
     * @param earlier the rows that the last poll has sent
     */
    PollSender(Options options, Collector collector, BatchHeader header, String name, SeenRows earlier) {
        this.options = options;
        this.collector = collector;
        this.header = header;
        this.name = name;
        this.earlier = earlier;
        this.channels = SyncOptions.channels(options);
    }

    /** Reads all the rows without sending them, and returns their {@link RowChecksum}. */
    long digest(Scan read) {
        RowChecksum digest = RowChecksum.strong();
        copy(read, split(read).splits(), batch -> {
            collector.countUnsent(batch);
            digest.add(batch);
        });
        return digest.value();
    }

    /** Tells whether the scan has any row that the last poll did not have. */
    boolean hasNews(Scan read) {
        SeenRows seen = new SeenRows();
        for (Split split : read.split(new SplitHints(1, 1, null)).splits()) {
            try (SplitReader reader = read.open(split)) {
                for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                    if (!isEmpty(seen.add(batch, earlier))) {
                        return true;
                    }
                    collector.countUnsent(batch);
                }
            }
        }
        return false;
    }

    /**
     * Sends every row, and leaves the commit to the caller. A window or a snapshot is sent between a first and a last piece.
     * So is a scan whose cursor may have used its values again, since a sink that can only append must judge it as a whole.
     *
     * @param observer is shown each batch, possibly from several threads
     */
    void sendAll(Scan read, Consumer<RowBatch> observer) {
        CursorRange range = header.range();
        boolean marked = header.effect() != BatchHeader.Effect.ROWS
                || (range != null && range.restarted())
                || options.isOn(CursorOptions.PURGE_CHANGES);
        List<Split> splits = split(read).splits();
        collector.send(ChangeBatch.mark(header, marked ? ChangeBatch.Piece.FIRST : ChangeBatch.Piece.WHOLE));
        copy(read, splits, batch -> {
            observer.accept(batch);
            collector.send(new ChangeBatch(header, marked ? ChangeBatch.Piece.MIDDLE : ChangeBatch.Piece.WHOLE, batch));
        });
        if (marked) {
            collector.send(ChangeBatch.mark(header, ChangeBatch.Piece.LAST));
        }
    }

    /**
     * Sends and commits the rows that the last poll did not have. If the splits can be resumed, it commits after each
     * group of as many splits as there are channels, and goes on where an interrupted poll has stopped.
     */
    SeenRows sendNew(Scan read, @Nullable TableCheckpoint before, TableCheckpoint after) {
        TableCheckpoint.Unfinished resumed = before == null ? null : before.unfinished();
        SplitPlan plan = resumed == null ? split(read) : new SplitPlan(resumed.splits(), true, 0);
        // Rows sent before an interruption vouch only for the position that was found then.
        String position = resumed == null ? read.position() : resumed.position();
        SeenRows seen = new SeenRows();
        AtomicBoolean sent = new AtomicBoolean(before == null);
        if (before == null) {
            // A table with no rows is still created.
            collector.send(ChangeBatch.mark(header, ChangeBatch.Piece.WHOLE));
        }
        List<Split> left = plan.splits();
        while (!left.isEmpty()) {
            List<Split> group = plan.resumable() ? left.subList(0, Math.min(channels, left.size())) : left;
            copy(read, group, batch -> {
                RowBatch news = seen.add(batch, earlier);
                if (!isEmpty(news)) {
                    sent.set(true);
                    collector.send(new ChangeBatch(header, ChangeBatch.Piece.WHOLE, news));
                }
            });
            left = left.subList(group.size(), left.size());
            TableCheckpoint reached = left.isEmpty()
                    ? new TableCheckpoint(after.shape(), after.startFrom(), position, 0, null)
                    : new TableCheckpoint(
                            after.shape(),
                            after.startFrom(),
                            before == null ? null : before.position(),
                            0,
                            new TableCheckpoint.Unfinished(left, position));
            if (sent.get() || !reached.equals(before)) {
                collector.commit(name, reached.toJson());
            }
        }
        return seen;
    }

    /** Moves the checkpoint of a poll that sent nothing. */
    void commitIfMoved(TableCheckpoint reached) {
        if (!collector.checkpoint(name).equals(Optional.of(reached.toJson()))) {
            collector.commit(name, reached.toJson());
        }
    }

    private SplitPlan split(Scan read) {
        return read.split(new SplitHints(
                channels,
                options.get(SyncOptions.SPLITS).orElse(null),
                options.get(SyncOptions.SPLIT_KEY).orElse(null)));
    }

    private void copy(Scan read, List<Split> splits, Consumer<RowBatch> each) {
        Channels.each(channels, splits, split -> read.open(split).drain(each));
    }

    private static boolean isEmpty(RowBatch batch) {
        return batch.size() == 0 && batch.rejects().isEmpty();
    }
}

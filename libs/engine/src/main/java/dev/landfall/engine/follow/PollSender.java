package dev.landfall.engine.follow;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.RowBatch;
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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One poll's reading of one table. Splits are sent side by side, in waves that each commit as one. */
final class PollSender {
    private final Options options;
    private final Collector collector;
    private final BatchHeader header;
    private final String name;
    private final SeenRows earlier;
    private final int channels;

    /** The name is that of the table's checkpoint. */
    PollSender(Options options, Collector collector, BatchHeader header, String name, SeenRows earlier) {
        this.options = options;
        this.collector = collector;
        this.header = header;
        this.name = name;
        this.earlier = earlier;
        this.channels = SyncOptions.channels(options);
    }

    long digest(Scan read) {
        SeenRows seen = new SeenRows(true);
        copy(read, split(read).splits(), batch -> {
            collector.passOver(batch);
            seen.add(batch, earlier);
        });
        return seen.digest();
    }

    boolean hasNews(Scan read) {
        SeenRows seen = new SeenRows(false);
        for (Split split : read.split(new SplitHints(1, 1, null)).splits()) {
            try (SplitReader reader = read.open(split)) {
                for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                    if (!isEmpty(seen.add(batch, earlier))) {
                        return true;
                    }
                    collector.passOver(batch);
                }
            }
        }
        return false;
    }

    /** Sends every row: changes, whose order counts, or a window or snapshot between its marks. */
    SeenRows sendAll(Scan read, Function<SeenRows, TableCheckpoint> after) {
        SeenRows seen = new SeenRows(header.effect() == BatchHeader.Effect.SNAPSHOT);
        boolean marked = header.effect() != BatchHeader.Effect.ROWS;
        List<Split> splits = split(read).splits();
        collector.send(ChangeBatch.mark(header, marked ? ChangeBatch.Piece.FIRST : ChangeBatch.Piece.WHOLE));
        copy(read, splits, batch -> {
            seen.add(batch, earlier);
            collector.send(new ChangeBatch(header, marked ? ChangeBatch.Piece.MIDDLE : ChangeBatch.Piece.WHOLE, batch));
        });
        if (marked) {
            collector.send(ChangeBatch.mark(header, ChangeBatch.Piece.LAST));
        }
        collector.commit(name, after.apply(seen).toJson());
        return seen;
    }

    /** Sends the rows that the last poll did not have, going on with a read that was broken off. */
    SeenRows sendNew(Scan read, @Nullable TableCheckpoint before, TableCheckpoint after) {
        TableCheckpoint.Unfinished resumed = before == null ? null : before.unfinished();
        SplitPlan plan = resumed == null ? split(read) : new SplitPlan(resumed.splits(), true, 0);
        // Rows sent before an interruption vouch only for the position that was found then.
        String position = resumed == null ? read.position() : resumed.position();
        SeenRows seen = new SeenRows(false);
        AtomicBoolean sent = new AtomicBoolean(before == null);
        if (before == null) {
            // A table with no rows is still created.
            collector.send(ChangeBatch.mark(header, ChangeBatch.Piece.WHOLE));
        }
        List<Split> left = plan.splits();
        while (!left.isEmpty()) {
            List<Split> wave = plan.resumable() ? left.subList(0, Math.min(channels, left.size())) : left;
            copy(read, wave, batch -> {
                RowBatch news = seen.add(batch, earlier);
                if (!isEmpty(news)) {
                    sent.set(true);
                    collector.send(new ChangeBatch(header, ChangeBatch.Piece.WHOLE, news));
                }
            });
            left = left.subList(wave.size(), left.size());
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
    void commit(TableCheckpoint reached) {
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
        Channels.each(channels, splits, split -> {
            try (SplitReader reader = read.open(split)) {
                for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                    each.accept(batch);
                }
            }
        });
    }

    private static boolean isEmpty(RowBatch batch) {
        return batch.size() == 0 && batch.rejects().isEmpty();
    }
}

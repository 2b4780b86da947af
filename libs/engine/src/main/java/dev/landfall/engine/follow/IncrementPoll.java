package dev.landfall.engine.follow;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.row.RowChecksum;
import dev.landfall.connector.source.CursorRange;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.engine.source.RecordRules;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Polls a table of a source that keeps its own position, such as files or an API. What one poll finds is sent between a
 * first and a last piece, so that it is written in one transaction.
 */
final class IncrementPoll implements TablePoll {
    private final Options options;
    private final Collector collector;

    /** The {@link RowChecksum} of the table as it was last sent whole, if that is known. */
    private @Nullable Long sentWhole;

    IncrementPoll(Options options, Collector collector) {
        this.options = options;
        this.collector = collector;
    }

    @Override
    public List<String> run(Table table) {
        String name = JsonMapper.shared().writeValueAsString(List.of(table.identity(), table.name()));
        String before = collector.checkpoint(name).orElse(null);
        Scan scan = table.source().scan(table.listed(), Selection.ALL, before);
        Long whole = sentWhole;
        boolean sends = scan.scope() != Scan.Scope.NOTHING;
        if (sends) {
            SplitPlan splits = scan.split(new SplitHints(1, null, null));
            RecordRules.checkNotEmptying(scan, splits, options, () -> before != null);
            whole = replaces(scan) ? digest(scan, splits) : null;
            sends = whole == null || !whole.equals(sentWhole);
            if (sends) {
                sentWhole = null;
                send(table, scan, splits);
            }
        }
        if (sends || (before != null && !before.equals(scan.position()))) {
            collector.commit(name, scan.position());
        }
        sentWhole = whole;
        return scan.notes().stream()
                .map(note -> table.listed().path() + ": " + note)
                .toList();
    }

    private boolean replaces(Scan scan) {
        return scan.scope() == Scan.Scope.WHOLE
                && options.get(WriteOptions.MODE).orElse(WriteOptions.Mode.REPLACE) == WriteOptions.Mode.REPLACE;
    }

    private static long digest(Scan scan, SplitPlan splits) {
        RowChecksum digest = RowChecksum.strong();
        splits.splits().forEach(split -> scan.open(split).drain(digest::add));
        return digest.value();
    }

    /** The splits are sent in order, because the later of two rows with one key wins. */
    private void send(Table table, Scan scan, SplitPlan splits) {
        BatchHeader header = new BatchHeader(
                        table.name(),
                        table.identity(),
                        RecordRules.keyed(scan.schema(), options),
                        replaces(scan) ? BatchHeader.Effect.SNAPSHOT : BatchHeader.Effect.ROWS,
                        null,
                        null,
                        false)
                .withRange(options.has(CursorOptions.CURSOR) ? CursorRange.UNORDERED : null);
        collector.send(ChangeBatch.mark(header.superseding(scan.superseded()), ChangeBatch.Piece.FIRST));
        for (Split split : splits.splits()) {
            scan.open(split).drain(batch -> collector.send(new ChangeBatch(header, ChangeBatch.Piece.MIDDLE, batch)));
        }
        collector.send(ChangeBatch.mark(header, ChangeBatch.Piece.LAST));
    }
}

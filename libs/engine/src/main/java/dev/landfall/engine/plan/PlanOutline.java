package dev.landfall.engine.plan;

import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.source.Cursor;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.ScanState;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.target.Write;
import dev.landfall.engine.options.FlinkOptions;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.UnfinishedLoad;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A database table's plan up to its read, which comes out the same in every process that makes it.
 *
 * @param purpose as yet with no position
 * @param vouched the columns that a position found by this read will vouch for
 */
record PlanOutline(
        Scan rows,
        TableMapper.Ready ready,
        Write write,
        Purpose.Sync purpose,
        @Nullable Cursor cursor,
        Map<String, DataType> vouched,
        boolean hadRows,
        boolean refills,
        String fingerprint,
        List<String> notes) {

    /** Finds the cursor's position and the splits, unless an interrupted load goes on with its own. */
    PlanResult plan(Options options, @Nullable UnfinishedLoad unfinished) {
        Resumption resumption = Resumption.of(options, unfinished, fingerprint, ready.table());
        UnfinishedLoad resumed = resumption.resumed();
        Scan narrowed = cursor == null ? null : rows.since(cursor);
        Scan read = narrowed == null ? rows : narrowed;
        String position = narrowed == null ? null : new Position(narrowed.position(), vouched, hadRows).stored();
        if (resumed == null) {
            return plan(read, position, split(read, options), resumption);
        } else if (resumed.plan().splits().size() > 1 && !read.canResume(FlinkOptions.isOn(options))) {
            Resumption apart = Resumption.startingOver(resumed, "its splits could not be read as of one moment now");
            return plan(read, position, split(read, options), apart);
        }
        // Rows staged before an interruption vouch only for the position that was found then.
        TablePlan resuming = plan(read, resumed.position(), resumed.plan(), resumption);
        Resumption changed = Resumption.startingOver(resumed, "the source's rows may have changed since");
        return new PlanResult.Resuming(resuming, () -> plan(read, position, split(read, options), changed));
    }

    /** The plan by which another process copies the splits of a load that has begun. */
    TablePlan importState(ScanState read, UnfinishedLoad begun) {
        return plan(rows.importState(read), begun.position(), begun.plan(), Resumption.NONE);
    }

    private SplitPlan split(Scan read, Options options) {
        SplitPlan splits = ready.table()
                .split(
                        read,
                        new SplitHints(
                                SyncOptions.channels(options),
                                options.get(SyncOptions.SPLITS).orElse(null),
                                options.get(SyncOptions.SPLIT_KEY).orElse(null),
                                FlinkOptions.isOn(options)));
        // What may be purged is known only to the read that fetched it.
        return options.isOn(CursorOptions.PURGE_CHANGES)
                ? new SplitPlan(splits.splits(), false, splits.estimatedRows())
                : splits;
    }

    private TablePlan plan(Scan read, @Nullable String position, SplitPlan splits, Resumption resumption) {
        return new TablePlan(
                read,
                false,
                ready.mapping(),
                ready.table(),
                write,
                new Purpose.Sync(
                        purpose.job(),
                        purpose.owner(),
                        purpose.shared(),
                        purpose.replaced(),
                        position,
                        purpose.origin()),
                splits,
                fingerprint,
                resumption,
                refills,
                Stream.of(notes, resumption.notes(), read.notes())
                        .flatMap(List::stream)
                        .toList());
    }
}

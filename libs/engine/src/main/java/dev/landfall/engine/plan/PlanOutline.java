package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.source.Cursor;
import dev.landfall.connector.source.CursorRange;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.ScanState;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.target.Write;
import dev.landfall.engine.options.FlinkOptions;
import dev.landfall.engine.overlap.ScanOverlap;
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
        boolean reloadsEmptied,
        @Nullable OverlapPlan overlap,
        String fingerprint,
        List<String> notes) {

    /** Finds the cursor's position and the splits, unless an interrupted load goes on with its own. */
    PlanResult plan(Options options, @Nullable UnfinishedLoad unfinished) {
        Resumption resumption = Resumption.of(options, unfinished, fingerprint, ready.table());
        UnfinishedLoad resumed = resumption.resumed();
        Scan narrowed = cursor == null ? null : rows.since(cursor);
        Scan read = narrowed == null ? rows : narrowed;
        Position found = narrowed == null ? null : position(narrowed);
        String position = found == null ? null : found.stored();
        if (resumed == null) {
            return plan(read, position, split(read, options), resumption);
        } else if (resumed.plan().splits().size() > 1 && !read.canResume(FlinkOptions.isOn(options))) {
            Resumption apart = Resumption.startingOver(resumed, "its splits could not be read as of one moment now");
            return plan(read, position, split(read, options), apart);
        } else if (overlap != null && !startsAlike(requireNonNull(found), resumed)) {
            Resumption moved = Resumption.startingOver(resumed, "the cursor starts at another place now");
            return plan(read, position, split(read, options), moved);
        }
        // Rows staged before an interruption vouch only for the position that was found then.
        TablePlan resuming = plan(read, resumed.position(), resumed.plan(), resumption);
        Resumption changed = Resumption.startingOver(resumed, "the source's rows may have changed since");
        return new PlanResult.Resuming(resuming, () -> plan(read, position, split(read, options), changed));
    }

    private Position position(Scan narrowed) {
        return overlap == null
                ? new Position(narrowed.position(), vouched, hadRows)
                : new Position(narrowed.position(), vouched, hadRows, range(narrowed), overlap.startFrom());
    }

    private CursorRange range(Scan narrowed) {
        return narrowed.range().chosenIf(requireNonNull(cursor).startFrom() != null);
    }

    private static boolean startsAlike(Position found, UnfinishedLoad resumed) {
        CursorRange now = requireNonNull(found.range());
        CursorRange then = storedRange(resumed.position());
        return now.start() == then.start() && now.restarted() == then.restarted();
    }

    /** A resumed load, and a worker, go by the range that was found when the load began. */
    private static CursorRange storedRange(@Nullable String position) {
        return requireNonNull(Position.parse(requireNonNull(position)).range());
    }

    /** The plan by which another process copies the splits of a load that has begun. */
    TablePlan importState(ScanState read, UnfinishedLoad begun) {
        return plan(rows.importState(read), begun.position(), begun.plan(), Resumption.NONE);
    }

    private SplitPlan split(Scan read, Options options) {
        if (overlap != null && overlap.overlap().needsOneSplit(range(read))) {
            return read.split(new SplitHints(1, 1, null, FlinkOptions.isOn(options)));
        }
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
                reloadsEmptied,
                overlap == null ? null : new ScanOverlap(overlap.overlap(), storedRange(position)),
                Stream.of(notes, resumption.notes(), read.notes())
                        .flatMap(List::stream)
                        .toList());
    }
}

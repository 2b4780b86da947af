package dev.landfall.verify;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.source.Cursor;
import java.util.BitSet;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Compares a table's two sides once. One pass sums them by range. Each group of ranges that differ then gets two looks:
 * the first finds the keys, and the second, at a later moment, names them and shows whether they hold still.
 */
final class Comparison {
    private final SideReader sideReader;
    private final CompareRules terms;
    private final @Nullable Cursor cursor;
    private final @Nullable Repair repair;
    private final boolean keyed;
    private final FindingCounter tally;
    private final SourceProgress sourceProgress;

    /**
     * @param cursor where the job's next sync starts, if it has a position
     * @param readNothing whether the job's last sync found no rows
     * @param repair takes the rows to be mended, if any are to be
     */
    Comparison(
            SideReader sideReader,
            CompareRules terms,
            @Nullable Cursor cursor,
            boolean readNothing,
            @Nullable Repair repair) {
        this.sourceProgress = new SourceProgress(sideReader.layout(), cursor, readNothing);
        this.sideReader = sideReader;
        this.terms = terms;
        this.cursor = cursor;
        this.repair = repair;
        this.keyed = sideReader.layout().keyed();
        this.tally = new FindingCounter(sideReader.layout());
    }

    Findings run(long rowsAtOnce) {
        RangeSums sums = new RangeSums();
        sideReader.lookAgain();
        SideReader.Pass source = sideReader.source(row -> sums.add(row, 1), () -> tally::rejectedNow);
        SideReader.Pass target = sideReader.target(row -> {
            sums.add(row, -1);
            sourceProgress.landed(row);
        });
        sideReader.read(source, target);
        if (repair != null) {
            repair.expectDeletes(target.rows().get());
        }
        for (BitSet ranges : sums.differing(rowsAtOnce)) {
            Map<HashedRow.Key, SuspectKey> suspects = findKeys(ranges);
            if (!suspects.isEmpty()) {
                lookAgain(ranges, suspects);
                suspects.values().forEach(suspect -> tally.count(suspect.verdict(keyed), suspect.rows(keyed)));
            }
        }
        sideReader.lookAgain();
        return tally.findings(source.rows().get(), target.rows().get());
    }

    private Map<HashedRow.Key, SuspectKey> findKeys(BitSet ranges) {
        Map<HashedRow.Key, SuspectKey> suspects = new ConcurrentHashMap<>();
        Function<HashedRow, @Nullable SuspectKey> find =
                row -> ranges.get(row.range()) ? suspects.computeIfAbsent(row.key(), key -> new SuspectKey()) : null;
        sideReader.read(
                sideReader.source(with(find, (suspect, row) -> suspect.inSource(row.high())), markRejected(find)),
                sideReader.target(with(find, (suspect, row) -> suspect.inTarget(row.high()))));
        suspects.values().removeIf(SuspectKey::isSettled);
        if (terms.unclaimed() != null) {
            suspects.values().removeIf(suspect -> {
                boolean unclaimed = suspect.difference(keyed) == Finding.EXTRA;
                if (unclaimed) {
                    tally.count(Finding.UNCLAIMED, suspect.rows(keyed));
                }
                return unclaimed;
            });
        }
        return suspects;
    }

    private void lookAgain(BitSet ranges, Map<HashedRow.Key, SuspectKey> suspects) {
        Function<HashedRow, @Nullable SuspectKey> find =
                row -> ranges.get(row.range()) ? suspects.get(row.key()) : null;
        sideReader.lookAgain();
        if (suspects.values().stream().anyMatch(SuspectKey::isInSource)) {
            sideReader.storedRejects(with(find, (suspect, row) -> suspect.storedReject(row.high())));
            if (cursor != null) {
                Queue<SuspectKey> toCome = new ConcurrentLinkedQueue<>();
                sideReader.read(sideReader.since(
                        cursor,
                        with(find, (suspect, row) -> toCome.add(suspect)).andThen(sourceProgress::toCome)));
                if (sourceProgress.hasMoved()) {
                    toCome.forEach(SuspectKey::pending);
                }
            }
        }
        sideReader.read(sideReader.source(
                with(find, (suspect, row) -> {
                    suspect.inSourceAgain(row.high());
                    tally.inSource(suspect, row);
                    if (repair != null && suspect.mayUpsert(terms.overwrites())) {
                        repair.upsert(row);
                    }
                }),
                markRejected(find)));
        sideReader.read(sideReader.target(with(find, (suspect, row) -> {
            suspect.inTargetAgain(row.high());
            tally.inTarget(suspect, row);
            if (repair != null && suspect.mayDelete() && row.hasWholeKey()) {
                repair.delete(row);
            }
        })));
    }

    private Supplier<Consumer<Reject>> markRejected(Function<HashedRow, @Nullable SuspectKey> find) {
        if (!keyed) {
            return () -> reject -> {};
        }
        Consumer<HashedRow> mark = with(find, (suspect, row) -> suspect.rejectedNow());
        return () -> {
            RejectedRows rows = sideReader.rejectsAsRead();
            return reject -> rows.key(reject).ifPresent(mark);
        };
    }

    private static Consumer<HashedRow> with(
            Function<HashedRow, @Nullable SuspectKey> find, BiConsumer<SuspectKey, HashedRow> action) {
        return row -> {
            SuspectKey suspect = find.apply(row);
            if (suspect != null) {
                action.accept(suspect, row);
            }
        };
    }
}

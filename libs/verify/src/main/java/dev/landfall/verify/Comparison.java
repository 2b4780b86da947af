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
 * Compares a table in the source with the table in the target, once, in bounded memory.
 *
 * <p>The first pass sums the rows' hashes by ranges of the key's hash. Each group of ranges that differ is then read
 * twice more. The first of those reads finds the keys that differ. The second, at a later moment, collects their values
 * for the report, and shows whether the rows are still changing.
 */
final class Comparison {
    private final SideReader sideReader;
    private final CompareRules rules;
    private final @Nullable Cursor cursor;
    private final @Nullable Repair repair;
    private final boolean keyed;
    private final FindingCounter counter;
    private final SourceProgress sourceProgress;

    /**
     * @param cursor where the job's next sync starts, if it has a position
     * @param readNothing whether the job's last sync found no rows
     * @param repair takes the rows to repair, or is null for a check alone
     */
    Comparison(
            SideReader sideReader,
            CompareRules rules,
            @Nullable Cursor cursor,
            boolean readNothing,
            @Nullable Repair repair) {
        this.sourceProgress = new SourceProgress(sideReader.comparedColumns(), cursor, readNothing);
        this.sideReader = sideReader;
        this.rules = rules;
        this.cursor = cursor;
        this.repair = repair;
        this.keyed = sideReader.comparedColumns().keyed();
        this.counter = new FindingCounter(sideReader.comparedColumns());
    }

    Findings run(long rowsAtOnce) {
        RangeSums sums = new RangeSums();
        sideReader.refreshSnapshots();
        SideReader.Pass source = sideReader.source(row -> sums.add(row, 1), () -> counter::rejectedNow);
        SideReader.Pass target = sideReader.target(row -> {
            sums.add(row, -1);
            sourceProgress.loaded(row);
        });
        sideReader.read(source, target);
        if (repair != null) {
            repair.expectDeletes(target.rows().get());
        }
        for (BitSet ranges : sums.differing(rowsAtOnce)) {
            Map<HashedRow.Key, SuspectKey> suspects = findKeys(ranges);
            if (!suspects.isEmpty()) {
                recheck(ranges, suspects);
                suspects.values().forEach(suspect -> counter.count(suspect.verdict(keyed), suspect.rows(keyed)));
            }
        }
        sideReader.refreshSnapshots();
        return counter.findings(source.rows().get(), target.rows().get());
    }

    private Map<HashedRow.Key, SuspectKey> findKeys(BitSet ranges) {
        Map<HashedRow.Key, SuspectKey> suspects = new ConcurrentHashMap<>();
        Function<HashedRow, @Nullable SuspectKey> find =
                row -> ranges.get(row.range()) ? suspects.computeIfAbsent(row.key(), key -> new SuspectKey()) : null;
        sideReader.read(
                sideReader.source(with(find, (suspect, row) -> suspect.inSource(row.high())), markRejected(find)),
                sideReader.target(with(find, (suspect, row) -> suspect.inTarget(row.high()))));
        suspects.values().removeIf(SuspectKey::isSettled);
        if (rules.unclaimed() != null) {
            suspects.values().removeIf(suspect -> {
                boolean unclaimed = suspect.difference(keyed) == Finding.EXTRA;
                if (unclaimed) {
                    counter.count(Finding.UNCLAIMED, suspect.rows(keyed));
                }
                return unclaimed;
            });
        }
        return suspects;
    }

    private void recheck(BitSet ranges, Map<HashedRow.Key, SuspectKey> suspects) {
        Function<HashedRow, @Nullable SuspectKey> find =
                row -> ranges.get(row.range()) ? suspects.get(row.key()) : null;
        sideReader.refreshSnapshots();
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
                    counter.inSource(suspect, row);
                    if (repair != null && suspect.mayUpsert(rules.overwrites())) {
                        repair.upsert(row);
                    }
                }),
                markRejected(find)));
        sideReader.read(sideReader.target(with(find, (suspect, row) -> {
            suspect.inTargetAgain(row.high());
            counter.inTarget(suspect, row);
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

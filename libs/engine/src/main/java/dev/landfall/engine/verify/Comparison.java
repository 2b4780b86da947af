package dev.landfall.engine.verify;

import dev.landfall.core.row.Reject;
import dev.landfall.core.source.Cursor;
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
    private final Sides sides;
    private final Terms terms;
    private final @Nullable Cursor cursor;
    private final @Nullable Repair repair;
    private final boolean keyed;
    private final Tally tally;
    private final Front front;

    /**
     * @param cursor where the job's next sync starts, if it has a position
     * @param readNothing whether the job's last sync found no rows
     * @param repair takes the rows to be mended, if any are to be
     */
    Comparison(Sides sides, Terms terms, @Nullable Cursor cursor, boolean readNothing, @Nullable Repair repair) {
        this.front = new Front(sides.layout(), cursor, readNothing);
        this.sides = sides;
        this.terms = terms;
        this.cursor = cursor;
        this.repair = repair;
        this.keyed = sides.layout().keyed();
        this.tally = new Tally(sides.layout());
    }

    Findings run(long rowsAtOnce) {
        RangeSums sums = new RangeSums();
        sides.lookAgain();
        Sides.Scan source = sides.source(row -> sums.add(row, 1), () -> tally::rejectedNow);
        Sides.Scan target = sides.target(row -> {
            sums.add(row, -1);
            front.landed(row);
        });
        sides.read(source, target);
        if (repair != null) {
            repair.expectDeletes(target.rows().get());
        }
        for (BitSet ranges : sums.differing(rowsAtOnce)) {
            Map<HashedRow.Key, Suspect> suspects = findKeys(ranges);
            if (!suspects.isEmpty()) {
                lookAgain(ranges, suspects);
                suspects.values().forEach(suspect -> tally.count(suspect.verdict(keyed), suspect.rows(keyed)));
            }
        }
        sides.lookAgain();
        return tally.findings(source.rows().get(), target.rows().get());
    }

    private Map<HashedRow.Key, Suspect> findKeys(BitSet ranges) {
        Map<HashedRow.Key, Suspect> suspects = new ConcurrentHashMap<>();
        Function<HashedRow, @Nullable Suspect> find =
                row -> ranges.get(row.range()) ? suspects.computeIfAbsent(row.key(), key -> new Suspect()) : null;
        sides.read(
                sides.source(with(find, (suspect, row) -> suspect.inSource(row.high())), markRejected(find)),
                sides.target(with(find, (suspect, row) -> suspect.inTarget(row.high()))));
        suspects.values().removeIf(Suspect::isSettled);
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

    private void lookAgain(BitSet ranges, Map<HashedRow.Key, Suspect> suspects) {
        Function<HashedRow, @Nullable Suspect> find = row -> ranges.get(row.range()) ? suspects.get(row.key()) : null;
        sides.lookAgain();
        if (suspects.values().stream().anyMatch(Suspect::isInSource)) {
            sides.storedRejects(with(find, (suspect, row) -> suspect.storedReject(row.high())));
            if (cursor != null) {
                Queue<Suspect> toCome = new ConcurrentLinkedQueue<>();
                sides.read(sides.since(
                        cursor,
                        with(find, (suspect, row) -> toCome.add(suspect)).andThen(front::toCome)));
                if (front.hasMoved()) {
                    toCome.forEach(Suspect::pending);
                }
            }
        }
        sides.read(sides.source(
                with(find, (suspect, row) -> {
                    suspect.inSourceAgain(row.high());
                    tally.inSource(suspect, row);
                    if (repair != null && suspect.mayUpsert(terms.overwrites())) {
                        repair.upsert(row);
                    }
                }),
                markRejected(find)));
        sides.read(sides.target(with(find, (suspect, row) -> {
            suspect.inTargetAgain(row.high());
            tally.inTarget(suspect, row);
            if (repair != null && suspect.mayDelete() && row.hasWholeKey()) {
                repair.delete(row);
            }
        })));
    }

    private Supplier<Consumer<Reject>> markRejected(Function<HashedRow, @Nullable Suspect> find) {
        if (!keyed) {
            return () -> reject -> {};
        }
        Consumer<HashedRow> mark = with(find, (suspect, row) -> suspect.rejectedNow());
        return () -> {
            RejectedRows rows = sides.rejectsAsRead();
            return reject -> rows.key(reject).ifPresent(mark);
        };
    }

    private static Consumer<HashedRow> with(
            Function<HashedRow, @Nullable Suspect> find, BiConsumer<Suspect, HashedRow> action) {
        return row -> {
            Suspect suspect = find.apply(row);
            if (suspect != null) {
                action.accept(suspect, row);
            }
        };
    }
}

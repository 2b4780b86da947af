package dev.landfall.reader.split;

import static dev.landfall.connector.source.SplitPlan.SMALL_ROWS;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.jdbc.connection.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Plans the splits of one table, and later turns each split's bounds back into a condition.
 *
 * <p>A small table gets one split. A larger one is divided into ranges of the user's split key, or else of the primary
 * key, of its physical pages, or of another key. If none of those is possible, the splits share one query.
 */
public final class Splitter {
    private static final long SMALL_BYTES = 8L << 20;
    private static final long SPLIT_BYTES = 128L << 20;

    private final Session session;
    private final Rows rows;
    private final Relation relation;
    private final SplitHints hints;
    private Relation.Statistics statistics = new Relation.Statistics(0, 0);
    private long rowBytes = 1;

    private Splitter(Session session, Rows rows, SplitHints hints) {
        this.session = session;
        this.rows = rows;
        this.relation = rows.relation();
        this.hints = hints;
    }

    public static SplitPlan plan(Session session, Rows rows, SplitHints hints) {
        return new Splitter(session, rows, hints).plan();
    }

    /** The part of the rows that lies within the bounds. A share's stream has them all. */
    public static Rows within(Rows rows, Bounds bounds) {
        if (bounds instanceof Bounds.Range range) {
            SplitKey key = key(rows.relation(), range.columns());
            Rows from = key.narrow(rows, Relation.Operator.AT_LEAST, range.from());
            return range.from().isEmpty() && range.to().isEmpty()
                    ? key.present(rows)
                    : key.narrow(from, Relation.Operator.BELOW, range.to());
        } else if (bounds instanceof Bounds.Nulls nulls) {
            return key(rows.relation(), List.of(nulls.column())).absent(rows);
        }
        return rows;
    }

    private static SplitKey key(Relation relation, List<String> names) {
        return new SplitKey(names.stream()
                .map(name -> relation.splitColumn(name)
                        .orElseThrow(() -> LandfallException.usage(
                                "%s cannot be split by %s, whose values have no order to rely on. Choose another --split-key, or none."
                                        .formatted(relation.schema().path(), name))))
                .toList());
    }

    private SplitPlan plan() {
        String typed = hints.splitKey();
        SplitKey chosen = typed == null
                ? null
                : key(
                        relation,
                        List.of(relation.schema().resolve(typed, "--split-key").name()));
        if (relation.isView() && chosen == null) {
            return shares(hints, 0);
        }
        RowStatistics rowStatistics = RowStatistics.take(session, rows, SMALL_ROWS);
        long seen = rowStatistics.seen();
        if (seen == 0) {
            return whole(0);
        }
        statistics = rowStatistics.statistics();
        rowBytes = rowStatistics.rowBytes();
        if (seen < SMALL_ROWS ? wanted(seen) == 1 : Objects.equals(hints.splits(), 1)) {
            return whole(estimate(seen));
        }
        if (chosen != null) {
            return ranges(chosen, seen);
        }
        SplitKey own = ownKey();
        if (!own.columns().isEmpty() && relation.keyIsPrimary()) {
            return ranges(own, seen);
        }
        return relation.pages(session)
                .map(pages -> pageRanges(pages, estimate(seen)))
                .orElseGet(() -> own.columns().isEmpty() ? shares(hints, estimate(seen)) : ranges(own, seen));
    }

    /** For plans whose balance does not depend on the count. Statistics below the rows already seen are stale. */
    private long estimate(long seen) {
        if (seen < SMALL_ROWS) {
            return seen;
        }
        if (rows.filtered()) {
            return rows.count(session);
        }
        return statistics.rows() > seen ? statistics.rows() : Math.max(seen, statistics.bytes() / rowBytes);
    }

    private int wanted(long count) {
        Integer given = hints.splits();
        if (given != null) {
            return given;
        }
        long bytes = Math.max(statistics.bytes(), count * rowBytes);
        return count < SMALL_ROWS && bytes < SMALL_BYTES ? 1 : roundedUp(bytes / SPLIT_BYTES + 1);
    }

    /** To a multiple of the channels, so that none idles through the last round. */
    private int roundedUp(long splits) {
        return Math.toIntExact((splits + hints.channels() - 1) / hints.channels() * hints.channels());
    }

    /** As much of the key, from the left, as its index can walk. */
    private SplitKey ownKey() {
        return new SplitKey(relation.schema().key().stream()
                .map(name -> relation.splitColumn(name).filter(SplitColumn::indexable))
                .takeWhile(column -> column.isPresent() && relation.keyIsOrdered())
                .map(Optional::orElseThrow)
                .toList());
    }

    private SplitPlan ranges(SplitKey key, long seen) {
        TableSchema schema = relation.schema();
        SplitColumn first = key.columns().get(0);
        boolean unique = key.names().equals(schema.key());
        // Nothing enforces what a view or a foreign table declares.
        boolean nullable =
                relation.isView() || schema.column(first.name()).orElseThrow().nullable();
        boolean resumable = relation.keyIsPrimary() && schema.key().containsAll(key.names());
        if (unique && relation.keyIsOrdered() && key.columns().size() == 1 && first.integer() && !rows.filtered()) {
            Optional<DenseKey> dense = DenseKey.probe(session, rows, first);
            if (dense.isPresent()) {
                long estimate = seen < SMALL_ROWS ? seen : dense.get().estimatedRows();
                return plan(between(key, dense.get().bounds(wanted(estimate))), resumable, estimate);
            }
        }
        long count = seen < SMALL_ROWS ? seen : rows.count(session);
        long keyed = nullable ? key.present(rows).count(session) : count;
        List<Bounds> splits = between(key, new KeyWalk(session, rows, key, unique).bounds(wanted(count), keyed));
        if (nullable) {
            splits.add(new Bounds.Nulls(first.name()));
        }
        return plan(splits, resumable, count);
    }

    private SplitPlan pageRanges(Relation.Pages pages, long estimate) {
        SplitKey key = new SplitKey(List.of(pages.address()));
        int ranges = wanted(estimate);
        List<List<String>> bounds = estimate < SMALL_ROWS
                ? new KeyWalk(session, rows, key, true).bounds(ranges, estimate)
                : LongStream.range(1, ranges)
                        .mapToObj(i -> List.of(pages.firstAddress().apply(pages.count() * i / ranges)))
                        .distinct()
                        .toList();
        return plan(between(key, bounds), false, estimate);
    }

    private static List<Bounds> between(SplitKey key, List<List<String>> bounds) {
        List<Bounds> ranges = new ArrayList<>();
        List<String> from = List.of();
        for (List<String> to : bounds) {
            ranges.add(new Bounds.Range(key.names(), from, to));
            from = to;
        }
        ranges.add(new Bounds.Range(key.names(), from, List.of()));
        return ranges;
    }

    /** Splits that take their rows from one stream. */
    public static SplitPlan shares(SplitHints hints, long estimate) {
        int shares = hints.apart() ? 1 : requireNonNullElse(hints.splits(), hints.channels());
        return plan(
                Collections.nCopies(shares, new Bounds.Share(UUID.randomUUID().toString())), false, estimate);
    }

    public static SplitPlan whole(long estimate) {
        return new SplitPlan(List.of(new Bounds.Whole().toSplit(1)), true, estimate);
    }

    private static SplitPlan plan(List<Bounds> bounds, boolean resumable, long estimate) {
        if (bounds.size() == 1) {
            return whole(estimate);
        }
        List<Split> splits = IntStream.range(0, bounds.size())
                .mapToObj(i -> bounds.get(i).toSplit(i + 1))
                .toList();
        return new SplitPlan(splits, resumable, estimate);
    }
}

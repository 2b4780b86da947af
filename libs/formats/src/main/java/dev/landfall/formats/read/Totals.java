package dev.landfall.formats.read;

import dev.landfall.formats.read.ColumnSums.Match;
import dev.landfall.formats.read.ColumnSums.Prefix;
import dev.landfall.formats.record.Cells;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the totals and subtotals among a table's rows, in one pass.
 *
 * <p>One sign is seldom enough, since a customer can be called Total and a row can equal a sum by chance. A total has two
 * of these: a label, the sum of the rows before or after it, and empty cells where data has values. A row with weak signs
 * is a candidate, and counts as data until a later total starts from it or the table ends with it. {@link GroupHeads} and
 * {@link Rollups} find the totals that only the whole table shows.
 */
final class Totals {

    /** Totals nest only a few levels deep, and candidates that nothing confirms are forgotten. */
    private static final int MOST_CANDIDATES = 16;

    private static final int LONGEST_CHAIN = 100;

    /** @param rows the places of the totals among the rows that were seen, from 0, with any remarks below the last */
    record Found(BitSet rows, long firstLine) {

        static Found none() {
            return new Found(new BitSet(), Long.MAX_VALUE);
        }

        Found and(Found other) {
            BitSet both = (BitSet) rows.clone();
            both.or(other.rows);
            return new Found(both, Math.min(firstLine, other.firstLine));
        }

        Found and(int place, long line) {
            BitSet one = new BitSet();
            one.set(place);
            return and(new Found(one, line));
        }
    }

    /** A row that is or may be a total, and so a place from which a sum can start. */
    private static final class Candidate {
        final int place;
        final long line;
        final TotalSigns signs;
        final double[] values;

        /** Null for the table's start and for a row that matches no sum. */
        @Nullable
        Match match;

        /** The unconfirmed candidate from which its sum starts. */
        @Nullable
        Candidate doubtful;

        int chain;
        int level = 1;
        boolean confirmed;
        Prefix after;

        Candidate(int place, long line, TotalSigns signs, ColumnSums sums) {
            this.place = place;
            this.line = line;
            this.signs = signs;
            this.values = sums.values();
            this.after = sums.prefix();
        }
    }

    private final int columns;
    private final ColumnSums sums;
    private final Rollups rollups;
    private final Candidate start;
    private final List<Candidate> candidates = new ArrayList<>();
    private final TotalCounter counter = new TotalCounter();
    private final GroupHeads[] groupHeads = {new GroupHeads(4), new GroupHeads(3), new GroupHeads(2), new GroupHeads(1)
    };
    private @Nullable Candidate firstRow;
    private int place = -1;
    private int lastRow = -1;
    private long lastRowsLine;
    private int lastRowsTexts;

    Totals(int columns) {
        this.columns = columns;
        this.sums = new ColumnSums(columns);
        this.rollups = new Rollups(sums, columns);
        this.start = new Candidate(-1, 0, new TotalSigns(TotalLabel.NONE, false, new BitSet(), 0), sums);
        candidates.add(start);
    }

    /** @param tooShort whether the row lacks fields, so that it is no data in any case */
    void see(Cells row, boolean tooShort) {
        if (place == Integer.MAX_VALUE - 1) {
            return;
        }
        place++;
        sums.read(row);
        Candidate candidate = columns > 1 && deservesALook() ? examine(row, tooShort) : null;
        boolean remark = tooShort || (sums.filled() < 2 && sums.numbers() == 0);
        if (place == 0 && !remark && columns > 1) {
            firstRow = new Candidate(place, row.line(), TotalSigns.of(row, columns, sums, false), sums);
            firstRow.after.leaveOut(firstRow.values);
        }
        if (!remark) {
            lastRow = place;
            lastRowsLine = row.line();
            lastRowsTexts = sums.filled() - sums.numbers();
        }
        if (candidate != null || !remark) {
            sums.add(row, candidate == null);
        }
        if (!remark && columns > 1) {
            rollups.see(place, row.line());
            if (!sums.lastRowIsZero()) {
                for (GroupHeads heads : groupHeads) {
                    heads.see(sums, place, row.line());
                }
            }
        }
        if (candidate != null) {
            candidate.after = sums.prefix();
            if (candidate.confirmed) {
                confirm(candidate);
            }
            if (candidates.size() == MOST_CANDIDATES) {
                candidates.remove(2);
            }
            candidates.add(candidate);
        }
    }

    private boolean deservesALook() {
        if (sums.mayBeLabelled() || sums.numbers() == 0 || sums.filled() == columns) {
            return sums.mayBeLabelled();
        }
        for (int i = 0; i < candidates.size(); i++) {
            if (sums.hasSum(candidates.get(i).after)) {
                return true;
            }
        }
        return place == 0 || latest().confirmed;
    }

    private Candidate latest() {
        return candidates.get(candidates.size() - 1);
    }

    private boolean isBelowTotal() {
        return latest().confirmed && latest().place == place - 1;
    }

    /** Null if the row is data. */
    private @Nullable Candidate examine(Cells row, boolean tooShort) {
        TotalSigns signs = TotalSigns.of(row, columns, sums, isBelowTotal());
        if (signs.isLabelled()) {
            counter.see(signs);
            confirmTotalsAboveTheirRows();
        } else if (!signs.hasGaps() || signs.ownTexts() > 1) {
            return null;
        }
        Candidate candidate = new Candidate(place, row.line(), signs, sums);
        Candidate from = startOfSum(signs);
        if (from != null) {
            Match match = sums.match(from.after, signs.isLabelled());
            candidate.confirmed = isSure(signs, match, from)
                    || (isBelowTotal() && match.isWhole() && match.rows() > 1 && signs.hasGaps());
            if (candidate.confirmed || (match.isWhole() && from.chain < LONGEST_CHAIN)) {
                candidate.match = match;
                candidate.doubtful = from.confirmed || from.match == null ? null : from;
                candidate.chain = candidate.doubtful == null ? 0 : from.chain + 1;
            }
            if (candidate.confirmed) {
                closeGroup(from, candidate);
                return candidate;
            }
        }
        candidate.confirmed = isSureWithoutSum(signs, tooShort);
        boolean mayHeadItsRows = signs.isLabelled() ? signs.isBare() || signs.isExact() : place == 0 && signs.isBare();
        return candidate.confirmed || candidate.match != null || mayHeadItsRows ? candidate : null;
    }

    /** The latest candidate from which all of the row's numbers are sums, or else any of them. */
    private @Nullable Candidate startOfSum(TotalSigns signs) {
        Candidate partly = null;
        for (int i = candidates.size() - 1; i >= 0; i--) {
            Match match = sums.match(candidates.get(i).after, signs.isLabelled());
            if (match.rows() > 0 && match.isWhole()) {
                return candidates.get(i);
            } else if (match.rows() > 1 && match.equal() > 0 && partly == null) {
                partly = candidates.get(i);
            }
        }
        return partly;
    }

    /** Sums of two small numbers come by chance, and the more that a row looks like data, the more rows it must sum. */
    private static boolean isSure(TotalSigns signs, Match match, Candidate from) {
        long rows = match.rows();
        boolean continues = from.confirmed || (from.match != null && Math.max(rows, from.match.rows()) > 1);
        boolean severalSums =
                match.equal() > 1 && (signs.isBare() || rows > 2) && (signs.isLabelled() || match.digits() > 2);
        if (match.isWhole()
                && (continues || (rows > 1 && signs.hasGaps() && (signs.labelAmongNumbers() || severalSums)))) {
            return true;
        } else if (!signs.isLabelled()) {
            // Beside its sums, a total may have an average or a ratio.
            return (signs.isBare() && match.isWhole())
                    ? rows > 2 || (rows == 2 && match.digits() > 1)
                    : rows >= 5
                            && match.digits() > 1
                            && match.unequal() <= (signs.isBare() ? match.equal() * 2 + 1 : 0);
        } else if (signs.isBare()) {
            return rows > 2 || (rows == 2 && (signs.hasGaps() || (signs.isExact() && match.isWhole())));
        }
        return signs.hasGaps()
                ? rows > 1 && (match.isWhole() || rows > 2)
                : rows > 2 && (signs.isExact() || match.isWhole());
    }

    private boolean isSureWithoutSum(TotalSigns signs, boolean tooShort) {
        boolean zeroSum = latest().confirmed
                && sums.numbers() > 0
                && sums.match(latest().after, false).unequal() == 0;
        return signs.isBare()
                ? (signs.label() == TotalLabel.CERTAIN && (sums.numbers() > 0 || signs.hasGaps()))
                        || (signs.isLabelled() && signs.labelAmongNumbers() && (signs.isExact() || signs.hasGaps()))
                        || (isBelowTotal()
                                && (signs.label() == TotalLabel.STATISTIC || (signs.isLabelled() && signs.hasGaps())))
                        || zeroSum
                : signs.isExact() && (tooShort || (signs.labelAmongNumbers() && signs.hasGaps()));
    }

    /** No later sum starts inside the rows that a total covers, nor between two totals of one level. */
    private void closeGroup(Candidate from, Candidate total) {
        while (!latest().equals(from)) {
            Candidate inner = candidates.remove(candidates.size() - 1);
            total.level = Math.max(total.level, inner.confirmed ? inner.level + 1 : 1);
        }
        if (from.confirmed && from.match != null && from.level == total.level) {
            candidates.remove(from);
        }
    }

    private void confirmTotalsAboveTheirRows() {
        for (int i = candidates.size() - 1; i > 0; i--) {
            Candidate above = candidates.get(i);
            Match match = sums.match(above.values, above.after, true);
            boolean bare = above.signs.isBare();
            if (!above.confirmed
                    && above.match == null
                    && (bare
                            ? match.isWhole() && match.rows() > (above.signs.isExact() || above.signs.hasGaps() ? 1 : 2)
                            : match.equal() > 0 && match.rows() > 2)) {
                above.match = match;
                confirm(above);
            }
        }
    }

    private void confirm(Candidate last) {
        for (Candidate total = last; total != null; total = total.doubtful) {
            if (!counter.add(total.signs, total.place, total.line, total.match)) {
                return;
            }
            total.confirmed = true;
            for (Candidate earlier : candidates) {
                if (earlier.place < total.place) {
                    earlier.after.leaveOut(total.values);
                }
            }
        }
    }

    /** Call this after the last row. */
    Found finish() {
        confirmTotalsAboveTheirRows();
        confirmLastRows();
        Found found = counter.found(sums).and(rollups.found());
        if (lastRow >= 0 && found.rows().isEmpty() && lastRowSumsAll()) {
            found = found.and(lastRow, lastRowsLine);
        }
        if (firstRow != null && headsTheTable(firstRow)) {
            found = found.and(firstRow.place, firstRow.line);
        }
        BitSet known = found.rows();
        found = found.and(Stream.of(groupHeads)
                .map(heads -> heads.found(known))
                .filter(heads -> !heads.rows().isEmpty())
                .findFirst()
                .orElseGet(Found::none));
        BitSet rows = found.rows();
        if (!rows.isEmpty() && rows.length() > lastRow) {
            rows.set(rows.length(), place + 1);
        }
        return found;
    }

    /** Analytics tools put a total first, which may cover more than the rows that are listed, or count people only once. */
    private boolean headsTheTable(Candidate first) {
        boolean onlyItHasGaps =
                first.signs.gaps().stream().anyMatch(column -> sums.blanks(column) <= 1 && sums.dataRows() > 2);
        Match match = sums.match(first.values, first.after, false);
        return onlyItHasGaps
                ? match.isTelling() || (first.signs.isExact() && first.signs.isBare())
                : match.isTelling() && match.isWhole() && first.signs.ownTexts() < 2;
    }

    /** The end of the table is where totals belong, so weaker signs are enough there. */
    private void confirmLastRows() {
        int last = lastRow;
        for (int i = candidates.size() - 1; i > 0 && candidates.get(i).place >= last; i--) {
            Candidate candidate = candidates.get(i);
            TotalSigns signs = candidate.signs;
            boolean belowAnother = i > 1 && candidates.get(i - 1).place == candidate.place - 1;
            boolean sure = candidate.match != null
                    ? candidate.match.rows() > 1 ? signs.isExact() || signs.hasGaps() : signs.isExact()
                    : (signs.isLabelled() && signs.hasGaps())
                            ? signs.label() != TotalLabel.PARTIAL || belowAnother || last < lastRow
                            : signs.isExact()
                                    && !belowAnother
                                    && candidate.place == lastRow
                                    && sums.lastRowExceedsTheOthers();
            if (!candidate.confirmed && !(sure && signs.isBare() && candidate.place > 0)) {
                return;
            }
            confirm(candidate);
            last = Math.min(last, candidate.place - 1);
        }
    }

    /** Such a total may have any label and no gaps. Amounts that cancel each other can make a row equal a sum by chance. */
    private boolean lastRowSumsAll() {
        Match match = sums.matchOfLastRow();
        return lastRowsTexts < 2
                && (match.isTelling()
                        || (match.isWhole() && !sums.anyNegative() && match.rows() >= (match.equal() > 1 ? 3 : 10)));
    }
}

package dev.landfall.engine.overlap;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.source.CursorRange;
import java.util.BitSet;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The filter for a scan whose rows all come. What is remembered afterwards is those of them that the next scan can read,
 * so a row that the source has changed or deleted is forgotten.
 *
 * <p>A source goes back below the floor when its position may no longer hold, as after a table was rewritten or lost its
 * newest row. If remembered rows then come again, the table is still the same, and the rows below the floor are passed
 * over. If none does, the cursor's values may be in use for other rows, and the load fails.
 */
final class WholeScanFilter implements ScanFilter {
    /** A batch, with the greatest of its ordinals that are below the next floor. */
    private record Newest(RowBatch batch, long ordinal) {}

    private final Overlap overlap;
    private final CursorRange range;
    private final boolean firstSplit;
    private final boolean keyed;
    private final RowDigester digester;
    private final LoadedRows after;

    /** In a layout whose digests can be made of this scan's rows. */
    private final LoadedRows before;

    private final boolean ownsBefore;
    private final RowDigester digesterBefore;

    /** Whether the source has started over, and the floor says nothing of which rows it had given. */
    private final boolean lost;

    /** How many copies of each remembered row have come, where rows can be equal. */
    private final DigestTable copies = new DigestTable();

    private final Queue<Newest> newest = new PriorityQueue<>(Comparator.comparingLong(Newest::ordinal));
    private long recognised;
    private long changed;
    private long passedOver;

    /** @param firstSplit whether this is the split that carries the older digests over */
    WholeScanFilter(Overlap overlap, @Nullable LoadedRows loaded, CursorRange range, boolean firstSplit) {
        DigestLayout layout = overlap.layout();
        LoadedRows.Order order = overlap.order(range);
        this.overlap = overlap;
        this.range = range;
        this.firstSplit = firstSplit;
        this.keyed = !layout.key().isEmpty();
        this.digester = overlap.digester(layout, range);
        this.after = new LoadedRows(
                new LoadedRows.Header(layout, order, Math.max(range.start(), range.next())), new DigestTable());
        this.ownsBefore = loaded == null || !layout.covers(loaded.header().layout());
        this.before = loaded == null
                ? new LoadedRows(new LoadedRows.Header(layout, order, CursorRange.FIRST), new DigestTable())
                : ownsBefore ? loaded.approximate(layout) : loaded;
        this.digesterBefore = before.header().layout().equals(layout)
                ? digester
                : overlap.digester(before.header().layout(), range);
        this.lost = loaded != null
                && range.restarted()
                && (order == LoadedRows.Order.NONE || order != before.header().order());
    }

    @Override
    public BitSet newRows(RowBatch batch) {
        BitSet news = new BitSet();
        long floor = after.header().floor();
        long greatest = CursorRange.FIRST;
        for (RowCursor row = batch.cursor(); row.next(); ) {
            long ordinal = digester.ordinal(row);
            DigestEntry digest = null;
            if (ordinal >= floor) {
                digest = digester.digest(row);
                if (after.digests().add(digest, 1) > 1 && keyed) {
                    // An API gives a record twice when its pages shift.
                    continue;
                }
            } else {
                greatest = Math.max(greatest, ordinal);
            }
            // A first load has nothing to compare, and makes digests of its last rows alone.
            news.set(
                    row.row(),
                    before.digests().isEmpty()
                            ? isNew(ordinal)
                            : isNew(
                                    digest != null && digesterBefore.equals(digester)
                                            ? digest
                                            : digesterBefore.digest(row)));
        }
        if (greatest > CursorRange.FIRST && newest.add(new Newest(batch, greatest)) && newest.size() > 2) {
            newest.remove();
        }
        return news;
    }

    private boolean isNew(DigestEntry digest) {
        DigestTable digests = before.digests();

        if (keyed ? digests.count(digest) > 0 || digests.count(digest.byKeyAndCursor()) > 0 : takeCopy(digest)) {
            recognised += digest.ordinal() == CursorRange.NO_VALUE ? 0 : 1;
            return false;
        } else if (keyed && digests.hasKeyOf(digest)) {
            changed++;

            return true;
        } else if (takeCopy(digest.byCursor())) {
            recognised++;
            return false;
        } else if (digests.count(digest.byCursor()) > 0 && !range.chosen()) {
            throw overlap.cannotTell(
                    "a column has been dropped or retyped, and new rows share their cursor's value with earlier ones that have no key to tell them apart");
        }
        return isNew(digest.ordinal());
    }

    private boolean takeCopy(DigestEntry digest) {
        long count = before.digests().count(digest);
        return count > 0 && copies.add(digest, 1) <= count;
    }

    /** Decides on a row that is not among the digests. */
    private boolean isNew(long ordinal) {
        LoadedRows.Header header = before.header();
        if (range.chosen()) {
            return true;
        } else if (lost) {
            throw overlap.cannotTell(
                    "the source is read from its first row again, and the order of its cursor's values is not known here");
        } else if (range.start() < header.floor()
                && ordinal < header.floor()
                && header.order() == after.header().order()) {
            passedOver++;
            return false;
        }
        return true;
    }

    @Override
    public LoadedRows end() {
        if (passedOver > 0 && (recognised == 0 || recognised < changed)) {
            throw overlap.cannotTell(
                    "the source's cursor has gone back, and the rows that were loaded last are no longer there");
        }
        sampleNewest();
        if (firstSplit && before.header().order() == after.header().order()) {
            carryOver();
        }
        closeWorkTables();
        return after;
    }

    /** Adds rows below the next floor, of which only the newest will be stored. */
    private void sampleNewest() {
        for (Newest some : newest) {
            for (RowCursor row = some.batch().cursor(); row.next(); ) {
                if (digester.ordinal(row) < after.header().floor()) {
                    after.digests().add(digester.digest(row), 1);
                }
            }
        }
    }

    /** Keeps the earlier sample too, since a small increment would be too small a sample by itself. */
    private void carryOver() {
        boolean sameLayout = digesterBefore.equals(digester);
        if (sameLayout || keyed) {
            before.newestBelow(after.header().floor()).stream()
                    .filter(digest -> !after.digests().hasKeyOf(digest))
                    .forEach(digest -> after.digests()
                            .add(
                                    sameLayout ? digest : digest.byKeyAndCursor(),
                                    before.digests().count(digest)));
        }
    }

    @Override
    public void abandon() {
        closeWorkTables();
        after.close();
    }

    private void closeWorkTables() {
        copies.close();
        if (ownsBefore) {
            before.close();
        }
    }
}

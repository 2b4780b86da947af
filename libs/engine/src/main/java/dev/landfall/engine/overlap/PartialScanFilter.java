package dev.landfall.engine.overlap;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.source.CursorRange;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The filter for a polling stream's rows that have a key. The source leaves out most of what it has sent before, but
 * sends it again after a restart. So the latest version of each row is remembered until a scan begins past it.
 */
final class PartialScanFilter implements ScanFilter {
    private final RowDigester digester;
    private final LoadedRows loaded;

    /** Whether the digests are a new table, rather than the one that was given. */
    private final boolean fresh;

    /** The digests that were given are changed in place. */
    PartialScanFilter(Overlap overlap, @Nullable LoadedRows before, CursorRange range) {
        DigestLayout layout = overlap.layout();
        LoadedRows.Order order = overlap.order(range);
        boolean goesOn = before != null && before.header().order() == order && !range.chosen();
        long floor = goesOn ? Math.max(requireNonNull(before).header().floor(), range.start()) : range.start();
        this.digester = overlap.digester(layout, range);
        this.fresh = before == null || !before.header().layout().equals(layout);
        DigestTable digests =
                before == null ? new DigestTable() : (fresh ? before.approximate(layout) : before).digests();
        this.loaded = new LoadedRows(new LoadedRows.Header(layout, order, floor), digests);
    }

    @Override
    public BitSet newRows(RowBatch batch) {
        BitSet news = new BitSet();
        DigestTable digests = loaded.digests();
        for (RowCursor row = batch.cursor(); row.next(); ) {
            DigestEntry digest = digester.digest(row);
            boolean known = digests.hasKeyOf(digest);
            // A source that has gained a column sends all of its rows again, even those that are no longer remembered.
            if (known || digest.ordinal() >= loaded.header().floor()) {
                news.set(
                        row.row(),
                        known
                                ? digests.count(digest) == 0 && digests.count(digest.byKeyAndCursor()) == 0
                                : !isAmongKeyless(digest));
                digests.put(digest);
            }
        }
        return news;
    }

    /** Whether a row counts as one of those that are known only by their cursor. Each of them stands for one row. */
    private boolean isAmongKeyless(DigestEntry digest) {
        long count = loaded.digests().count(digest.byCursor());
        return count > 0 && loaded.digests().add(digest.matchedByCursor(), 1) <= count;
    }

    @Override
    public LoadedRows end() {
        return loaded;
    }

    @Override
    public void abandon() {
        if (fresh) {
            loaded.close();
        }
    }
}

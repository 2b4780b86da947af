package dev.landfall.engine.plan;

import dev.landfall.core.convert.ColumnFormats;
import dev.landfall.core.convert.RowConverter;
import dev.landfall.core.ledger.TableModel;
import dev.landfall.core.ledger.UnfinishedLoad;
import dev.landfall.core.source.Split;
import dev.landfall.core.source.SplitPlan;
import dev.landfall.core.source.TableRead;
import dev.landfall.core.target.TargetTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one table will be loaded.
 *
 * @param fingerprint what must be unchanged for this load to be resumed
 * @param resumed the interrupted load that goes on
 * @param abandoned the interrupted load that starts over
 * @param notes sentences for the summary
 */
public record TablePlan(
        Assignment assignment,
        TableRead read,
        TableModel model,
        TargetTable table,
        SplitPlan splits,
        String fingerprint,
        @Nullable UnfinishedLoad resumed,
        @Nullable UnfinishedLoad abandoned,
        List<String> notes) {

    /** A converter from the source's types to the table's, for one thread. */
    public RowConverter converter() {
        return RowConverter.between(read.schema(), table.columnTypes(), ColumnFormats.NONE);
    }

    public List<Split> splitsLeft() {
        return splits.splits().stream()
                .filter(split -> resumed == null || !resumed.finished().containsKey(split.number()))
                .toList();
    }
}

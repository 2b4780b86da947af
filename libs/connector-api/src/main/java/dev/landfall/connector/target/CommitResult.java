package dev.landfall.connector.target;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowCounts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a commit ended.
 *
 * @param published false if the table was left as it was
 * @param counts the load's, with any rows that the table's own constraints have rejected or filtered
 * @param failure why the commit was refused, unless that was for too many rejects; or what went wrong after it was made
 * @param notes what the user should know about the commit, each a sentence for the summary
 */
public record CommitResult(
        boolean published, RowCounts counts, @Nullable LandfallException failure, List<String> notes) {
    public CommitResult(boolean published, RowCounts counts, @Nullable LandfallException failure) {
        this(published, counts, failure, List.of());
    }

    public CommitResult(boolean published, RowCounts counts) {
        this(published, counts, null);
    }

    public CommitResult withNotes(List<String> sentences) {
        return new CommitResult(published, counts, failure, sentences);
    }
}

package dev.landfall.engine.target;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.target.CommitResult;
import dev.landfall.connector.target.LoadSpec;
import dev.landfall.connector.target.TableLoad;
import dev.landfall.connector.target.Target;
import dev.landfall.ledger.CommitIntent;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.UnfinishedLoad;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A table that is about to be loaded. The engine calls {@link #stage} or {@link #adopt}, then {@link #write} for each
 * split from any number of threads, and then {@link #publish}.
 */
public final class ManagedLoad {
    private final ManagedTarget owner;
    private final Target target;
    private final LoadSpec spec;
    private final CommitProtocol.Participant participant;
    private final TableLoad load;

    ManagedLoad(ManagedTarget owner, Target target, LoadSpec spec, CommitProtocol.Participant participant) {
        this.owner = owner;
        this.target = target;
        this.spec = spec;
        this.participant = participant;
        this.load = participant.load();
    }

    /** Fails if the target cannot make this load. */
    public void check() {
        owner.checkCanLoad(spec);
    }

    /** The statements that create or alter the table; empty if it stays as it is. */
    public List<String> ddl() {
        return load.ddl()
                .orElseGet(() -> spec.current() == null
                        ? List.of(spec.written().columns().stream()
                                .map(column -> column.name() + " " + column.type())
                                .collect(Collectors.joining(", ", "CREATE TABLE " + spec.path() + " (", ")")))
                        : spec.changes().stream()
                                .flatMap(change -> target.ddl(spec.path(), change).stream())
                                .toList());
    }

    /** See {@link LoadSpec#staged}. */
    public TableSchema staged() {
        return spec.staged();
    }

    public List<TablePath> parents() {
        return load.parents();
    }

    public List<TablePath> routedTo() {
        return load.routedTo();
    }

    /** How many rows the load would remove now, or 0 if the target cannot tell. */
    public long rowsToReplace() {
        return load.rowsToReplace()
                .orElseGet(() -> spec.current() != null && spec.plan().replacesAll()
                        ? target.countRows(spec.path(), Long.MAX_VALUE).orElse(0)
                        : 0);
    }

    /** Whether the rows that an interrupted load has staged are still there. */
    public boolean canResume(UnfinishedLoad unfinished) {
        return load.canResume(unfinished.commitId(), unfinished.committables());
    }

    /** Makes an empty place for a new load's rows. */
    public void stage(Load entry) {
        participant.recordAs(entry);
        load.begin(entry.commitId());
    }

    /** Goes on with what an earlier run staged. */
    public void adopt(Load entry) {
        participant.recordAs(entry);
        load.resume(entry.commitId());
    }

    /** Gets ready to write splits of a load that another process has staged, and will publish. */
    public void join(Load entry) {
        participant.recordAs(entry);
        load.join(entry.commitId());
    }

    public StagedSplit write(Load entry, Split split) {
        return participant.openSplit(entry, split);
    }

    /**
     * Alters the table, shows the staged rows to readers, and records that in the ledger.
     *
     * @param rows the staged columns, under the names by which rejects know them
     * @param staged what the splits counted
     * @see CommitInDoubt
     */
    public CommitResult publish(Load entry, TableSchema rows, RowCounts staged, RowLimit limit) {
        return participant.commit(
                entry.runId(), new CommitIntent(entry.commitId(), spec, entry.purpose(), ddl(), staged, rows, limit));
    }
}

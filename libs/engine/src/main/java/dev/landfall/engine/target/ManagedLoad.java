package dev.landfall.engine.target;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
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
 * A table that is about to be loaded. The engine calls {@link #begin} or {@link #adopt}, then {@link #openSplit} for each
 * split from any number of threads, and then {@link #publish}.
 */
public final class ManagedLoad {
    private final ManagedTarget owner;
    private final Target target;
    private final LoadSpec spec;
    private final CommitProtocol.Participant participant;
    private final TableLoad load;
    private volatile List<String> notes = List.of();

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
        load.check();
    }

    /** See {@link Target#isWrittenWhole}. */
    public boolean isWrittenWhole() {
        return target.isWrittenWhole(spec.path());
    }

    /** Divides a read as the user's hints ask, as far as the target allows. */
    public SplitPlan split(Scan read, SplitHints hints) {
        TableLoad.Splitting splitting = load.splitting();
        if (splitting == TableLoad.Splitting.ANY) {
            return read.split(hints);
        }
        if (splitting == TableLoad.Splitting.IN_ORDER) {
            // Ranges of a split key would reorder the rows. So would splits with equal bounds, which share one stream.
            SplitPlan plan = read.split(new SplitHints(hints.channels(), hints.splits(), null, hints.apart()));
            if (plan.splits().stream().map(Split::bounds).distinct().count()
                    == plan.splits().size()) {
                return plan;
            }
        }
        return read.split(new SplitHints(1, 1, null, hints.apart()));
    }

    /** What the target has said of its commit, each a sentence for the summary. */
    public List<String> notes() {
        return notes;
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
    public void begin(Load entry) {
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

    public StagedSplit openSplit(Load entry, Split split) {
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
        CommitResult result = participant.commit(
                entry.runId(), new CommitIntent(entry.commitId(), spec, entry.purpose(), ddl(), staged, rows, limit));
        notes = result.notes();
        return result;
    }
}

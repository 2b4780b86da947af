package dev.landfall.engine.target;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.target.Commit;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.CommitResult;
import dev.landfall.connector.target.LoadSpec;
import dev.landfall.connector.target.TableLoad;
import dev.landfall.connector.target.Target;
import dev.landfall.connector.target.Write;
import dev.landfall.ledger.CommitIntent;
import dev.landfall.ledger.CommitLog;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.RowDigests;
import dev.landfall.ledger.Run;
import dev.landfall.ledger.detached.DetachedLedger;
import dev.landfall.modelsync.ModelSync;
import java.util.List;
import java.util.Optional;

/**
 * For a target whose ledger is elsewhere. The ledger records the intent to commit, the target commits, and the ledger
 * records the outcome. Whoever next claims the table finds an intent that was left, and finishes it.
 */
final class TwoPhaseCommit implements CommitProtocol {
    private final Target target;
    private final DetachedLedger ledger;
    private final CommitLog log;
    private final boolean takeOver;

    /** @param takeOver whether the user accepts a table whose last commit the ledger does not know */
    TwoPhaseCommit(Target target, DetachedLedger ledger, boolean takeOver) {
        this.target = target;
        this.ledger = ledger;
        this.log = ledger.commits();
        this.takeOver = takeOver;
    }

    @Override
    public Ledger ledger() {
        return ledger.ledger();
    }

    @Override
    public Participant newLoad(LoadSpec spec) {
        TableLoad load = target.newLoad(spec);
        return new Participant() {
            @Override
            public TableLoad load() {
                return load;
            }

            @Override
            public StagedSplit openSplit(Load entry, Split split) {
                CommitId id = entry.commitId();
                return new StagedSplit(
                        entry.splits() == 1 ? load.onlyWriter(id, split) : load.writer(id, split),
                        log.split(entry, split.number()));
            }

            @Override
            public CommitResult commit(long runId, CommitIntent intent) {
                Commit commit = intent.commit(log.committables(intent.id()));
                try {
                    if (changesNothing(intent)) {
                        target.abort(intent.id());
                        log.committedNothing(runId, intent);
                        return commit.done();
                    }
                    log.intend(runId, intent);
                    return record(runId, intent, load.commit(commit));
                } catch (RuntimeException e) {
                    throw CommitInDoubt.of(e);
                }
            }
        };
    }

    /** Whether a load adds no rows to a table that stays as it is. The target is spared such a commit, which could be an empty file. */
    private static boolean changesNothing(CommitIntent intent) {
        LoadSpec spec = intent.spec();
        return intent.counts().written() == 0
                && spec.current() != null
                && spec.changes().isEmpty()
                && spec.plan().isJust(new Write.Append(null))
                && spec.plan().after().isEmpty();
    }

    private CommitResult record(long runId, CommitIntent intent, CommitResult result) {
        if (result.published()) {
            log.committed(runId, intent, result.counts(), ModelSync.schemaAfter(intent.spec()));
        } else {
            log.withdraw(runId, intent.id());
        }
        return result;
    }

    @Override
    public List<CommitIntent> pending() {
        return log.pending();
    }

    /** A commit that the target refuses leaves an ordinary unfinished load, which the run resumes or gives up. */
    @Override
    public void recover(Run run, CommitIntent intent) {
        Commit commit = intent.commit(log.committables(intent.id()));
        try {
            TableLoad load = target.newLoad(intent.spec());
            record(run.id(), intent, load.isCommitted(intent.id()) ? commit.done() : load.commit(commit));
        } catch (RuntimeException e) {
            LandfallException cause = LandfallException.from(e);
            throw CommitInDoubt.of(new LandfallException(
                    cause.kind(),
                    "An interrupted commit to " + intent.id().table() + " could not be finished. " + cause.getMessage(),
                    cause));
        }
    }

    @Override
    public void checkLedgerIsCurrent(TablePath table) {
        if (takeOver) {
            return;
        }
        CommitId inTarget = target.lastCommit(table).orElse(null);
        if (inTarget != null
                && log.last(table)
                        .filter(last -> last.id().name().equals(inTarget.name()))
                        .isEmpty()
                && log.pending().stream().noneMatch(intent -> intent.id().equals(inTarget))) {
            throw LandfallException.usage(
                    "The last load of %s is not the one that the ledger knows, so rows could be lost or land twice. Name the ledger that has loaded it with %s. If that one is lost, load the table anew with %s replace, or go on as it is with %s."
                            .formatted(table, EndpointOptions.LEDGER.url(), WriteOptions.MODE, SyncOptions.TAKE_OVER));
        }
    }

    @Override
    public Optional<CommitLog.LastCommit> lastCommit(TablePath table) {
        return log.last(table);
    }

    @Override
    public RowDigests rowDigests() {
        return log.rowDigests();
    }

    /** The ledger's entries follow a renamed table by themselves. */
    @Override
    public void apply(Run run, TablePath table, SchemaChange change) {
        target.apply(table, change);
        if (change instanceof SchemaChange.DropTable) {
            log.altered(run.id(), table, null);
        } else if (!(change instanceof SchemaChange.RenameTable)) {
            log.last(table)
                    .ifPresent(last -> log.altered(run.id(), table, ModelSync.schemaAfter(last.schema(), change)));
        }
    }

    @Override
    public void close() {
        ledger.close();
    }
}

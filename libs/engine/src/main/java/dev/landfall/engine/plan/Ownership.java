package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.Write;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.TableRecord;
import dev.landfall.modelsync.ChangePolicy;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A target table as it is now, together with the ledger's record of it. The planners ask it who owns the table, and
 * call {@link #admit} to check that their job may write to it.
 *
 * @param current null if there is no such table
 * @param published null if there is no such table, or no sync of it has been published
 */
record Ownership(@Nullable TableSchema current, TableRecord.@Nullable Published published) {
    private static final Ownership NO_TABLE = new Ownership(null, null);
    private static final String SHARD_COLUMN = "_shard";
    private static final String ELSEWHERE =
            "load into another table with " + SyncOptions.TARGET_TABLE + " or " + SyncOptions.NAME + ".";

    /** A user may have dropped Landfall's table and made their own under its name, so the ledger alone is not proof. */
    static Ownership of(ManagedTarget target, @Nullable TableSchema current, TableRecord record) {
        TableRecord.Published published = record.published();
        boolean same = current != null
                && published != null
                && (published.model().usersOwn() || target.mayHaveCreated(current));
        return new Ownership(current, same ? published : null);
    }

    static Ownership of(ManagedTarget target, TablePath path, TableRecord record) {
        return of(target, target.describe(path).orElse(null), record);
    }

    static Ownership of(ManagedTarget target, TablePath path) {
        return of(target, target.describe(path).orElse(null), target.ledger().table(path));
    }

    /** The table as a load finds it. One that is written whole has no owner, and nothing in it counts for the load. */
    static Ownership forLoad(ManagedTarget target, TablePath path, TableRecord record) {
        return target.isWrittenWhole(path) ? NO_TABLE : of(target, path, record);
    }

    /** The table to whose columns a write is fitted. There is none if the write makes it anew, or if nobody knows its columns. */
    Ownership fittedBy(Write write, Options options, ManagedTarget target) {
        boolean anew = write.equals(Write.Replace.ALL)
                && target.capabilities().has(TargetCapabilities.Feature.REPLACES_COLUMNS)
                && options.get(WriteOptions.ON_SCHEMA_CHANGE).orElse(WriteOptions.OnSchemaChange.EVOLVE)
                        == WriteOptions.OnSchemaChange.EVOLVE;
        return current != null && (anew || current.columns().isEmpty()) ? NO_TABLE : this;
    }

    boolean usersOwn() {
        return current != null && (published == null || published.model().usersOwn());
    }

    boolean isAppendedTo() {
        return published != null && Jobs.settings(published.owner()).is(WriteOptions.MODE, WriteOptions.Mode.APPEND);
    }

    /** The table, if it is one that a user made. */
    @Nullable
    TableSchema usersTable() {
        return usersOwn() ? current : null;
    }

    WriteOptions.OnSchemaChange onSchemaChange(Options options) {
        return options.get(WriteOptions.ON_SCHEMA_CHANGE)
                .orElse(usersOwn() ? WriteOptions.OnSchemaChange.KEEP : WriteOptions.OnSchemaChange.EVOLVE);
    }

    /** The rule for changes to the table, which must exist. */
    ChangePolicy changePolicy(Options options, ManagedTarget target, Consumer<List<String>> proposals) {
        return new ChangePolicy(
                onSchemaChange(options),
                target.models(),
                target.ledger().changes(),
                requireNonNull(current).path(),
                proposals);
    }

    /** Whether the job writes beside what others have loaded, so that their cursors still hold afterwards. */
    boolean isSharedBy(Job job, Options options) {
        return Jobs.shares(job) && published != null && !options.isOn(SyncOptions.TAKE_OVER);
    }

    @Nullable
    TableModel recordedModel() {
        return published == null ? null : published.model();
    }

    /**
     * The model with which the source's columns are compared, to find a masked one that has been renamed. A table that is
     * written whole has no owner, but the ledger knows its last load all the same.
     */
    @Nullable
    TableModel modelOfLastLoad(ManagedTarget target, Assignment assignment, TableRecord record) {
        TableRecord.Published last = record.published();
        return last != null
                        && target.isWrittenWhole(assignment.target())
                        && last.owner()
                                .source()
                                .table()
                                .equals(assignment.job().source().table())
                ? last.model()
                : recordedModel();
    }

    /** The columns' names so far, unless they were given under other rules than this job's. */
    Map<String, String> recordedNames(Job job) {
        if (published == null) {
            return Map.of();
        }
        Map<String, String> theirs = published.owner().traits();
        return Stream.of(MappingOptions.MAP_COLUMN, MappingOptions.CASE, LoadOptions.TARGET_COLUMNS)
                        .map(Option::toString)
                        .allMatch(rule -> Objects.equals(job.traits().get(rule), theirs.get(rule)))
                ? published.model().columnNames()
                : Map.of();
    }

    void checkTold(Options options, ManagedTarget target) {
        if (current == null && options.isOn(LoadOptions.NO_CREATE)) {
            throw LandfallException.usage(
                    "The table does not exist, and this job creates none. Create it, or mend its name.");
        }
        if (usersOwn() && !options.has(WriteOptions.MODE) && !options.has(LoadOptions.REPLACE_WHERE)) {
            // Landfall may have created the table after all, with another ledger.
            target.checkLedgerIsCurrent(requireNonNull(current).path());
            throw LandfallException.usage(
                    "%s exists, and Landfall did not create it. Say how to load it with %s replace, append or upsert; or %s"
                            .formatted(requireNonNull(current).path(), WriteOptions.MODE, ELSEWHERE));
        }
    }

    /**
     * Merged rows are identified by their shards' labels. With other servers the labels can change, and every row would
     * then be loaded again.
     */
    void checkSameShards(Job job, Write write) {
        if (published == null
                || write instanceof Write.Replace
                || Jobs.server(job).equals(Jobs.server(published.owner()))) {
            return;
        }
        String label = published.model().columnNames().get(SHARD_COLUMN);
        if (label != null
                && (write.key().contains(label) || (write instanceof Write.Append append && append.cursor() != null))) {
            throw LandfallException.usage(
                    "%s was merged from other servers, so its rows may have other values in %s now and land twice. Run once with %s replace, or %s"
                            .formatted(published.model().schema().path(), label, WriteOptions.MODE, ELSEWHERE));
        }
    }

    /** Whether the table holds just the rows that a capture would copy, so that nothing is lost by letting it go on. */
    boolean isPlainCopyOf(Job capture) {
        return published != null
                && !Jobs.accumulates(published.owner())
                && Jobs.withoutStream(capture)
                        .differencesFrom(published.owner())
                        .isEmpty();
    }

    /** Returns the table's owner once this job has loaded it, or fails if the job may not load it. */
    Job admit(Job job, Options options) {
        if (published == null || options.isOn(SyncOptions.TAKE_OVER) || Jobs.isModel(published.owner())) {
            return job;
        }
        Job owner = published.owner();
        TablePath path = published.model().schema().path();
        if (Jobs.ownsNothing(job) && Jobs.ownsNothing(owner)) {
            return job;
        } else if (Jobs.shares(job) && Jobs.shares(owner)) {
            // The table would otherwise be open to the next such job, which might replace it.
            return Jobs.ownsNothing(job) ? owner : job;
        }
        Job compared = Jobs.cursor(owner).isEmpty() ? job.without(Jobs.CURSOR) : job;
        if (Jobs.shares(job) && Jobs.alike(job.without(Jobs.WHERE), owner.without(Jobs.WHERE))) {
            // A part of what the owner loads: the table stays the owner's.
            return compared.differencesFrom(owner).isEmpty() ? job : owner;
        }
        List<String> differences = Jobs.inOneSeries(job, owner) ? List.of() : Jobs.differences(compared, owner);
        if (!differences.isEmpty()) {
            throw LandfallException.usage("%s belongs to another job: %s. Pass %s to make it this job's, or %s"
                    .formatted(path, String.join("; ", differences), SyncOptions.TAKE_OVER, ELSEWHERE));
        }
        if (Jobs.accumulates(owner)
                && !Jobs.accumulates(job)
                && !options.is(WriteOptions.MODE, WriteOptions.Mode.REPLACE)) {
            throw LandfallException.usage(
                    "%s has been added to, not replaced, so it may hold rows that the source has lost. Give the %s that it had, or %s replace."
                            .formatted(path, WriteOptions.MODE, WriteOptions.MODE));
        }
        return job;
    }
}

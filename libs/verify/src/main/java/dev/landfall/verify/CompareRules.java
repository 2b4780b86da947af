package dev.landfall.verify;

import dev.landfall.connector.option.CaptureOptions;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.Write;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.plan.RecordedJob;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.TableRecord;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The part of a table that its job is responsible for, which decides what is compared and what may be repaired.
 *
 * @param key the target's columns by which rows are matched; empty to compare the rows as multisets
 * @param slice the job's part of the table, in the target's SQL; null for the whole table
 * @param unclaimed why rows that only the target has are not the job's; null if they are
 * @param overwrites whether a row under one of the source's keys is surely the job's
 * @param unrepairable why the table is not repaired and what to do instead; null if it may be repaired
 */
record CompareRules(
        List<String> key,
        @Nullable String slice,
        @Nullable String unclaimed,
        boolean overwrites,
        @Nullable String unrepairable) {

    static CompareRules of(
            RecordedJob job, TableRecord.Published published, TableSchema current, ManagedTarget target) {
        Job owner = published.owner();
        boolean usersOwn = published.model().usersOwn();
        String slice = job.write() instanceof Write.Replace replace ? replace.slice() : null;
        boolean marksDeletes = Jobs.deletesSoftly(owner)
                && current.column(ControlColumns.DELETED_AT.name()).isPresent();
        if (marksDeletes) {
            slice = ControlColumns.DELETED_AT.name() + " is null";
        }
        // A target that cannot update a row keeps each version that a cursor has brought.
        boolean keepsVersions = Jobs.accumulates(owner)
                && !(job.write() instanceof Write.Replace)
                && !target.can(TargetCapabilities.WriteMode.UPSERT);
        boolean appends = slice == null && Jobs.shares(owner);
        boolean rekeyed = !usersOwn
                && !job.model().schema().key().equals(published.model().schema().key());
        // Appends may put many rows under one key, unless the table forbids it.
        boolean unique = !keepsVersions && (!appends || Set.copyOf(job.key()).equals(Set.copyOf(current.key())));
        List<String> key = unique ? job.key() : List.of();
        Set<String> own = new HashSet<>(
                List.of(owner.fingerprint(), Jobs.withoutCursor(owner).fingerprint()));
        boolean alone = own.containsAll(target.ledger().writers(current.path()));

        String unclaimed = null;
        if (appends) {
            unclaimed = "an append keeps what the source has lost, and may share its table";
        } else if (keepsVersions) {
            unclaimed = "the table keeps the earlier versions of rows that have changed";
        } else if (usersOwn && !(job.write() instanceof Write.Replace)) {
            unclaimed = "Landfall did not create the table, and an upsert claims only the source's keys";
        } else if (slice == null && !alone) {
            unclaimed = "other jobs have loaded the table since it was last replaced";
        }

        String unrepairable = null;
        if (!target.can(TargetCapabilities.WriteMode.CHANGES)) {
            unrepairable = "its target cannot change single rows. Sync it with --mode replace.";
        } else if (marksDeletes || (Jobs.isCapture(owner) && (rekeyed || key.isEmpty()))) {
            unrepairable = "its capture must copy it afresh. Start that once with " + CaptureOptions.RECOPY + ".";
        } else if (slice != null) {
            unrepairable = "its keys may occur in other slices. Sync the slice again, which replaces it.";
        } else if (rekeyed) {
            unrepairable = "its key has changed at the source. Sync it first.";
        } else if (key.isEmpty()) {
            unrepairable = "it has no key to tell its rows apart. Sync it with --mode replace, or with a --key.";
        }
        return new CompareRules(key, slice, unclaimed, !appends || (alone && !usersOwn), unrepairable);
    }
}

package dev.landfall.engine.plan;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.Write;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.engine.target.ManagedLoad;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Job;
import java.util.List;
import java.util.function.Consumer;

/**
 * The steps by which every planner fits a source's rows to one target table. A planner calls {@link #wanted} for the
 * model, {@link #fit} for the schema changes, and {@link #ready} for the load and its row mapping.
 */
record TableMapper(Options options, ManagedTarget target, TablePath path, Ownership table) {
    /** The load of the table, and the mapping of the source's rows into it. */
    record Ready(ManagedLoad table, RowMapping mapping) {}

    /** The model that the job would give the table. */
    TableModel wanted(TableSchema source, Job job) {
        return new ModelMapping(options, source).map(target, path, table.recordedNames(job), table.usersTable());
    }

    /**
     * @param proposals receives any statements that must wait for the user's approval
     */
    ModelFit fit(TableModel wanted, Consumer<List<String>> proposals) {
        return ModelFit.of(options, target, wanted, table, proposals);
    }

    Ready ready(TableSchema source, ModelFit fit, WritePlan writing) {
        return ready(source, fit, writing, List.of());
    }

    /** @param superseded the files that these rows come from again, and whose earlier rows are to go */
    Ready ready(TableSchema source, ModelFit fit, WritePlan plan, List<String> superseded) {
        WritePlan writing = plan.allowingRowSecurity(options.isOn(SyncOptions.ALLOW_ROW_SECURITY));
        ManagedLoad loaded = target.newLoad(fit.model(), table.current(), fit.changes(), writing);
        if (removesRowsOf(superseded, loaded.staged(), writing.write())) {
            loaded = target.newLoad(fit.model(), table.current(), fit.changes(), writing.superseding(superseded));
        }
        loaded.check();
        RowMapping mapping = RowMapping.of(options, source, fit.model(), table.current(), loaded.staged());
        mapping.checkFills(writing.write().key());
        return new Ready(loaded, mapping);
    }

    private boolean removesRowsOf(List<String> files, TableSchema staged, Write write) {
        if (files.isEmpty() || table.published() == null || write instanceof Write.Replace) {
            return false;
        }
        if (!target.can(TargetCapabilities.WriteMode.SUPERSEDE_FILES)) {
            throw LandfallException.failed(
                    "%s has been loaded before and would be loaded again, but this target cannot take its earlier rows out of %s. Put the new rows in a file of their own and restore or remove this one, or load all files anew into another table."
                            .formatted(files.get(0), staged.path()));
        }
        boolean traceable = staged.column(ControlColumns.SOURCE_FILE.name()).isPresent();
        if (!traceable && write.key().isEmpty()) {
            throw LandfallException.failed(
                    "%s has been loaded before, and %s has no column %s by which to find its earlier rows. Add that column as text, or match rows with %s."
                            .formatted(
                                    files.get(0), staged.path(), ControlColumns.SOURCE_FILE.name(), SyncOptions.KEY));
        }
        return traceable;
    }
}

package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.LoggedChange;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.target.Target;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.WriteOptions;
import java.util.List;
import java.util.function.Consumer;

/**
 * What {@code --on-schema-change} makes of the statements that follow a source's DDL.
 *
 * @param proposals is told of any that the table is held for
 */
record Consent(WriteOptions.OnSchemaChange rule, Target target, TablePath table, Consumer<List<String>> proposals) {

    static Consent of(Options options, Target target, Ownership table, Consumer<List<String>> proposals) {
        return new Consent(
                table.onSchemaChange(options),
                target,
                requireNonNull(table.current()).path(),
                proposals);
    }

    void refuseUnderFail(boolean changed, String what) {
        if (changed && rule == WriteOptions.OnSchemaChange.FAIL) {
            throw LandfallException.failed("%s does not match its source: %s. Run once with %s evolve to follow it."
                    .formatted(table, what, WriteOptions.ON_SCHEMA_CHANGE));
        }
    }

    /** The statements, or none if they are not to be run. */
    List<String> allowed(List<String> statements) {
        if (statements.isEmpty() || rule == WriteOptions.OnSchemaChange.KEEP) {
            return List.of();
        }
        refuseUnderFail(true, "it has been altered or dropped");
        if (rule != WriteOptions.OnSchemaChange.APPROVE) {
            return statements;
        }
        String ddl = String.join(";\n", statements);
        LoggedChange.State state = target.ledger().changes().unapplied(table).stream()
                .filter(change -> change.ddl().equals(ddl))
                .map(LoggedChange::state)
                .findFirst()
                .orElse(LoggedChange.State.PENDING);
        if (state == LoggedChange.State.PENDING) {
            proposals.accept(List.of(ddl));
            throw ModelFit.held(table, List.of(ddl));
        }
        return state == LoggedChange.State.APPROVED ? statements : List.of();
    }
}

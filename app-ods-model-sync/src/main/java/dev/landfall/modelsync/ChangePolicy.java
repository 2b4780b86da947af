package dev.landfall.modelsync;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.option.WriteOptions.OnSchemaChange;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.ledger.ChangeLog;
import dev.landfall.ledger.LoggedChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Applies {@code --on-schema-change} to the changes that one table needs.
 *
 * @param log has the decisions that users have made
 * @param proposals is told of the statements that wait for a decision, just before the table is held for them
 */
public record ChangePolicy(
        OnSchemaChange rule, ModelSync models, ChangeLog log, TablePath table, Consumer<List<String>> proposals) {

    /**
     * What a load will do.
     *
     * @param model the wanted model, less the columns whose adding the user has skipped
     */
    public record Decision(TableModel model, List<SchemaChange> changes) {}

    /**
     * Decides on the changes that a comparison of models has found.
     *
     * @param gone the columns that the last load had and the wanted model has not
     */
    public Decision decide(TableModel wanted, List<SchemaChange> changes, List<String> gone) {
        return switch (rule) {
            case KEEP -> new Decision(wanted, List.of());
            case EVOLVE -> new Decision(wanted, changes);
            case APPROVE -> approved(wanted, changes);
            case FAIL -> {
                List<String> found = Stream.concat(
                                gone.stream().map(column -> column + " is gone"),
                                changes.stream().flatMap(change -> difference(change).stream()))
                        .toList();
                refuseUnderFail(!found.isEmpty(), String.join("; ", found));
                yield new Decision(wanted, changes);
            }
        };
    }

    /** Decides on the statements that follow one step of a source's DDL. Returns them all, or none if they are not to be run. */
    public List<String> allowed(List<String> statements) {
        if (statements.isEmpty() || rule == OnSchemaChange.KEEP) {
            return List.of();
        }
        refuseUnderFail(true, "it has been altered or dropped");
        if (rule != OnSchemaChange.APPROVE) {
            return statements;
        }
        String ddl = String.join(";\n", statements);
        LoggedChange.State state = decisions().getOrDefault(ddl, LoggedChange.State.PENDING);
        holdFor(state == LoggedChange.State.PENDING ? List.of(ddl) : List.of());
        return state == LoggedChange.State.APPROVED ? statements : List.of();
    }

    public void refuseUnderFail(boolean changed, String what) {
        if (changed && rule == OnSchemaChange.FAIL) {
            throw LandfallException.failed("%s does not match its source: %s. Run once with %s evolve to follow it."
                    .formatted(table, what, WriteOptions.ON_SCHEMA_CHANGE));
        }
    }

    private static Optional<String> difference(SchemaChange change) {
        if (change instanceof SchemaChange.AddColumn add) {
            return Optional.of(add.column().name() + " is new");
        } else if (change instanceof SchemaChange.WidenColumn widen) {
            return Optional.of(widen.column() + " needs " + widen.to() + ", not " + widen.from());
        }
        return change instanceof SchemaChange.ChangeKey ? Optional.of("the key has changed") : Optional.empty();
    }

    private Decision approved(TableModel wanted, List<SchemaChange> changes) {
        Map<String, LoggedChange.State> decisions = decisions();
        List<SchemaChange> allowed = new ArrayList<>();
        List<String> pending = new ArrayList<>();
        Set<String> skipped = new HashSet<>();
        for (SchemaChange change : changes) {
            String ddl = models.statement(table, change);
            LoggedChange.State state = decisions.getOrDefault(ddl, LoggedChange.State.PENDING);
            if (change instanceof SchemaChange.SetComment || state == LoggedChange.State.APPROVED) {
                allowed.add(change);
            } else if (state == LoggedChange.State.PENDING) {
                pending.add(ddl);
            } else if (change instanceof SchemaChange.AddColumn add) {
                skipped.add(add.column().name());
            }
        }
        holdFor(pending);
        TableSchema schema = wanted.schema();
        return new Decision(
                wanted.withSchema(schema.withColumns(schema.columns().stream()
                        .filter(column -> !skipped.contains(column.name()))
                        .toList())),
                allowed);
    }

    private Map<String, LoggedChange.State> decisions() {
        Map<String, LoggedChange.State> decisions = new HashMap<>();
        log.unapplied(table).forEach(change -> decisions.put(change.ddl(), change.state()));
        return decisions;
    }

    private void holdFor(List<String> pending) {
        if (!pending.isEmpty()) {
            proposals.accept(pending);
            throw new LandfallException(
                    LandfallException.Kind.HELD,
                    "%s is held until you approve or skip this with 'landfall changes': %s"
                            .formatted(table, String.join("; ", pending).replace("\n", " ")),
                    null);
        }
    }
}

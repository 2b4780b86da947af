package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.OdsNames;
import dev.landfall.connector.option.CaptureOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.modelsync.ChangePolicy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns one step of a source's DDL into statements for the target. It compares with the table as it is now, so a step
 * can be repeated after a crash where DDL commits by itself.
 */
final class DdlPlanner {
    private final Options options;
    private final ManagedTarget target;

    private final TableSchema current;
    private final TableModel recorded;
    private final ChangePolicy policy;
    private final Map<String, String> names;
    private final List<String> notes = new ArrayList<>();
    private final List<SchemaChange> changes = new ArrayList<>();

    DdlPlanner(Options options, ManagedTarget target, Ownership table, Consumer<List<String>> proposals) {
        this.options = options;
        this.target = target;

        this.current = requireNonNull(table.current());
        this.recorded = requireNonNull(table.recordedModel());
        this.policy = table.changePolicy(options, target, proposals);
        this.names = new LinkedHashMap<>(recorded.columnNames());
    }

    /** @param source the source's columns after the step */
    CapturePlanner.Edit apply(TableSchema source, CaptureEvent step) {
        return switch (step.step()) {
            case ADD_COLUMN -> add(source, step.names().get(0));
            case RENAME_COLUMN ->
                rename(source, step.names().get(0), step.names().get(1));
            case DROP_COLUMN -> drop(names.get(step.names().get(0)));
            case DROP_TABLE ->
                new CapturePlanner.Edit(
                        changes,
                        allowed(mayDrop(null) ? List.of(new SchemaChange.DropTable()) : List.of()),
                        null,
                        notes);
            case LEAVE_OUT -> new CapturePlanner.Edit(changes, List.of(), null, notes);
            default -> throw LandfallException.failed("A message of " + source.path() + " is no edit.");
        };
    }

    /** Only frees the name. The column itself is added with the rows that follow. */
    private CapturePlanner.Edit add(TableSchema source, String column) {
        String given = given(source, column);
        if (given != null
                && names.containsValue(given)
                && current.column(given).isPresent()
                && !target.models().canMake(new SchemaChange.RenameColumn(given, given))) {
            // The earlier column cannot be set aside, so the new one gets another name.
            names.remove(column, given);
            if (!names.containsValue(given)) {
                names.put(given + " (dropped)", given);
            }
            names.put(
                    column,
                    Stream.iterate(2, number -> number + 1)
                            .map(number -> given + "_" + number)
                            .filter(name -> current.column(name).isEmpty()
                                    && !names.containsValue(name)
                                    && source.column(name).isEmpty())
                            .findFirst()
                            .orElseThrow());
            notes.add("The new column %s of %s lands as %s, since an earlier column has its name in %s."
                    .formatted(column, source.path(), names.get(column), current.path()));
            return edit(List.of(), recorded.schema());
        }
        List<String> statements = given != null && names.containsValue(given) ? allowed(setAside(given)) : List.of();
        if (given != null) {
            names.values().remove(given);
            names.put(column, given);
        }
        return edit(statements, recorded.schema());
    }

    private CapturePlanner.Edit rename(TableSchema source, String column, String newName) {
        String from = names.remove(column);
        String to = given(source, newName);
        if (from == null && to != null) {
            throw LandfallException.failed(
                    "The column %s of %s, which is left out, has been renamed to %s. Leave that out too, with %s."
                            .formatted(column, source.path(), newName, MappingOptions.EXCLUDE_COLUMN));
        } else if (from == null || to == null) {
            return edit(List.of(), without(from));
        }
        boolean present = current.column(from).isPresent();
        policy.refuseUnderFail(present, column + " has been renamed to " + newName);
        List<SchemaChange> edits = new ArrayList<>();
        if (present && !to.equals(from)) {
            edits.addAll(setAside(to));
            edits.add(new SchemaChange.RenameColumn(from, to));
        }
        List<String> statements = allowed(edits);
        // A column that keeps its name in the target goes on taking the renamed one's values.
        String kept = present && statements.isEmpty() ? from : to;
        names.values().remove(kept);
        names.put(newName, kept);
        UnaryOperator<String> renamed = name -> name.equals(from) ? kept : name;
        TableSchema schema = recorded.schema();
        // The last load may have had only some of the columns, as where the log leaves out large values.
        Stream<Column> omitted = current.columns().stream()
                .filter(each -> schema.column(each.name()).isEmpty()
                        && source.columnNames().stream().map(names::get).anyMatch(renamed.apply(each.name())::equals));
        return edit(
                statements,
                schema.withColumns(Stream.concat(schema.columns().stream(), omitted)
                                .filter(each ->
                                        kept.equals(from) || !each.name().equals(kept))
                                .map(each -> each.withName(renamed.apply(each.name())))
                                .toList())
                        .withKey(schema.key().stream().map(renamed).toList()));
    }

    /** A column of the key stays, since the rows may not be told apart without it until they have been replaced. */
    private CapturePlanner.Edit drop(@Nullable String column) {
        boolean present = column != null && current.column(column).isPresent();
        policy.refuseUnderFail(present, column + " is gone");
        boolean drops = present && !current.key().contains(column) && mayDrop(column);
        List<String> statements =
                allowed(drops ? List.of(new SchemaChange.DropColumn(requireNonNull(column))) : List.of());
        // A key on a new column of that name is another key.
        List<String> key = recorded.schema().key().stream()
                .map(name -> name.equals(column) ? name + " (dropped)" : name)
                .toList();
        return edit(statements, without(column).withKey(key));
    }

    /** A column, or with none the table, stays for the views that read it, since the source may be about to replace it. */
    private boolean mayDrop(@Nullable String column) {
        if (options.value(CaptureOptions.DROPS) != CaptureOptions.Drops.APPLY || recorded.usersOwn()) {
            return false;
        }
        List<String> views = target.boundViews(current.path(), column);
        if (!views.isEmpty()) {
            notes.add("%s%s is gone from the source, but is not dropped, since these views read it: %s."
                    .formatted(
                            column == null ? "" : "The column " + column + " of ",
                            current.path(),
                            String.join(", ", views)));
        }
        return views.isEmpty();
    }

    /** Gives another name to a column that the source has dropped, and whose own is wanted again. */
    private List<SchemaChange> setAside(String column) {
        if (current.column(column).isEmpty()) {
            return List.of();
        }
        return namesAside(column)
                .filter(name -> current.column(name).isEmpty() && !names.containsValue(name))
                .<SchemaChange>map(name -> new SchemaChange.RenameColumn(column, name))
                .limit(1)
                .toList();
    }

    /** Returns an endless series of names for something that the source has dropped, best first. */
    static Stream<String> namesAside(String dropped) {
        return Stream.iterate(1, number -> number + 1)
                .map(number -> dropped + "_dropped" + (number == 1 ? "" : "_" + number))
                .map(name -> OdsNames.fits(name) ? name : OdsNames.suffixed(name, name));
    }

    /** The target's name for a column, unless it is left out. */
    private @Nullable String given(TableSchema source, String column) {
        if (source.column(column).isEmpty()) {
            return null;
        }
        // A target that takes any name refuses a clash, so a renamed column that has kept this name is left out.
        TableSchema asked = target.capabilities().has(TargetCapabilities.Feature.NAMES_TABLES)
                ? source.withColumns(source.columns().stream()
                        .filter(other -> other.name().equals(column) || !column.equals(names.get(other.name())))
                        .toList())
                : source;
        TableModel model = new ModelMapping(options, asked).map(target, current.path(), names, null);
        String given = model.columnNames().get(column);
        return given != null && model.schema().column(given).isPresent() ? given : null;
    }

    private TableSchema without(@Nullable String column) {
        TableSchema schema = recorded.schema();
        return schema.withColumns(schema.columns().stream()
                .filter(each -> !each.name().equals(column))
                .toList());
    }

    /** Returns the statements of these changes if they are to be made. A target that cannot make them keeps the table as it is. */
    private List<String> allowed(List<SchemaChange> edits) {
        if (!edits.stream().allMatch(target.models()::canMake)) {
            notes.add("%s stays as it is, since this target cannot %s."
                    .formatted(current.path(), edits.get(edits.size() - 1).description()));
            return List.of();
        }
        List<String> statements = policy.allowed(edits.stream()
                .map(edit -> target.models().statement(current.path(), edit))
                .toList());
        if (!statements.isEmpty()) {
            changes.addAll(edits);
        }
        return statements;
    }

    private CapturePlanner.Edit edit(List<String> statements, TableSchema schema) {
        return new CapturePlanner.Edit(changes, statements, new TableModel(schema, names, recorded.usersOwn()), notes);
    }
}
